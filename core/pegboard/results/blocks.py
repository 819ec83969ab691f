"""A block of games, and its rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pegboard.gamekit.outcome import Columns

Pairing = tuple[str, str]


class Block(NamedTuple):
    """One pairing, a range of trials, both seatings. `first` sorts before `second`."""

    first: str
    second: str
    start: int
    stop: int

    @property
    def pairing(self) -> Pairing:
        """The two names."""
        return self.first, self.second

    @property
    def games(self) -> int:
        """The number of rows."""
        return 2 * (self.stop - self.start)


class Gaps:
    """For each pairing, the trials that are yet to be played. If `open_ended`, any may join."""

    def __init__(self, pairings: Iterable[Pairing], trials: int, *, open_ended: bool = False):
        self.trials, self._open_ended = trials, open_ended
        self.left: dict[Pairing, tuple[range, ...]] = dict.fromkeys(pairings, (range(trials),))

    @property
    def games(self) -> int:
        """How many games they come to."""
        return 2 * sum(len(gap) for gaps in self.left.values() for gap in gaps)

    def wanted(self, block: Block) -> int:
        """How many of a block's games belong to the run, filled or not."""
        if self._open_ended:
            self.left.setdefault(block.pairing, (range(self.trials),))
        trials = range(block.start, min(block.stop, self.trials))
        return 2 * len(trials) if block.pairing in self.left else 0

    def within(self, block: Block) -> list[Block]:
        """The parts of a block that lie in gaps."""
        first, second, start, stop = block
        ends = (
            (max(one.start, start), min(one.stop, stop)) for one in self.left.get(block[:2], ())
        )
        return [Block(first, second, low, high) for low, high in ends if low < high]

    def fill(self, block: Block) -> list[Block]:
        """Take a block as played, and return the parts of it that were not already."""
        if new := self.within(block):
            self.left[block.pairing] = tuple(
                side
                for gap in self.left[block.pairing]
                for side in (
                    range(gap.start, min(gap.stop, block.start)),
                    range(max(gap.start, block.stop), gap.stop),
                )
                if side
            )
        return new


class FaultRow(NamedTuple):
    """A row of `faults.parquet`. A withdrawal names no game."""

    player: str
    player_1: str | None
    player_2: str | None
    trial: int | None
    fault: str
    message: str
    view: str
    traceback: str


@dataclass(frozen=True)
class Played:
    """A block's games.

    The columns are those of `Game.play_heat`, with `fault` (an index into FORFEIT_KINDS, or
    NO_FAULT) and `fault_seat` (1, 2, or 0 for none).
    """

    block: Block
    columns: Columns
    faults: list[FaultRow] = field(default_factory=list)
    seconds: float = 0.0
    own_seconds: tuple[float, ...] = (0.0, 0.0)
    """Each player's part of them."""
    ingredients: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Those of each player's fingerprint, as far as its worker has seen."""
