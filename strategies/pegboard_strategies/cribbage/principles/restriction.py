"""Restriction: an opponent with one playable card must play it, and one with none must say go."""

import pegboard
from pegboard.games.cribbage import KEPT
from pegboard_strategies.cribbage.common.rank_sets import slot
from pegboard_strategies.cribbage.principles.piles import NO_MOVE, Moves


@pegboard.kernel(inline="always")
def may_count_on(moves: Moves, pile: int, theirs: int, restriction: bool) -> bool:
    """Whether the points that follow the opponent's turn on `pile` go into our reckoning.

    Without restriction, an opponent who would be forced is taken to have a harmless card instead.
    That card would deny us both the trap and the go, so neither is reckoned.
    """
    if restriction or theirs == 0:
        return True
    playable = 0
    for index in range(KEPT):
        playable += moves[pile, slot(theirs, index)] != NO_MOVE
    return playable > 1
