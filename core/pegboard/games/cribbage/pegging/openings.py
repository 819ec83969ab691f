"""The lead and the reply to it: how often each is made, by a pair of plans."""

from typing import NamedTuple

import numpy as np

from pegboard.games.cribbage.cards import KEPT
from pegboard.games.cribbage.pegging.game import PeggingGame
from pegboard.games.cribbage.pegging.hands import COPIES, KEEPS
from pegboard.games.cribbage.pegging.terms import DEALER, MOVES, PONE, Array, Plan
from pegboard.games.cribbage.pegging.tree import ROOT, TRACE, child_of, slots_at


class Openings(NamedTuple):
    """The share of all deals that begin each way."""

    leads: Array
    """By pone's keep and the rank led."""
    replies: Array
    """By the rank led, the dealer's keep and the rank played."""

    @property
    def lead_from_pair(self) -> float:
        """How often a pone who holds both a pair and a single card leads from the pair."""
        may = (COPIES > 1).any(axis=1) & (COPIES == 1).any(axis=1)
        return float((self.leads * (COPIES > 1))[may].sum() / self.leads[may].sum())

    @property
    def pair_the_lead(self) -> float:
        """How often a dealer who may pair the lead, or not, pairs it."""
        may = ((COPIES > 0) & (COPIES < KEPT)).T
        return float(np.einsum("aka,ak", self.replies, may) / self.replies[may].sum())


def openings(game: PeggingGame, plans: list[Plan]) -> Openings:
    """How the play begins when each role follows its plan."""

    def odds(role: int, node: int) -> Array:
        slots = slots_at(game.tree, np.full(KEEPS, node), np.arange(KEEPS))
        weights = (plans[role][slots].astype(float) + TRACE) * (slots >= 0)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    lead, replies = odds(PONE, ROOT), np.zeros((MOVES, KEEPS, MOVES))
    ranks = np.flatnonzero(game.tree.deck)[1:]
    for rank, node in zip(ranks, child_of(game.tree, np.array(ROOT), ranks), strict=True):
        replies[rank] = (lead[:, rank] @ game.deals)[:, None] * odds(DEALER, node)
    return Openings(game.deals.sum(axis=1)[:, None] * lead, replies)
