"""Board position: which aim serves at these scores."""

import pegboard
from pegboard.games.cribbage import KEPT
from pegboard_strategies.cribbage.common.rank_sets import size_of
from pegboard_strategies.cribbage.principles.position import Position
from pegboard_strategies.cribbage.principles.switches import Switches
from pegboard_strategies.cribbage.principles.tables import AIMS, NO_AIM, Learned

BOARD = 121
PAR_FOR_TWO_DEALS = 26
AIM_BITS = 2
PAR_PEGGING = (2.1, 3.5)
"""By role."""


@pegboard.kernel
def aim_for_discard(on: Switches, learned: Learned, role: int, need: int, opponent: int) -> int:
    """The best of the aims that are on, where we need `need` holes and the opponent `opponent`."""
    need, opponent = _on_the_board(need, opponent)
    return _first_that_is_on(on, learned.discard_aims[role, need, opponent])


@pegboard.kernel
def aim_for_play(on: Switches, learned: Learned, position: Position) -> int:
    """The same once the starter is cut, when we know what our hand will count."""
    # The table is for the start of the play, so put back what par would have pegged by now.
    gone = 1 - size_of(position.held) / KEPT
    need, opponent = _on_the_board(
        position.need + round(gone * PAR_PEGGING[position.role]),
        position.opponent_need + round(gone * PAR_PEGGING[1 - position.role]),
    )
    count = min(position.hand_count, learned.play_aims.shape[1] - 1)
    return _first_that_is_on(on, learned.play_aims[position.role, count, need, opponent])


@pegboard.kernel
def _on_the_board(need: int, opponent: int) -> tuple[int, int]:
    """In a longer game, the position that par brings both sides to."""
    while max(need, opponent) > BOARD and min(need, opponent) > PAR_FOR_TWO_DEALS:
        need, opponent = need - PAR_FOR_TWO_DEALS, opponent - PAR_FOR_TWO_DEALS
    return min(need, BOARD), min(opponent, BOARD)


@pegboard.kernel
def _first_that_is_on(on: Switches, ranking: int) -> int:
    available = (on.optimization, on.maximization, on.minimization)
    for place in range(AIMS):
        aim = ranking >> AIM_BITS * place & (1 << AIM_BITS) - 1
        if available[aim]:
            return aim
    return NO_AIM
