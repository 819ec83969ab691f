"""What a Pig strategy is shown, and what it may answer."""

import reprlib
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, cast

import numpy as np

from pegboard.gamekit.faults import IllegalMove
from pegboard.games.pig.play.history import Turn
from pegboard.games.pig.rules import Rules

Question = Sequence[int]
"""A game that waits for an answer, as the engine describes it, by the indices below."""
QUESTION_LENGTH = 6
LANE, TURN, SCORE, OPPONENT_SCORE, TURN_TOTAL, LOGGED = range(QUESTION_LENGTH)


class Sitting:
    """What the views of one seat share during one game."""

    __slots__ = ("history", "key", "rng", "rules")

    def __init__(
        self, rules: Rules, key: int, history: Callable[[int], tuple[Turn, ...]] | None = None
    ) -> None:
        self.rules, self.key, self.history = rules, key, history
        self.rng: np.random.Generator | None = None


class View:
    """A position in which the player must roll or hold. `roll_view` makes one for a test."""

    __slots__ = ("_question", "_sitting")

    def __init__(self, sitting: Sitting, question: Question) -> None:
        self._sitting = sitting
        self._question = question

    @property
    def score(self) -> int:
        """The points that the player has banked."""
        return self._question[SCORE]

    @property
    def opponent_score(self) -> int:
        """The points that the opponent has banked."""
        return self._question[OPPONENT_SCORE]

    @property
    def lead(self) -> int:
        """`score` less `opponent_score`."""
        return self._question[SCORE] - self._question[OPPONENT_SCORE]

    @property
    def turn_total(self) -> int:
        """The points that a hold would bank and a bust would lose."""
        return self._question[TURN_TOTAL]

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._sitting.rules

    @property
    def goal(self) -> int | None:
        """The score that wins; None in play by rounds."""
        return self._sitting.rules.goal

    @property
    def turns_left(self) -> int | None:
        """In play by rounds, the player's turns, this one included; else None."""
        rounds = self._sitting.rules.rounds
        return None if rounds is None else rounds - self._question[TURN] // 2

    @property
    def opponent_turns_left(self) -> int | None:
        """In play by rounds, the turns that the opponent has yet to take; else None."""
        rounds = self._sitting.rules.rounds
        return None if rounds is None else rounds - (self._question[TURN] + 1) // 2

    @property
    def rng(self) -> np.random.Generator:
        """The seat's own generator for this game."""
        sitting = self._sitting
        if sitting.rng is None:
            sitting.rng = np.random.default_rng(sitting.key)
        return sitting.rng

    @property
    def history(self) -> tuple[Turn, ...]:
        """Both seats' turns so far, ending with the one in progress. Only a class gets it."""
        history = self._sitting.history
        if history is None:
            raise AttributeError(
                "a function's view has no history. Write a class with a method roll(self, view)."
            )
        return history(self._question[LOGGED])

    def _shown(self) -> tuple[str, ...]:
        ending = ("goal",) if self.goal else ("turns_left", "opponent_turns_left")
        return ("score", "opponent_score", "turn_total", *ending)

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)}' for name in self._shown())})"


class FinalView(View):
    """What `game_over` is shown."""

    __slots__ = ("_won",)

    def __init__(self, sitting: Sitting, question: Question, won: bool | None) -> None:
        super().__init__(sitting, question)
        self._won = won

    @property
    def won(self) -> bool | None:
        """Whether the player won; None for a draw."""
        return self._won

    def _shown(self) -> tuple[str, ...]:
        return ("score", "opponent_score", "won")


def chance_of_rolling(answer: Any) -> float:
    """A strategy's answer as a number from 0 to 1. Raises IllegalMove if it is none."""
    if isinstance(answer, float | int | np.bool_ | Real) and 0 <= cast(float, answer) <= 1:
        return abs(float(answer))  # -0.0 would give the same moves another digest
    hint = " Is a `return` missing?" if answer is None else ""
    raise IllegalMove(
        f"answered {reprlib.repr(answer)}, which is not True (roll), False (hold) "
        f"or a chance of rolling from 0 to 1.{hint}"
    )
