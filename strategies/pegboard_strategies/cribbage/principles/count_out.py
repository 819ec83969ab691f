"""Exclusion in an end game: only the hands with which our card decides the game can matter.

Each hand is played out and then counted in the order of the show. One that wins or loses whichever
card we play adds the same to every card's chance, and so drops out of the choice.
"""

import numpy as np

import pegboard
from pegboard.games.cribbage import KEPT, NO_CARD, card_rank, card_suit, rank_points
from pegboard_strategies.cribbage.common.rank_sets import one_of, slot
from pegboard_strategies.cribbage.common.terms import DEALER, JACK, RANKS, Floats, Record
from pegboard_strategies.cribbage.common.unseen import stock_of, unseen_in
from pegboard_strategies.cribbage.principles.board_position import BOARD
from pegboard_strategies.cribbage.principles.exclusion import END_GAME, opposing_count
from pegboard_strategies.cribbage.principles.look_ahead import TRUE_MODEL, play_out_all
from pegboard_strategies.cribbage.principles.position import Belief, Position, is_option
from pegboard_strategies.cribbage.principles.tables import (
    MOST_COUNTED,
    MOST_PEGGED,
    OPPONENT,
    OWN,
    Learned,
    Lookups,
)

MOST_GAINED = MOST_PEGGED + MOST_COUNTED


@pegboard.kernel
def is_end_game(position: Position) -> bool:
    """Whether either side may well go out in this deal, and the hands can be counted."""
    return bool(position.starter) and min(position.need, position.opponent_need) <= END_GAME


@pegboard.kernel
def chances_to_win(
    row: Record, learned: Learned, lookups: Lookups, position: Position, belief: Belief
) -> Floats:
    """For each slot that is an option, our chance of winning the game; for the others, -1."""
    cribs, nobs = _crib_chances(row, learned), _has_played_nobs(row)
    counts = [opposing_count(position, holding.hand) + nobs for holding in belief]
    known = np.full((MOST_PEGGED + 1, MOST_GAINED + 1), -1.0)
    chances = np.full(KEPT, -1.0)
    for index in range(KEPT):
        if is_option(lookups.moves, position, index):
            pegs = play_out_all(lookups, position, index, belief, TRUE_MODEL)
            wins = total = 0.0
            for at, holding in enumerate(belief):
                own, opponent = pegs[at, OWN], pegs[at, OPPONENT]
                total += holding.weight
                if own >= position.need:
                    wins += holding.weight
                elif opponent < position.opponent_need:
                    own, gain = min(own, MOST_PEGGED), min(opponent + counts[at], MOST_GAINED)
                    if known[own, gain] < 0:
                        known[own, gain] = _after_the_show(learned, position, own, gain, cribs)
                    wins += holding.weight * known[own, gain]
            chances[index] = wins / total
    return chances


@pegboard.kernel
def _after_the_show(
    learned: Learned, position: Position, pegged: int, opposing_gain: int, cribs: Floats
) -> float:
    """Our chance if nobody pegs out. Pone counts first, and the crib last."""
    need = position.need - pegged - position.hand_count
    opponent_need, dealer = position.opponent_need - opposing_gain, position.role == DEALER
    if need <= 0 or opponent_need <= 0:
        wins = opponent_need > 0 if dealer else need <= 0
        return 1.0 if wins else 0.0
    chance = 0.0
    for crib in range(len(cribs)):
        ours, theirs = (need - crib, opponent_need) if dealer else (need, opponent_need - crib)
        ours, theirs = min(max(ours, 0), BOARD), min(max(theirs, 0), BOARD)
        chance += cribs[crib] * learned.winning[1 - position.role, ours, theirs]
    return chance


@pegboard.kernel
def _crib_chances(row: Record, learned: Learned) -> Floats:
    """The chance of each count, with any two unseen cards beside our discards."""
    chances = np.zeros(MOST_COUNTED + 1)
    if row.discards[0] == NO_CARD:
        for count in range(len(chances)):
            chances[count] = learned.crib_counts[count]
        return chances
    ours = card_rank(row.discards[0]), card_rank(row.discards[1]), card_rank(row.starter)
    stock, ways = stock_of(unseen_in(row)), 0
    for first in range(1, RANKS + 1):
        for second in range(1, RANKS + 1):
            if slot(stock, first) and slot(stock - one_of(first), second):
                these = slot(stock, first) * slot(stock - one_of(first), second)
                chances[rank_points(first, second, *ours)] += these
                ways += these
    for count in range(len(chances)):
        chances[count] /= ways
    return chances


@pegboard.kernel
def _has_played_nobs(row: Record) -> bool:
    found = False
    for card in row.opponent_played:
        found |= card_rank(card) == JACK and card_suit(card) == card_suit(row.starter)
    return found
