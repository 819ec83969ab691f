"""The order of play: a stretch of trials for every line-up, then the next stretch.

A slow player's line-ups wait until the others are complete. The stretches depend on the config
alone. How they are cut into blocks and tasks follows the measured speed, and changes no row.
"""

import statistics
from collections.abc import Iterator, Mapping

from pegboard.results.blocks import Block, Gaps, Lineup

FIRST_STRETCH, LONGEST_STRETCH = 256, 131_072
FEWEST_SERIES = 32
GROWTH = 4
"""A stretch adds a quarter to the trials so far, so a partial run is nearly balanced."""
TASK_SECONDS = 0.25
BLOCK_SECONDS = 2.0
"""Long enough for full heats. One of any size costs an entrant's process hundreds of messages."""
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
        self._pace = {
            one: sum(map(seconds_a_game.__getitem__, one)) / len(one) for one in gaps.left
        }
        self._left = {one: len(one) * sum(map(len, left)) for one, left in gaps.left.items()}
        self._dropped: set[str] = set()
        costs = dict.fromkeys(seconds_a_game, 0.0)
        for lineup, games in self._left.items():
            for name in lineup:
                costs[name] += games * seconds_a_game[name] / len(lineup)
        usual = statistics.median_low(seconds_a_game.values() or [0])
        self.slow = {
            name: seconds
            for name, seconds in sorted(costs.items(), key=lambda one: one[1])
            if seconds >= NOTICEABLE_SECONDS and seconds_a_game[name] >= SLOW_FACTOR * usual
            if len(gaps.left) > 1  # or there is nobody to play first
        }
        """Those who play last, the slowest last of all, with the seconds that each will cost."""
        self.seconds_left = sum(games * self._pace[one] for one, games in self._left.items())
        """On one core."""
        self.games_left = sum(self._left.values())

    def measured(self, block: Block, seconds: float) -> None:
        """Take a block as played, and learn how fast its line-up is."""
        lineup, pace = block.lineup, seconds / block.games
        self.seconds_left -= self._left[lineup] * self._pace[lineup]
        self._left[lineup], self._pace[lineup] = self._left[lineup] - block.games, pace
        self.seconds_left += self._left[lineup] * pace
        self.games_left -= block.games

    def drop(self, name: str) -> None:
        """Schedule nothing more for a player."""
        self._dropped.add(name)
        for lineup in (one for one in self._left if name in one):
            self.seconds_left -= self._left[lineup] * self._pace[lineup]
            self.games_left, self._left[lineup] = self.games_left - self._left[lineup], 0

    def wanted(self, block: Block) -> bool:
        """Whether all its players are still in."""
        return self._dropped.isdisjoint(block.lineup)

    def tasks(self) -> Iterator[list[Block]]:
        """Lists of blocks, made as they are asked for."""
        for lineups in self._groups():
            task: list[Block] = []
            seconds = games = 0.0
            for block in filter(self.wanted, self._blocks(lineups)):
                task.append(block)
                seconds += block.games * self._pace[block.lineup]
                games += block.games
                if seconds >= TASK_SECONDS or games >= GAMES_A_TASK:
                    yield task
                    task, seconds, games = [], 0.0, 0.0
            if task:
                yield task

    def _groups(self) -> list[list[Lineup]]:
        """The line-ups of the quick players, and then those that each slow one adds."""
        places = {name: place for place, name in enumerate(self.slow, start=1)}
        groups: list[list[Lineup]] = [[] for _ in range(len(places) + 1)]
        for lineup in self._gaps.left:
            groups[max(places.get(name, 0) for name in lineup)].append(lineup)
        return groups

    def _blocks(self, lineups: list[Lineup]) -> Iterator[Block]:
        for stretch in stretches(self._gaps.trials, self._series):
            for lineup in lineups:
                for _, start, stop in self._gaps.within(Block(lineup, stretch.start, stretch.stop)):
                    while start < stop and self._dropped.isdisjoint(lineup):
                        block = Block(lineup, start, min(stop, start + self._longest(lineup)))
                        yield block
                        start = block.stop

    def _longest(self, lineup: Lineup) -> int:
        """The most trials for one block. Series get longer, or too few would play side by side."""
        seconds = min(BLOCK_SECONDS * self._series, MOST_BLOCK_SECONDS)
        series = seconds / max(len(lineup) * self._series * self._pace[lineup], 1e-9)
        return max(int(series), 1) * self._series
