"""What is at stake in the play: our chance of winning after each way that it may end."""

import numpy as np

import pegboard
from pegboard.games.cribbage import KEPT, NO_CARD, card_rank, card_suit, hand_points
from pegboard_strategies.cribbage.champion import cribs
from pegboard_strategies.cribbage.champion.board import POINT, Holes, add_over_cribs
from pegboard_strategies.cribbage.champion.hands import hand_of
from pegboard_strategies.cribbage.champion.terms import FLUSH, GOAL, PEG_SCORES, SHOW_SCORES
from pegboard_strategies.cribbage.common.rank_sets import stock_size
from pegboard_strategies.cribbage.common.terms import JACK, Record, wide
from pegboard_strategies.cribbage.common.unseen import (
    WHOLE_DECK,
    is_unseen,
    stock_of,
    unseen_in,
    without,
)

BLOCKS = 3
GAINS = BLOCKS * PEG_SCORES
"""Room for the opponent's pegging and hand together."""
WON, LOST = 1 + 100 * POINT, -100 * POINT

STAKES = np.dtype(
    [
        ("own_need", np.int64),
        ("opponent_need", np.int64),
        ("own_show", np.int64),
        # By our pegging, and by the opponent's pegging, fifteens, pairs and runs together.
        ("chance", np.float64, (PEG_SCORES, GAINS)),
        ("with_suits_known", np.float64, (PEG_SCORES, GAINS + FLUSH + 1)),
        ("window", np.float32, (PEG_SCORES, PEG_SCORES)),
        ("counts", np.float32, (SHOW_SCORES,)),
        ("cribs", np.float32, (SHOW_SCORES,)),
        ("throws", cribs.THROWS),
        ("extras", cribs.EXTRAS),
        ("kept", np.int16, (KEPT,)),
    ],
    align=True,
)


@pegboard.kernel
def count_the_show(tables: Record, row: Record, stakes: Record) -> None:
    """Note the count of our hand, and the chance of each count of the crib."""
    stakes.own_show = _own_show(row, stakes)
    _count_crib(tables, row, unseen_in(row), stakes)


@pegboard.kernel
def set_stakes(tables: Record, row: Record, holes: Holes, belief: Record, stakes: Record) -> None:
    """Work out the stakes of a position in the play, once its show is counted."""
    stakes.own_need, stakes.opponent_need = GOAL - holes.own, GOAL - holes.opponent
    own, known = holes.own + stakes.own_show, stakes.with_suits_known
    for gain in range(0, GAINS, PEG_SCORES):
        stakes.window.fill(0)
        opponent = holes.opponent + gain
        pone, dealer = (opponent, own) if row.is_dealer else (own, opponent)
        add_over_cribs(stakes.window, tables.after_deal, pone, dealer, stakes.cribs)
        for pegged in range(PEG_SCORES):
            for more in range(PEG_SCORES):
                chance = (
                    stakes.window[more, pegged]
                    if row.is_dealer
                    else 1 - stakes.window[pegged, more]
                )
                known[pegged, gain + more] = chance + POINT * (pegged - gain - more)
    nobs, flush = _opposing_nobs(row, belief), belief.flush
    for pegged in range(PEG_SCORES):
        known[pegged, GAINS:] = known[pegged, GAINS - 1]
        for gain in range(GAINS):
            plain = (1 - nobs) * known[pegged, gain] + nobs * known[pegged, gain + 1]
            flushed = gain + FLUSH
            suited = (1 - nobs) * known[pegged, flushed] + nobs * known[pegged, flushed + 1]
            stakes.chance[pegged, gain] = (1 - flush) * plain + flush * suited


@pegboard.kernel(inline="always")
def chance_after(stakes: Record, own: int, opponent: int, opposing_show: int) -> float:
    """Our chance if the play stops with these points pegged, at most one side having gone out."""
    if own >= stakes.own_need:
        return WON
    if opponent >= stakes.opponent_need:
        return LOST
    return float(stakes.chance[min(own, PEG_SCORES - 1), min(opponent + opposing_show, GAINS - 1)])


@pegboard.kernel
def _own_show(row: Record, stakes: Record) -> int:
    size = 0
    for place in range(KEPT):
        for card in (row.hand[place], row.played[place]):
            if card != NO_CARD:
                stakes.kept[size] = card
                size += 1
    return hand_points(stakes.kept, row.starter, False)


@pegboard.kernel
def _count_crib(tables: Record, row: Record, unseen: int, stakes: Record) -> None:
    starter, throws = card_rank(row.starter), stakes.throws
    shown = stock_of(WHOLE_DECK - without(WHOLE_DECK, row.opponent_played))
    cribs.weigh_throws(tables, 1 - row.is_dealer, stock_of(unseen), shown, throws)
    cribs.count_ranks(tables, hand_of(tables, row.discards), starter, throws, stakes.counts)
    cribs.clear(stakes.extras)
    cribs.add_starter(stakes.extras, row.discards, wide(row.starter), unseen, throws)
    cribs.count_crib(stakes.counts, stakes.extras, stakes.cribs)


@pegboard.kernel
def _opposing_nobs(row: Record, belief: Record) -> float:
    suit = card_suit(row.starter)
    for card in row.opponent_played:
        if card != NO_CARD and card_rank(card) == JACK and card_suit(card) == suit:
            return 1.0
    unseen = unseen_in(row)
    return belief.cards / stock_size(stock_of(unseen)) if is_unseen(unseen, JACK, suit) else 0.0
