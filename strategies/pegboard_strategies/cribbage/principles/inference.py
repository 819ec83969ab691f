"""Inference: an opponent who passed up risk-free points does not hold that card."""

import pegboard
from pegboard.games.cribbage import card_rank
from pegboard_strategies.cribbage.common.rank_sets import emptied
from pegboard_strategies.cribbage.common.terms import RANKS, Record
from pegboard_strategies.cribbage.principles.exclusion import narrowed
from pegboard_strategies.cribbage.principles.piles import EMPTY_PILE, Moves, pile_after, points_of


@pegboard.kernel
def inference(row: Record, moves: Moves, stock: int) -> int:
    """`stock` without the ranks passed up, unless that leaves the opponent no hand."""
    passed_up, pile = 0, EMPTY_PILE
    for turn, card in enumerate(row.history):
        if card < 0:
            continue
        if row.history_count[turn] == 0:
            pile = EMPTY_PILE
        move = moves[pile, card_rank(card)]
        if not row.history_mine[turn]:
            passed_up |= _risk_free_ranks(moves, pile, points_of(move))
            passed_up &= ~(1 << card_rank(card))  # it was held after all
        pile = pile_after(move)
    fewer = stock
    for rank in range(1, RANKS + 1):
        if passed_up >> rank & 1:
            fewer = emptied(fewer, rank)
    return narrowed(row, stock, fewer)


@pegboard.kernel
def _risk_free_ranks(moves: Moves, pile: int, taken: int) -> int:
    """A bit for each rank that scores more than `taken`, by as much as any reply could win back."""
    ranks = 0
    for rank in range(1, RANKS + 1):
        gain = points_of(moves[pile, rank]) - taken
        if gain > 0:
            after, risk = pile_after(moves[pile, rank]), 0
            for reply in range(1, RANKS + 1):
                risk = max(risk, points_of(moves[after, reply]))
            ranks |= (gain >= risk) << rank
    return ranks
