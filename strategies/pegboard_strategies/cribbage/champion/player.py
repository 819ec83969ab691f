"""The strategy itself."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import KEPT, NO_CARD, SPLITS, Advice, Batch, BatchStrategy, View
from pegboard_strategies.cribbage.champion import advice, discard, pegging
from pegboard_strategies.cribbage.champion.belief import TRAIL, evidence_in, note_styles
from pegboard_strategies.cribbage.champion.board import chances_before_deal
from pegboard_strategies.cribbage.champion.cribs import mean_crib
from pegboard_strategies.cribbage.champion.styles import STYLE_COUNT
from pegboard_strategies.cribbage.champion.tables import shipped_tables
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.common.terms import RANKS, ROLES, SUITS, Codes, Floats, Record

LEAST_EFFORT, MOST_EFFORT = 0.1, 30


@pegboard.strategy("cribbage", name="champion")
class Champion(BatchStrategy):
    """Play for the best chance of winning the game, by search and tables from self-play.

    `effort` scales the search of the play. Each other argument leaves a technique out if false.
    """

    memory_size = STYLE_COUNT

    def __init__(
        self,
        *,
        effort: float = 1.0,
        board: bool = True,
        search: bool = True,
        keeps: bool = True,
        inference: bool = True,
        styles: bool = True,
        pegging: bool = True,
        crib: bool = True,
        book: bool = True,
    ) -> None:
        if not LEAST_EFFORT <= effort <= MOST_EFFORT:
            raise pegboard.InvalidCombination(
                f"effort must be from {LEAST_EFFORT} to {MOST_EFFORT}, not {effort}."
            )
        switches = (board, search, keeps, inference, styles, pegging, crib, book)
        self._uses = Techniques(float(effort), *map(bool, switches))

    def discard_batch(self, batch: Batch) -> NDArray[np.int16]:
        note_styles(shipped_tables(), batch.rows, evidence_in(batch), np.zeros(1, TRAIL)[0])
        splits = self._discard_chances(batch, every=False).argmax(axis=1)
        return np.take_along_axis(batch.hand, SPLITS[splits, KEPT:], axis=1)

    def play_batch(self, batch: Batch) -> Codes:
        ranks = self._play_chances(batch, every=False).argmax(axis=1)
        of_that_rank = batch.legal // SUITS + 1 == ranks[:, None]
        return np.asarray(batch.legal[np.arange(len(batch)), of_that_rank.argmax(axis=1)])

    def advise_discard(self, view: View) -> Advice:
        """The 15 discards, each with its chance of winning the game."""
        batch = self.batch_of(view)
        chosen = int(self._discard_chances(batch, every=False).argmax())
        chances = self._discard_chances(batch, every=True)[0]
        return advice.discard_advice(shipped_tables(), view, chances, chosen)

    def advise_play(self, view: View) -> Advice:
        """The legal cards, each with its chance of winning the game."""
        return advice.play_advice(view, self._stated_chances(self.batch_of(view))[0])

    def chances(self, batch: Batch) -> Floats:
        """For rows that all discard, the chance of winning after each of `SPLITS`.

        For rows in the play, that after each place of `legal`. Unused places hold -inf.
        """
        if (batch.legal == NO_CARD).all():
            return self._discard_chances(batch, every=True)
        by_rank = self._stated_chances(batch)
        by_place = np.take_along_axis(by_rank, batch.legal // SUITS + 1, axis=1)
        return np.where(batch.legal == NO_CARD, -np.inf, by_place)

    def chances_before_deal(self, batch: Batch) -> Floats:
        """For each row, the chance of winning from its scores and role, with no card dealt."""
        return chances_before_deal(shipped_tables(), batch.rows)

    def mean_cribs(self) -> Floats:
        """The mean crib by the thrower's role, pone first, and the two ranks thrown, from 0."""
        means = np.zeros((len(ROLES), RANKS, RANKS))
        for role, one, other in np.ndindex(means.shape):
            thrown = SUITS * min(one, other), SUITS * max(one, other) + 1  # of two suits
            means[role, one, other] = mean_crib(shipped_tables(), role, thrown)
        return means

    def _discard_chances(self, batch: Batch, *, every: bool) -> Floats:
        desk = np.zeros(1, discard.DESK)[0]
        return discard.weigh_discards(shipped_tables(), batch.rows, self._uses, desk, every)

    def _stated_chances(self, batch: Batch) -> Floats:
        chances = self._play_chances(batch, every=True)
        return advice.sobered(batch, chances) if self._uses.keeps and self._uses.board else chances

    def _play_chances(self, batch: Batch, *, every: bool) -> Floats:
        tables, incomplete = shipped_tables(), advice.is_incomplete(batch)
        if not incomplete.any():
            return pegging.weigh_plays(
                tables, batch.rows, evidence_in(batch), self._uses, _desk(), every
            )
        rows = (advice.completions(tables, batch, index) for index in range(len(batch)))
        return np.array([self._play_chances(copies, every=True).mean(axis=0) for copies in rows])


@cache
def _desk() -> Record:
    """Megabytes to search in. A kernel holds the interpreter's lock, so threads may share them."""
    return np.zeros(1, pegging.DESK)[0]
