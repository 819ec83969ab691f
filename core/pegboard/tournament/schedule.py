"""The order of play: a stretch of trials for every pairing, then the next stretch.

A slow player's pairings wait until the others are complete. The stretches depend on the config
alone. How they are cut into blocks and tasks follows the measured speed, and changes no row.
"""

import statistics
from collections import Counter
from collections.abc import Iterator, Mapping

from pegboard.results.blocks import Block, Gaps, Pairing

FIRST_STRETCH, LONGEST_STRETCH = 256, 131_072
FEWEST_SERIES = 32
GROWTH = 4
"""A stretch adds a quarter to the trials so far, so a partial run is nearly balanced."""
TASK_SECONDS = 0.25
BLOCK_SECONDS = 1.0
MOST_BLOCK_SECONDS = 30.0
GAMES_A_TASK = 250_000
SLOW_FACTOR, NOTICEABLE_SECONDS = 20, 10.0
"""A player is slow if it takes so many times the usual one's time, and this long in all."""


def stretches(trials: int, series: int) -> Iterator[range]:
    """Ranges of whole series that cover `trials`."""
    start = 0
    while start < trials:
        length = max(start // GROWTH, FIRST_STRETCH, FEWEST_SERIES * series)
        stop = min(start + max(min(length, LONGEST_STRETCH) // series, 1) * series, trials)
        yield range(start, stop)
        start = stop


class Schedule:
    """The blocks still to play, in tasks of a comfortable size."""

    def __init__(self, gaps: Gaps, series: int, seconds_a_game: Mapping[str, float]) -> None:
        self._gaps, self._series = gaps, series
        self._pace = {(a, b): (seconds_a_game[a] + seconds_a_game[b]) / 2 for a, b in gaps.left}
        self._left = {one: 2 * sum(map(len, left)) for one, left in gaps.left.items()}
        self._dropped: set[str] = set()
        costs: Counter[str] = Counter()
        for pairing, games in self._left.items():
            costs.update({name: games * seconds_a_game[name] / 2 for name in pairing})
        usual = statistics.median_low(seconds_a_game.values() or [0])
        self.slow = {
            name: seconds
            for name, seconds in costs.most_common()[::-1]
            if seconds >= NOTICEABLE_SECONDS and seconds_a_game[name] >= SLOW_FACTOR * usual
        }
        """Those who play last, the slowest last of all, with the seconds that each will cost."""
        self.seconds_left = sum(games * self._pace[one] for one, games in self._left.items())
        """On one core."""
        self.games_left = sum(self._left.values())

    def measured(self, block: Block, seconds: float) -> None:
        """Take a block as played, and learn how fast its pairing is."""
        pairing, pace = block.pairing, seconds / block.games
        self.seconds_left -= self._left[pairing] * self._pace[pairing]
        self._left[pairing], self._pace[pairing] = self._left[pairing] - block.games, pace
        self.seconds_left += self._left[pairing] * pace
        self.games_left -= block.games

    def drop(self, name: str) -> None:
        """Schedule nothing more for a player."""
        self._dropped.add(name)
        for pairing in (one for one in self._left if name in one):
            self.seconds_left -= self._left[pairing] * self._pace[pairing]
            self.games_left, self._left[pairing] = self.games_left - self._left[pairing], 0

    def wanted(self, block: Block) -> bool:
        """Whether both players are still in."""
        return self._dropped.isdisjoint(block.pairing)

    def tasks(self) -> Iterator[list[Block]]:
        """Lists of blocks, made as they are asked for."""
        for pairings in self._groups():
            task: list[Block] = []
            seconds = games = 0.0
            for block in filter(self.wanted, self._blocks(pairings)):
                task.append(block)
                seconds += block.games * self._pace[block.pairing]
                games += block.games
                if seconds >= TASK_SECONDS or games >= GAMES_A_TASK:
                    yield task
                    task, seconds, games = [], 0.0, 0.0
            if task:
                yield task

    def _groups(self) -> list[list[Pairing]]:
        """The pairings of the quick players, and then those that each slow one adds."""
        places = {name: place for place, name in enumerate(self.slow, start=1)}
        groups: list[list[Pairing]] = [[] for _ in range(len(places) + 1)]
        for pairing in self._gaps.left:
            groups[max(places.get(name, 0) for name in pairing)].append(pairing)
        return groups

    def _blocks(self, pairings: list[Pairing]) -> Iterator[Block]:
        for stretch in stretches(self._gaps.trials, self._series):
            for pairing in pairings:
                for *_, start, stop in self._gaps.within(
                    Block(*pairing, stretch.start, stretch.stop)
                ):
                    while start < stop and self._dropped.isdisjoint(pairing):
                        block = Block(*pairing, start, min(stop, start + self._longest(pairing)))
                        yield block
                        start = block.stop

    def _longest(self, pairing: Pairing) -> int:
        """The most trials for one block. Series get longer, or too few would play side by side."""
        seconds = min(BLOCK_SECONDS * self._series, MOST_BLOCK_SECONDS)
        series = seconds / max(2 * self._series * self._pace[pairing], 1e-9)
        return max(int(series), 1) * self._series
