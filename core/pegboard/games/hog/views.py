"""What a Hog strategy is shown, and what it may answer."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import repeat
from numbers import Real
from typing import Any

import numpy as np

from pegboard.gamekit import IllegalMove, Questions, Sitting
from pegboard.games.hog.rules import Rules


class View:
    """A turn in which the player must choose how many dice to throw. `dice_view` makes one."""

    __slots__ = ("_rules", "_scores", "_sitting")

    def __init__(self, scores: Sequence[int], sitting: Sitting, rules: Rules) -> None:
        self._scores, self._sitting, self._rules = scores, sitting, rules

    @property
    def score(self) -> int:
        """The player's points."""
        return self._scores[0]

    @property
    def opponent_score(self) -> int:
        """The highest other score."""
        return max(self._scores[1:])

    @property
    def opponent_scores(self) -> tuple[int, ...]:
        """Those of all the others, in the order in which they play next."""
        return tuple(self._scores[1:])

    @property
    def lead(self) -> int:
        """`score` less `opponent_score`."""
        return self.score - self.opponent_score

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._rules

    @property
    def goal(self) -> int:
        """The score that wins."""
        return self._rules.goal

    @property
    def legal(self) -> range:
        """The numbers of dice that may be thrown."""
        return range(1, self._rules.dice + 1)

    @property
    def rng(self) -> np.random.Generator:
        """The seat's own generator for this game."""
        return self._sitting.rng

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON holds it, less `legal`, with the game's `seed` in place of `rng`."""
        known = {name: getattr(self, name) for name in ("score", "opponent_score", "lead", "goal")}
        others = {"opponent_scores": list(self.opponent_scores), "rules": asdict(self._rules)}
        return known | others | {"seed": self._sitting.seed}

    def __repr__(self) -> str:
        return f"View(score={self.score}, opponent_scores={self.opponent_scores}, goal={self.goal})"


class FinalView(View):
    """What `game_over` is shown."""

    __slots__ = ("won",)
    won: bool | None
    """None for a draw."""

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"won": self.won}


@dataclass
class Throws(Questions):
    """How many dice to throw. A row has the scores, from the player's own round the table."""

    rules: Rules

    def views(self, sittings: Iterable[Sitting]) -> Iterator[View]:
        return map(View, self.rows.tolist(), sittings, repeat(self.rules))

    def last_views(self, sittings: Iterable[Sitting], won: Sequence[bool | None]) -> Iterator[View]:
        for scores, sitting, result in zip(self.rows.tolist(), sittings, won, strict=True):
            view = FinalView(scores, sitting, self.rules)
            view.won = result
            yield view

    def read(self, answer: Any, view: Any) -> int:
        is_number = type(answer) is int or (type(answer) is not bool and isinstance(answer, Real))
        if is_number and 1 <= answer <= self.rules.dice and answer == int(answer):
            return int(answer)
        hint = " Is a `return` missing?" if answer is None else ""
        raise IllegalMove(
            f"answered {reprlib.repr(answer)}, which is not a whole number of dice from 1 to "
            f"{self.rules.dice}.{hint}"
        )
