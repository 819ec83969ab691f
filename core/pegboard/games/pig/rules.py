"""The rules of Pig, its variants and their limits."""

import functools
import itertools
import math
from typing import Any, NamedTuple, Self

from pegboard import PegboardError
from pegboard.gamekit import quoted, suggest

MOST_TURNS = 10_000
"""A game that has no winner after this many turns, every seat's counted, is a draw."""
LARGEST_TABULATED_GOAL = 300
RANGES = {
    "goal": (1, 1_000_000),
    "sides": (2, 60),
    "rounds": (1, 1_000),
    "seats": (2, 8),
    "dice": (1, 2),
}
"""The engine holds the totals that a die can lead to in the bits of one word, hence 60 sides."""
MOST_SIDES_OF_TWO = 15
"""The engine logs a roll in one byte."""


class _Core(NamedTuple):
    goal: int | None
    bust: int
    sides: int
    rounds: int | None


class Rules(_Core):
    """The rules in force. One of `goal` and `rounds` is None.

    They unpack into `goal`, `bust`, `sides` and `rounds`. `seats` and `dice` go by name alone.
    """

    seats: int = 2
    dice: int = 1
    """With two, a roll in which both bust loses the banked score as well."""

    def __new__(
        cls,
        goal: int | None = 100,
        bust: int = 1,
        sides: int = 6,
        rounds: int | None = None,
        *,
        seats: int = 2,
        dice: int = 1,
    ) -> Self:
        rules = super().__new__(cls, goal, bust, sides, rounds)
        vars(rules).update(seats=seats, dice=dice)
        return rules

    @property
    def safe_faces(self) -> tuple[int, ...]:
        """The faces that score."""
        return tuple(face for face in range(1, self.sides + 1) if face != self.bust)

    @property
    def throws(self) -> tuple[tuple[int, ...], ...]:
        """The faces of every roll, all equally likely."""
        return _throws(self.sides, self.dice)

    @property
    def ways(self) -> tuple[int, ...]:
        """For each number of points, how many of `throws` safely score it."""
        return _ways(self.sides, self.dice, self.bust)

    def _asdict(self) -> dict[str, Any]:
        """`seats` and `dice` are left out where they are the usual ones."""
        unusual = {name: one for name, one in vars(self).items() if one != getattr(Rules, name)}
        return super()._asdict() | unusual

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | changes)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("the rules are read-only")

    def __eq__(self, other: object) -> bool:
        theirs = vars(other if isinstance(other, Rules) else Rules())
        return tuple.__eq__(self, other) is True and vars(self) == theirs

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={one!r}' for name, one in self._asdict().items())})"


@functools.lru_cache(maxsize=64)
def _throws(sides: int, dice: int) -> tuple[tuple[int, ...], ...]:
    return tuple(itertools.product(range(1, sides + 1), repeat=dice))


@functools.lru_cache(maxsize=64)
def _ways(sides: int, dice: int, bust: int) -> tuple[int, ...]:
    safe = [sum(faces) for faces in _throws(sides, dice) if bust not in faces]
    return tuple(map(safe.count, range(dice * sides + 1)))


VARIANTS = {
    "pig": Rules(),
    "up-to-101": Rules(goal=101),
    "evil-three": Rules(goal=None, bust=3, rounds=1),
    "two-dice": Rules(dice=2),
}


def stand_in(rules: Rules) -> str:
    """The strongest shipped player at a table of more than two."""
    return "optimal" if rules.rounds == 1 else "keep_pace" if rules.goal else "expectation"


def variant_name(written: str) -> str:
    """The variant that `written` names, whatever its case and spacing."""
    name = "-".join(written.casefold().replace("_", " ").split())
    if name not in VARIANTS:
        raise PegboardError(f"no Pig variant {quoted(written)}. {suggest(name, VARIANTS)}")
    return name


def overridden(variant: Rules, **given: int | None) -> Rules:
    """`variant` with the rules that are not None put in its place, and checked."""
    changes = {name: value for name, value in given.items() if value is not None}
    if changes.keys() & {"goal", "rounds"}:
        variant = variant._replace(goal=None, rounds=None)
    return checked(variant._replace(**changes))


def checked(rules: Rules) -> Rules:
    """`rules`, if a game can be played by them."""
    if (rules.goal is None) == (rules.rounds is None):
        raise PegboardError("a game ends at a goal or after some rounds. Set just one of the two.")
    ranges = RANGES | ({"sides": (2, MOST_SIDES_OF_TWO)} if rules.dice > 1 else {})
    for name, (least, most) in (*ranges.items(), ("bust", (1, rules.sides))):
        value = getattr(rules, name)
        if value is not None and not least <= value <= most:
            raise PegboardError(f"{name} is {value}, but must be from {least} to {most:,}.")
    return rules


@functools.lru_cache(maxsize=4096)
def horizon(rules: Rules, turns: int, chance: float) -> int:
    """A score that no way of playing reaches in `turns` turns more often than `chance`.

    Play by rounds has no highest score, so its tables end here. If one roll leaves the mean of
    exp(rate * total) as it was, counting a bust as 0, then a turn at most doubles the mean of
    exp(rate * score), and Markov's inequality gives the bound.
    """
    if turns == 0:
        return 1
    rate, too_high = 0.0, 1.0
    while too_high - rate > 1e-6 * too_high:
        middle = (rate + too_high) / 2
        if sum(ways * math.exp(middle * gain) for gain, ways in enumerate(rules.ways)) > len(
            rules.throws
        ):
            too_high = middle
        else:
            rate = middle
    return math.ceil((turns * math.log(2) - math.log(chance)) / rate)
