"""The order of play: a stretch of trials for every pairing, then the next stretch.

The stretches depend on the config alone. How they are cut into blocks and packed into tasks
follows the measured speed, and has no bearing on the rows or their order.
"""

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
        self._dropped: set[str] = set()

    def measured(self, block: Block, seconds: float) -> None:
        """Learn how fast a pairing plays."""
        self._pace[block.pairing] = seconds / block.games

    def drop(self, name: str) -> None:
        """Schedule nothing more for a player."""
        self._dropped.add(name)

    def wanted(self, block: Block) -> bool:
        """Whether both players are still in."""
        return self._dropped.isdisjoint(block.pairing)

    def tasks(self) -> Iterator[list[Block]]:
        """Lists of blocks, made as they are asked for."""
        task: list[Block] = []
        seconds = games = 0.0
        for block in filter(self.wanted, self._blocks()):
            task.append(block)
            seconds += block.games * self._pace[block.pairing]
            games += block.games
            if seconds >= TASK_SECONDS or games >= GAMES_A_TASK:
                yield task
                task, seconds, games = [], 0.0, 0.0
        if task:
            yield task

    def _blocks(self) -> Iterator[Block]:
        for stretch in stretches(self._gaps.trials, self._series):
            for pairing in self._gaps.left:
                for *_, start, stop in self._gaps.within(
                    Block(*pairing, stretch.start, stretch.stop)
                ):
                    while start < stop:
                        block = Block(*pairing, start, min(stop, start + self._longest(pairing)))
                        yield block
                        start = block.stop

    def _longest(self, pairing: Pairing) -> int:
        """The most trials for one block. Series get longer, or too few would play side by side."""
        seconds = min(BLOCK_SECONDS * self._series, MOST_BLOCK_SECONDS)
        series = seconds / max(2 * self._series * self._pace[pairing], 1e-9)
        return max(int(series), 1) * self._series
