"""What a Pig strategy is shown, and what it may answer."""

import itertools
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit import IllegalMove, Questions, Sitting
from pegboard.games.pig.play.history import History, Turn
from pegboard.games.pig.rules import Rules

Question = Sequence[int]
"""A game that waits for an answer, as the engine describes it, by the indices below."""
QUESTION_LENGTH = 6
LANE, TURN, SCORE, OPPONENT_SCORE, TURN_TOTAL, LOGGED = range(QUESTION_LENGTH)


@dataclass
class Rolls(Questions):
    """Whether to roll. Each row is a Question, and a move is a chance of rolling."""

    rules: Rules
    log: NDArray[np.uint8] | None = None
    """For a class, each game's faces and holds so far. It holds nothing of the dice to come."""
    seat: int = 0

    no_move = -1.0
    as_is = bool

    def views(self, sittings: Iterable[Sitting]) -> Iterator["View"]:
        new = object.__new__  # calling the constructor would show in the speed of a class
        for sitting, question in zip(sittings, self.rows.tolist(), strict=True):
            view = new(View)
            view._sitting, view._question, view._rolls = sitting, question, self
            yield view

    def last_views(self, sittings: Iterable[Sitting], won: Sequence[bool | None]) -> Iterator[Any]:
        return map(FinalView, sittings, self.rows.tolist(), itertools.repeat(self), won)

    def read(self, answer: Any, view: Any) -> float:
        if isinstance(answer, float | int | np.bool_ | Real) and 0 <= cast(float, answer) <= 1:
            return abs(float(answer))  # -0.0 would give the same moves another digest
        hint = " Is a `return` missing?" if answer is None else ""
        raise IllegalMove(
            f"answered {reprlib.repr(answer)}, which is not True (roll), False (hold) "
            f"or a chance of rolling from 0 to 1.{hint}"
        )


class View:
    """A position in which the player must roll or hold. `roll_view` makes one for a test."""

    __slots__ = ("_question", "_rolls", "_sitting")

    def __init__(self, sitting: Sitting, question: Question, rolls: Rolls) -> None:
        self._sitting, self._question, self._rolls = sitting, question, rolls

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
        return self._rolls.rules

    @property
    def goal(self) -> int | None:
        """The score that wins; None in play by rounds."""
        return self._rolls.rules.goal

    @property
    def turns_left(self) -> int | None:
        """In play by rounds, the player's turns, this one included; else None."""
        rounds = self._rolls.rules.rounds
        return None if rounds is None else rounds - self._question[TURN] // 2

    @property
    def opponent_turns_left(self) -> int | None:
        """In play by rounds, the turns that the opponent has yet to take; else None."""
        rounds = self._rolls.rules.rounds
        return None if rounds is None else rounds - (self._question[TURN] + 1) // 2

    @property
    def rng(self) -> np.random.Generator:
        """The seat's own generator for this game."""
        return self._sitting.rng

    @property
    def history(self) -> tuple[Turn, ...]:
        """Both seats' turns so far, ending with the one in progress. Only a class gets it."""
        sitting, rolls, question = self._sitting, self._rolls, self._question
        if type(sitting.notes) is tuple:  # as given to `roll_view`
            return sitting.notes
        if rolls.log is None:
            raise AttributeError(
                "a function's view has no history. Write a class with a method roll(self, view)."
            )
        history: History = sitting.notes or History(rolls.seat, rolls.rules.bust)
        sitting.notes = history
        return history.turns(rolls.log[question[LANE]], question[LOGGED])

    def _shown(self) -> tuple[str, ...]:
        ending = ("goal",) if self.goal else ("turns_left", "opponent_turns_left")
        return ("score", "opponent_score", "turn_total", *ending)

    def __repr__(self) -> str:
        return f"View({', '.join(f'{name}={getattr(self, name)}' for name in self._shown())})"


class FinalView(View):
    """What `game_over` is shown."""

    __slots__ = ("_won",)

    def __init__(
        self, sitting: Sitting, question: Question, rolls: Rolls, won: bool | None
    ) -> None:
        super().__init__(sitting, question, rolls)
        self._won = won

    @property
    def won(self) -> bool | None:
        """Whether the player won; None for a draw."""
        return self._won

    def _shown(self) -> tuple[str, ...]:
        return ("score", "opponent_score", "won")
