"""Scope: the share of the possible hands that enter the calculation, the likeliest kept first."""

import math

import pegboard
from pegboard_strategies.cribbage.common.rank_sets import size_of
from pegboard_strategies.cribbage.principles.position import Position
from pegboard_strategies.cribbage.principles.switches import Settings

FOURTH_STREET = 30
"""Hole 91, as holes from the goal."""
PLAYED_FOR_FULL_SCOPE = 2


@pegboard.kernel
def scope(settings: Settings, position: Position, possible: int) -> int:
    """How many of the `possible` hands. The share doubles after the opponent's first card."""
    nearest = min(position.need, position.opponent_need)
    played = size_of(position.opponent_played)
    on_fourth_street = settings.full_scope_on_fourth_street and nearest <= FOURTH_STREET
    if played >= PLAYED_FOR_FULL_SCOPE or on_fourth_street:
        return possible
    return math.ceil(settings.scope_share * (played + 1) * possible)
