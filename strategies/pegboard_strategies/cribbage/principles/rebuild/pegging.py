"""What each kept rank set pegs, played against every set that the opponent may keep.

Each side's first card is chosen at full scope; the look-ahead's plain player does the rest.
"""

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import KEPT
from pegboard_strategies.cribbage.common.rank_sets import (
    FULL_STOCK,
    KEEPS,
    all_hands,
    copies,
    one_of,
    slot,
)
from pegboard_strategies.cribbage.common.terms import DEALER, PONE, RANKS, Floats
from pegboard_strategies.cribbage.principles.aims import Outlook, worth_in_play
from pegboard_strategies.cribbage.principles.beliefs import possible_hands
from pegboard_strategies.cribbage.principles.look_ahead import TRUE_MODEL, play_out_all
from pegboard_strategies.cribbage.principles.piles import EMPTY_PILE, pile_after
from pegboard_strategies.cribbage.principles.position import Belief, Position, is_option
from pegboard_strategies.cribbage.principles.switches import ALL_ON
from pegboard_strategies.cribbage.principles.tables import (
    AIMS,
    ATTACK,
    DEFEND,
    MOST_PEGGED,
    OPPONENT,
    OPTIMIZE,
    OWN,
    Learned,
    Lookups,
    lookups_for,
)

Weights = NDArray[np.float64]
Ranks = NDArray[np.int64]

FAR = 1_000
"""Holes from the goal, so that no play is cut short."""


def learn_pegging(learned: Learned) -> Learned:
    """`learned` with the pegging tables for opponents who keep what it says they do."""
    pegging, at_least = pegging_of(learned, np.arange(KEEPS))
    return learned._replace(pegging=pegging, pegs_at_least=at_least)


def pegging_of(learned: Learned, sets: Ranks) -> tuple[Floats, Floats]:
    """The rows of `pegging` and `pegs_at_least` for the rank sets with these numbers."""
    lookups, hands = lookups_for(learned.kept), all_hands(KEPT)
    weights = np.zeros((2, AIMS, len(sets), 2, MOST_PEGGED + 1))
    leads = _as_pone(lookups, hands, OPTIMIZE, np.zeros((KEEPS, 2, MOST_PEGGED + 1)))
    for aim in range(AIMS):
        _as_pone(lookups, hands[sets], aim, weights[PONE, aim])
        _as_dealer(lookups, hands[sets], leads, aim, weights[DEALER, aim])
    chances = weights / weights.sum(axis=-1, keepdims=True)
    at_least = chances[..., ::-1].cumsum(axis=-1)[..., ::-1]
    extremes = np.stack([at_least[:, ATTACK, :, OWN], at_least[:, DEFEND, :, OPPONENT]], axis=2)
    return (chances @ np.arange(MOST_PEGGED + 1)).astype(np.float32), extremes.astype(np.float32)


@pegboard.kernel
def _as_pone(lookups: Lookups, hands: Ranks, aim: int, weights: Weights) -> Ranks:
    """Fill in `weights` for each set, and return the rank that each leads."""
    leads = np.empty(len(hands), np.int64)
    for number, hand in enumerate(hands):
        position = Position(PONE, hand, EMPTY_PILE, FAR, FAR, 0, 0, 0)
        belief = possible_hands(lookups, position, _stock_without(hand), True, KEEPS)
        index = _best_slot(lookups, position, belief, aim)
        leads[number] = slot(hand, index)
        _tally(lookups, position, index, belief, weights[number])
    return leads


@pegboard.kernel
def _as_dealer(lookups: Lookups, hands: Ranks, leads: Ranks, aim: int, weights: Weights) -> None:
    for number, hand in enumerate(hands):
        stock = _stock_without(hand)
        for lead in range(1, RANKS + 1):
            if slot(stock, lead) == 0:
                continue
            pile = pile_after(lookups.moves[EMPTY_PILE, lead])
            position = Position(DEALER, hand, pile, FAR, FAR, lead, 0, 0)
            belief = possible_hands(lookups, position, stock - one_of(lead), True, KEEPS)
            index = _best_slot(lookups, position, belief, aim)
            # The dealer chose without knowing it, but only some of those hands make this lead.
            for holding in belief:
                ways = slot(stock, lead) / (copies(holding.hand, lead) + 1)
                holding.weight *= ways * (leads[holding.kept] == lead)
            _tally(lookups, position, index, belief, weights[number])


@pegboard.kernel
def _stock_without(hand: int) -> int:
    stock = FULL_STOCK
    for index in range(KEPT):
        stock -= one_of(slot(hand, index))
    return stock


@pegboard.kernel
def _best_slot(lookups: Lookups, position: Position, belief: Belief, aim: int) -> int:
    outlook = Outlook(lookups, position, belief, TRUE_MODEL)
    best, most = 0, -np.inf
    for index in range(KEPT):
        if is_option(lookups.moves, position, index):
            worth = worth_in_play(aim, ALL_ON, outlook, index)
            if worth > most:
                best, most = index, worth
    return best


@pegboard.kernel
def _tally(lookups: Lookups, position: Position, index: int, belief: Belief, into: Weights) -> None:
    pegs = play_out_all(lookups, position, index, belief, TRUE_MODEL)
    for at, holding in enumerate(belief):
        for side in (OWN, OPPONENT):
            into[side, min(pegs[at, side], MOST_PEGGED)] += holding.weight
