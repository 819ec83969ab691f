"""Putting together what the principles say of the opponent's hand."""

import numpy as np

import pegboard
from pegboard.games.cribbage import KEPT
from pegboard_strategies.cribbage.common.rank_sets import (
    FULL_STOCK,
    KEEPS,
    size_of,
    slot,
    ways_to_draw,
)
from pegboard_strategies.cribbage.common.terms import RANKS, SUITS, Record
from pegboard_strategies.cribbage.principles.exclusion import exclude_lost_hands, exclusion
from pegboard_strategies.cribbage.principles.inference import inference
from pegboard_strategies.cribbage.principles.position import HOLDING, Belief, Position
from pegboard_strategies.cribbage.principles.scope import scope
from pegboard_strategies.cribbage.principles.switches import Settings
from pegboard_strategies.cribbage.principles.tables import Lookups, completions

COUNT_BITS = KEEPS.bit_length()


@pegboard.kernel
def believe(
    row: Record, position: Position, settings: Settings, lookups: Lookups, all_kept_hands: bool
) -> Belief:
    """The hands to reckon points against. `all_kept_hands` overrides scope."""
    belief = hands_left(row, position, settings, lookups, all_kept_hands)
    return exclude_lost_hands(lookups, position, belief) if settings.on.exclusion else belief


@pegboard.kernel
def hands_left(
    row: Record, position: Position, settings: Settings, lookups: Lookups, all_kept_hands: bool
) -> Belief:
    """The hands that the opponent may have left."""
    on = settings.on
    stock = exclusion(row) if on.exclusion else FULL_STOCK
    if on.inference:
        stock = inference(row, lookups.moves, stock)
    most = _sets_in(stock, KEPT - size_of(position.opponent_played))
    if on.scope and not all_kept_hands:
        most = scope(settings, position, most)
    return possible_hands(lookups, position, stock, on.scope or all_kept_hands, most)


@pegboard.kernel
def _sets_in(stock: int, size: int) -> int:
    """How many rank sets of `size` cards a stock can make."""
    counts = 1  # for each size, in COUNT_BITS of its own
    for rank in range(1, RANKS + 1):
        without = counts
        for copies in range(1, SUITS + 1):
            counts += (without << COUNT_BITS * copies) * (copies <= slot(stock, rank))
    return counts >> COUNT_BITS * size & (1 << COUNT_BITS) - 1


@pegboard.kernel
def possible_hands(
    lookups: Lookups, position: Position, stock: int, as_kept: bool, most: int
) -> Belief:
    """The first `most` hands that `stock` can make, by their cards and maybe how they are liked."""
    played = position.opponent_played
    candidates = completions(lookups, 1 - position.role, played, size_of(played))
    belief, found = np.empty(most, HOLDING), 0
    for at in range(len(candidates)):
        if found == most:
            break
        candidate = candidates[at]
        ways = ways_to_draw(candidate.hand, candidate.repeats, stock)
        holding = belief[found]
        holding.hand, holding.kept, holding.place = candidate.hand, candidate.kept, candidate.place
        holding.left = candidate.left
        holding.weight = ways * candidate.symmetry * (candidate.liking if as_kept else 1.0)
        found += ways > 0
    return belief[:found]
