"""Both roles' plans in a form that is small enough to ship, and that plays real cards."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from pegboard import kernel, preparing
from pegboard.chance import uniform
from pegboard.games.cribbage.batch import Batch
from pegboard.games.cribbage.cards import GO, NO_CARD
from pegboard.games.cribbage.pegging.endings import DIFFERENCE, play_out
from pegboard.games.cribbage.pegging.files import SHIPPED
from pegboard.games.cribbage.pegging.game import PeggingGame
from pegboard.games.cribbage.pegging.hands import number_of, ranks_of
from pegboard.games.cribbage.pegging.situations import KINDS
from pegboard.games.cribbage.pegging.terms import (
    LAST_CARDS,
    MOVES,
    OPENING,
    PASS,
    ROLE_NAMES,
    ROLES,
    Array,
    Arrays,
    Plan,
)
from pegboard.games.cribbage.pegging.tree import (
    NO_NODE,
    ROOT,
    Tree,
    blank_plan,
    child_of,
    grow,
    odds_by_slot,
    slots_at,
)

PARTS = 32


@dataclass(frozen=True, eq=False, repr=False)
class Pegging:
    """A way to peg: the odds of each card, by the ranks held and the cards played so far."""

    _situations: Arrays
    _tree: Tree
    _slots: list[Array]
    """By role, the slots that are ever played, rising."""
    _weights: list[Array]

    def play_odds(self, batch: Batch) -> Array:
        """For each row, the chance of each card of `legal`.

        All are 0 where the seat has played a card that this pegging never would.
        """
        legal, held = ranks_of(batch.legal), (batch.hand != NO_CARD).sum(axis=1)
        nodes, situations = self._follow(batch.history)
        weights = np.zeros((len(batch), MOVES))
        for role in ROLES:
            rows = np.flatnonzero((batch.is_dealer == role) & (nodes != NO_NODE) & (held > 1))
            slots = slots_at(self._tree, nodes[rows], number_of(batch.hand[rows]))
            weights[rows] = self._look_up(role, slots)
        alone = np.flatnonzero((nodes == NO_NODE) & (held == LAST_CARDS))
        first = self._better_first(situations[alone], ranks_of(batch.hand[alone, :LAST_CARDS]).T)
        weights[alone, first] = 1
        odds = np.take_along_axis(weights, legal, axis=1)
        odds[np.tril(legal[:, :, None] == legal[:, None, :], -1).any(axis=2)] = 0
        forced = ((legal == legal[:, :1]) | (legal == 0)).all(axis=1)
        odds[forced, 0] = 1
        return np.asarray(odds / odds.sum(axis=1, keepdims=True).clip(1))

    def play_batch(self, batch: Batch) -> Array:
        """For each row, a card drawn by its odds; -1 where there are none."""
        return _draw(batch.rows, self.play_odds(batch))

    def _follow(self, histories: Array) -> tuple[Array, Array]:
        nodes, situations = np.full(len(histories), ROOT), np.full(len(histories), OPENING)
        for codes in histories.T[: (histories != NO_CARD).any(axis=0).sum()]:
            rows = np.flatnonzero(codes != NO_CARD)
            moves = np.where(codes[rows] == GO, PASS, ranks_of(codes[rows]))
            nodes[rows] = child_of(self._tree, nodes[rows], moves)
            situations[rows] = self._tree.leads_to[situations[rows], moves]
        return nodes, situations

    def _look_up(self, role: int, slots: Array) -> Array:
        known, weights, wanted = self._slots[role], np.zeros(slots.shape), slots >= 0
        places = known[:-1].searchsorted(slots[wanted].astype(known.dtype))
        weights[wanted] = self._weights[role][places] * (known[places] == slots[wanted])
        return weights

    def _better_first(self, at: Array, ranks: Array) -> Array:
        """Which of the last two cards of the play to begin with."""
        one, other = (
            play_out(self._situations, at, two, DIFFERENCE) for two in (ranks, ranks[::-1])
        )
        return np.asarray(np.where(abs(one) >= abs(other), ranks[0], ranks[1]))


def condense(game: PeggingGame, plans: Iterable[Plan], parts: int = PARTS) -> Pegging:
    """Each role's plan with odds in whole `parts`, less the slots that it then never reaches."""
    slots, weights = [], []
    for role, plan in enumerate(plans):
        rounded = np.rint(parts * odds_by_slot(game.tree, role, plan))
        slots.append(np.flatnonzero(game.traffic(role, rounded)).astype(np.uint32))
        weights.append(rounded[slots[role]].astype(np.uint8))
    return Pegging(game.situations, game.tree, slots, weights)


def plan_of(pegging: Pegging, role: int) -> Plan:
    """One role's weights, slot by slot."""
    plan = blank_plan(pegging._tree, role)
    plan[pegging._slots[role]] = pegging._weights[role]
    return plan


def pack(pegging: Pegging) -> Arrays:
    """The arrays to store. The gaps between slots compress far better than the slots."""
    gaps = [np.diff(slots, prepend=np.uint32(0)) for slots in pegging._slots]
    by_kind = {"gaps": [np.asfortranarray(one.view("u1").reshape(-1, 4)) for one in gaps]}
    by_kind["weights"] = pegging._weights
    return {f"{ROLE_NAMES[role]}_{kind}": by_kind[kind][role] for kind in by_kind for role in ROLES}


@cache
def load_pegging(path: str | Path = SHIPPED) -> Pegging:
    """The equilibrium of the pegging game; or a file that its solver wrote. It is read once."""
    with preparing(), np.load(path) as file:
        gaps = [np.ascontiguousarray(file[f"{name}_gaps"]).view("<u4") for name in ROLE_NAMES]
        weights = [file[f"{name}_weights"] for name in ROLE_NAMES]
        situations = {name: file[name] for name in KINDS}
        slots = [one.cumsum(dtype=np.uint32) for one in gaps]
        return Pegging(situations, grow(situations), slots, weights)


@kernel
def _draw(rows: Array, odds: Array) -> Array:
    cards = np.empty(len(rows), np.int64)
    for index in range(len(rows)):
        left, cards[index] = uniform(rows[index].key), NO_CARD
        for place in range(odds.shape[1]):
            if odds[index, place] > 0 and left >= 0:
                left, cards[index] = left - odds[index, place], rows[index].legal[place]
    return cards
