"""The rules of Pig, its variants and their limits."""

import functools
import math
from typing import NamedTuple

from pegboard import PegboardError
from pegboard.gamekit import quoted, suggest

MOST_TURNS = 10_000
"""A game that has no winner after this many turns, both seats counted, is a draw."""
LARGEST_TABULATED_GOAL = 300
RANGES = {"goal": (1, 1_000_000), "sides": (2, 60), "rounds": (1, 1_000)}
"""The engine holds the totals that a die can lead to in the bits of one word, hence 60 sides."""


class Rules(NamedTuple):
    """The rules in force. One of `goal` and `rounds` is None."""

    goal: int | None = 100
    bust: int = 1
    sides: int = 6
    rounds: int | None = None

    @property
    def safe_faces(self) -> tuple[int, ...]:
        """The faces that score."""
        return tuple(face for face in range(1, self.sides + 1) if face != self.bust)


VARIANTS = {
    "pig": Rules(),
    "up-to-101": Rules(goal=101),
    "evil-three": Rules(goal=None, bust=3, rounds=1),
}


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
    for name, (least, most) in (*RANGES.items(), ("bust", (1, rules.sides))):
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
    faces = rules.safe_faces
    rate, too_high = 0.0, 1.0
    while too_high - rate > 1e-6 * too_high:
        middle = (rate + too_high) / 2
        if sum(math.exp(middle * face) for face in faces) > rules.sides:
            too_high = middle
        else:
            rate = middle
    return math.ceil((turns * math.log(2) - math.log(chance)) / rate)
