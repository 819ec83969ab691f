"""A function too slow to tabulate beforehand, asked only about positions that come up."""

from collections.abc import Callable
from typing import Any

from pegboard.games.pig.views import View, chance_of_rolling
from pegboard.runtime.generators import globals_state

ALWAYS_CHECKED = 100
CHECKED_ONE_IN = 50
MOST_REMEMBERED = 1_000_000


class Remembered:
    """Keeps a function's answers, for as long as it is seen to depend on the position alone."""

    def __init__(self, function: Callable[[View], Any]) -> None:
        self._function = function
        self._answers: dict[tuple[int | None, ...], float] | None = {}
        self._repeats = 0

    def roll(self, view: View) -> Any:
        """The function's answer."""
        if self._answers is None:
            return self._function(view)
        turns = view.turns_left, view.opponent_turns_left
        position = (view.score, view.opponent_score, view.turn_total, *turns)
        known = self._answers.get(position)
        if known is not None:
            self._repeats += 1
            if self._repeats > ALWAYS_CHECKED and self._repeats % CHECKED_ONE_IN:
                return known
        before = globals_state()
        answer = chance_of_rolling(self._function(view))
        if known not in (None, answer) or view._sitting.rng or globals_state() != before:
            self._answers = None
        elif len(self._answers) < MOST_REMEMBERED:
            self._answers[position] = answer
        return answer
