"""The rules of Hog, and their limits."""

from dataclasses import dataclass

from pegboard import PegboardError

SIDES, BUST = 6, 1
MOST_TURNS = 10_000
"""A game that has no winner after this many turns, every seat's counted, is a draw."""
LARGEST_TABULATED_GOAL = 300
RANGES = {"goal": (1, 1_000_000), "dice": (1, 60)}


@dataclass(frozen=True)
class Rules:
    """The rules in force."""

    goal: int = 100
    dice: int = 30
    """The most that a player may throw."""
    seats: int = 2

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise PegboardError(f"{name} is {value}, but must be from {least} to {most:,}.")
