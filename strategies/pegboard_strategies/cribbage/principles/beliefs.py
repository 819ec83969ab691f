"""Putting together what the principles say of the opponent's hand."""

import numpy as np

import pegboard
from pegboard_strategies.cribbage.common.rank_sets import FULL_STOCK, size_of, ways_to_draw
from pegboard_strategies.cribbage.common.terms import Record
from pegboard_strategies.cribbage.principles.exclusion import exclude_lost_hands, exclusion
from pegboard_strategies.cribbage.principles.inference import inference
from pegboard_strategies.cribbage.principles.position import HOLDING, Belief, Position
from pegboard_strategies.cribbage.principles.scope import scope
from pegboard_strategies.cribbage.principles.switches import Settings
from pegboard_strategies.cribbage.principles.tables import Lookups, completions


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
    belief = possible_hands(lookups, position, stock, on.scope or all_kept_hands)
    if on.scope and not all_kept_hands:
        return scope(settings, position, belief)
    return belief


@pegboard.kernel
def possible_hands(lookups: Lookups, position: Position, stock: int, as_kept: bool) -> Belief:
    """Each hand that `stock` can make, by its count of cards and, if so asked, how it is liked."""
    played = position.opponent_played
    candidates = completions(lookups, 1 - position.role, played, size_of(played))
    belief, found = np.empty(len(candidates), HOLDING), 0
    for candidate in candidates:
        ways = ways_to_draw(candidate.hand, candidate.repeats, stock)
        holding = belief[found]
        holding.hand, holding.kept, holding.place = candidate.hand, candidate.kept, candidate.place
        holding.weight = ways * candidate.symmetry * (candidate.liking if as_kept else 1.0)
        found += ways > 0
    return belief[:found]
