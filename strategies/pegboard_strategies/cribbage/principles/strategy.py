"""The player `principles`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import Advice, Batch, BatchStrategy, View
from pegboard_strategies.cribbage.principles import advice, mistakes
from pegboard_strategies.cribbage.principles.discard import discard_all
from pegboard_strategies.cribbage.principles.game_theory import MEMORY_SIZE
from pegboard_strategies.cribbage.principles.play import play_all
from pegboard_strategies.cribbage.principles.switches import Settings, abbreviate, resolve
from pegboard_strategies.cribbage.principles.tables import (
    Learned,
    Lookups,
    shipped,
    shipped_learned,
)

SCOPE_SHARE = 0.135
PAIR_THE_LEAD = 0.66
LEAD_FROM_PAIR = 0.6
USUAL_NUMBERS = {
    "scope_share": SCOPE_SHARE,
    "full_scope_on_fourth_street": False,
    "pair_the_lead": PAIR_THE_LEAD,
    "lead_from_pair": LEAD_FROM_PAIR,
}


@pegboard.strategy("cribbage", name="principles")
class Principles(BatchStrategy):
    """Hal Mueller's thirteen principles from HALSCRIB, as we read them, each with a switch.

    With no arguments all are on. Names turn on only those and their parents, and `name=False`
    turns one off with its children.
    """

    memory_size = MEMORY_SIZE

    def __init__(
        self,
        *only: str,
        expectation: bool | None = None,
        optimization: bool | None = None,
        maximization: bool | None = None,
        acquisition: bool | None = None,
        potency: bool | None = None,
        minimization: bool | None = None,
        prevention: bool | None = None,
        latency: bool | None = None,
        exclusion: bool | None = None,
        inference: bool | None = None,
        scope: bool | None = None,
        restriction: bool | None = None,
        game_theory: bool | None = None,
        scope_share: float = SCOPE_SHARE,
        full_scope_on_fourth_street: bool = False,
        pair_the_lead: float = PAIR_THE_LEAD,
        lead_from_pair: float = LEAD_FROM_PAIR,
    ) -> None:
        given = {
            "expectation": expectation,
            "optimization": optimization,
            "maximization": maximization,
            "acquisition": acquisition,
            "potency": potency,
            "minimization": minimization,
            "prevention": prevention,
            "latency": latency,
            "exclusion": exclusion,
            "inference": inference,
            "scope": scope,
            "restriction": restriction,
            "game_theory": game_theory,
        }
        if not 0 < scope_share <= 1:
            raise pegboard.InvalidCombination(
                f"scope_share must be above 0 and at most 1, not {scope_share}"
            )
        for name, chance in (("pair_the_lead", pair_the_lead), ("lead_from_pair", lead_from_pair)):
            if not 0 <= chance <= 1:
                raise pegboard.InvalidCombination(f"{name} must be from 0 to 1, not {chance}")
        self._settings = Settings(
            resolve(only, given),
            float(scope_share),
            bool(full_scope_on_fourth_street),
            float(pair_the_lead),
            float(lead_from_pair),
        )

    @property
    def pegboard_parameters(self) -> dict[str, Any] | None:
        """Every switch and number, as resolved; None if a subclass has arguments of its own."""
        if type(self).__init__ is not Principles.__init__:
            return None
        numbers = {name: getattr(self._settings, name) for name in USUAL_NUMBERS}
        return self._settings.on._asdict() | numbers

    @property
    def pegboard_label(self) -> str | None:
        """The name of this combination in a sweep. A subclass goes by its own."""
        if type(self) is not Principles:
            return None
        changed = [
            f", {name}={getattr(self._settings, name)}"
            for name, usual in USUAL_NUMBERS.items()
            if getattr(self._settings, name) != usual
        ]
        return f"principles[{abbreviate(self._settings.on)}{''.join(changed)}]"

    def discard_batch(self, batch: Batch) -> NDArray[np.int64]:
        return discard_all(batch.rows, batch.memory, self._settings.on, self._learned())

    def play_batch(self, batch: Batch) -> NDArray[np.int64]:
        return play_all(batch.rows, batch.memory, self._settings, *self._tables())

    def advise_discard(self, view: View) -> Advice:
        """The 15 discards with their hand, crib, pegging and total."""
        return advice.explain_discard(self.batch_of(view), self._settings, self._learned())

    def advise_play(self, view: View) -> Advice:
        """The legal cards with what each side expects to peg after them."""
        return advice.explain_play(self.batch_of(view), self._settings, *self._tables())

    def explain_mistake(
        self, batch: Batch, made: Sequence[int], better: Sequence[int]
    ) -> tuple[str, str] | None:
        """The one of all thirteen that favours the `better` move, with a sentence; or None.

        `batch` has one row, and each move is the codes of its cards.
        """
        if len(made) > 1:
            return mistakes.explain_bad_discard(batch, made, better, self._learned())
        return mistakes.explain_bad_play(batch, made[0], better[0], self._settings, *self._tables())

    def _learned(self) -> Learned:
        return shipped_learned()

    def _tables(self) -> tuple[Learned, Lookups]:
        return shipped()
