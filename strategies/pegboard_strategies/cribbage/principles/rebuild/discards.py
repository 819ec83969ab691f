"""What players keep and throw: the crib tables, and how often each rank set is kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import DEALT, KEPT, SPLITS, card_rank, hand_points
from pegboard_strategies.cribbage.common.rank_sets import (
    KEEPS,
    PAIRS,
    SLOT_BITS,
    hand_of,
    set_index,
)
from pegboard_strategies.cribbage.common.splits import arrange
from pegboard_strategies.cribbage.common.terms import CARDS, DEALER, PONE
from pegboard_strategies.cribbage.principles.discard import APPRAISAL, appraise, best_split
from pegboard_strategies.cribbage.principles.switches import ALL_ON
from pegboard_strategies.cribbage.principles.tables import NO_AIM, OPTIMIZE, Learned

Counts = NDArray[np.float64]

UNSEEN_SET = 0.5
"""Added to every set's count, so that no hand is ever thought impossible."""


def learn_cribs(learned: Learned, rng: np.random.Generator, deals: int) -> Learned:
    """`learned` with the mean cribs against an opponent who discards by expectation alone."""
    crib = np.empty_like(learned.crib)
    for role in (PONE, DEALER):
        _, points, cribs = _deal(_shuffled(rng, deals), NO_AIM, learned, 1 - role)
        crib[role] = points / np.maximum(cribs, 1)
    return learned._replace(crib=crib)


def learn_kept(learned: Learned, rng: np.random.Generator, deals: int) -> Learned:
    """`learned` with how often an optimizer keeps each rank set."""
    kept = np.empty_like(learned.kept)
    for role in (PONE, DEALER):
        sets = _deal(_shuffled(rng, deals), OPTIMIZE, learned, role)[0] + UNSEEN_SET
        kept[role] = sets / sets.sum()
    return learned._replace(kept=kept)


def _shuffled(rng: np.random.Generator, decks: int) -> NDArray[np.int16]:
    return rng.permuted(np.tile(np.arange(CARDS, dtype=np.int16), (decks, 1)), axis=1)


@pegboard.kernel
def _deal(
    decks: NDArray[Any], aim: int, learned: Learned, role: int
) -> tuple[Counts, Counts, Counts]:
    """Discard from the top of each deck, and try the rest, three at a time, as pair and starter."""
    sets, points, cribs = np.zeros(KEEPS), np.zeros(PAIRS), np.zeros(PAIRS)
    appraisals = np.empty(len(SPLITS), APPRAISAL)
    cards, crib = np.empty(DEALT, np.int16), np.empty(KEPT, np.int16)
    for deck in decks:
        for split in range(len(SPLITS)):
            arrange(deck, split, cards)
            appraise(cards, ALL_ON, learned, aim, role, appraisals[split])
        arrange(deck, best_split(appraisals), cards)
        sets[set_index(hand_of(cards))] += 1
        crib[0], crib[1] = cards[KEPT], cards[KEPT + 1]
        for top in range(DEALT, CARDS - 2, 3):
            crib[2], crib[3] = deck[top], deck[top + 1]
            pair = set_index(card_rank(crib[2]) << SLOT_BITS | card_rank(crib[3]))
            points[pair] += hand_points(crib, deck[top + 2], True)
            cribs[pair] += 1
    return sets, points, cribs
