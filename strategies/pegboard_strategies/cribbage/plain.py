"""The two yardsticks: `random` and `greedy`."""

import numpy as np

import pegboard
from pegboard.chance import below, derive
from pegboard.games.cribbage import (
    DEALT,
    KEPT,
    NO_CARD,
    SPLITS,
    Batch,
    BatchStrategy,
    card_rank,
    mean_hand_points,
    pack_ranks,
    peg_points,
)
from pegboard_strategies.cribbage.common.splits import arrange
from pegboard_strategies.cribbage.common.terms import Codes, Records


@pegboard.strategy("cribbage", name="random")
class Random(BatchStrategy):
    """Throw any two cards, and play any legal card."""

    def discard_batch(self, batch: Batch) -> Codes:
        return _any_two(batch.rows)

    def play_batch(self, batch: Batch) -> Codes:
        return _any_legal(batch.rows)


@pegboard.strategy("cribbage", name="greedy")
class Greedy(BatchStrategy):
    """Keep the best mean hand, ignoring the crib, and peg the most points at once."""

    def discard_batch(self, batch: Batch) -> Codes:
        return _best_mean_hand(batch.rows)

    def play_batch(self, batch: Batch) -> Codes:
        return _most_points(batch.rows)


@pegboard.kernel
def _any_two(rows: Records) -> Codes:
    thrown = np.empty((len(rows), 2), np.int64)
    for index, row in enumerate(rows):
        split = below(row.key, len(SPLITS))
        for place in range(2):
            thrown[index, place] = row.hand[SPLITS[split, KEPT + place]]
    return thrown


@pegboard.kernel
def _any_legal(rows: Records) -> Codes:
    played = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        choices = 0
        for place in range(KEPT):
            choices += row.legal[place] != NO_CARD
        played[index] = row.legal[below(row.key, choices)]
    return played


@pegboard.kernel
def _best_mean_hand(rows: Records) -> Codes:
    thrown = np.empty((len(rows), 2), np.int64)
    cards = np.empty(DEALT, np.int16)
    for index, row in enumerate(rows):
        best, most = 0, -1.0
        for split in range(len(SPLITS)):
            arrange(row.hand, split, cards)
            mean = mean_hand_points(cards)
            if mean == most and derive(row.key, split) > derive(row.key, best):
                best = split  # ties fall at random
            best, most = split if mean > most else best, mean if mean > most else most
        for place in range(2):
            thrown[index, place] = row.hand[SPLITS[best, KEPT + place]]
    return thrown


@pegboard.kernel
def _most_points(rows: Records) -> Codes:
    played = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        played[index] = row.legal[0]
        if row.legal[1] == NO_CARD:
            continue
        pile, best = pack_ranks(row.pile), (-1, np.uint64(0))
        for card in row.legal:
            if card != NO_CARD:
                worth = (peg_points(pile, row.count, card_rank(card)), derive(row.key, card))
                if worth > best:
                    best, played[index] = worth, card
    return played
