"""The chance of winning the game after each card that may be played."""

import numpy as np

import pegboard
from pegboard_strategies.cribbage.champion.belief import (
    BELIEF,
    form_belief,
    likeliest_style,
    retrace,
)
from pegboard_strategies.cribbage.champion.board import holes_of
from pegboard_strategies.cribbage.champion.habits import Stance, worth
from pegboard_strategies.cribbage.champion.hands import hand_of
from pegboard_strategies.cribbage.champion.search import (
    MOST_TICKETS,
    TREE,
    Plan,
    mean_chance,
    plant,
    search,
)
from pegboard_strategies.cribbage.champion.stakes import set_stakes
from pegboard_strategies.cribbage.champion.styles import ERRATIC, SOUND
from pegboard_strategies.cribbage.champion.tables import OPENING
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.champion.terms import MOVES
from pegboard_strategies.cribbage.common.terms import Floats, Record, Records, wide

TICKETS = (512, 512, 512, 160, 160)
"""By the cards that the opponent holds. With few there are few lines, so tickets come cheap."""
NEAR_THE_END = 30
"""Once either side needs no more points than this, more hangs on each card."""
MORE_NEAR_THE_END = 3.5
CONTENDING = 0.18
"""Until then, a lead whose outlook is more points than this behind the best is not searched."""
SPAN = 4
USUAL_PEGGING = 2

DESK = np.dtype([("belief", BELIEF), ("tree", TREE)], align=True)


@pegboard.kernel
def weigh_plays(
    tables: Record, rows: Records, evidence: Floats, uses: Techniques, desk: Record, every: bool
) -> Floats:
    """For each row and rank, the chance of winning; unless `every`, a forced card just gets 1."""
    chances = np.full((len(rows), MOVES), -np.inf)
    for index in range(len(rows)):
        row, trail = rows[index], desk.belief.trail
        retrace(tables, row.history, row.history_mine, trail)
        ranks = tables.hands[hand_of(tables, row.hand)].distinct
        if every or ranks[1] <= tables.situations[trail.now].highest:
            style = likeliest_style(tables, evidence[index]) if uses.styles else SOUND
            plan = _survey(tables, row, style, uses, desk)
            _weigh_by_outlook(tables, plan.stance, desk.tree, chances[index])
            if uses.search:
                _weigh_by_search(tables, plan, desk.tree, chances[index])
        else:
            chances[index, ranks[0]] = 1
    return chances


@pegboard.kernel
def _survey(tables: Record, row: Record, style: int, uses: Techniques, desk: Record) -> Plan:
    """Form the belief, set the stakes and plant the root of the search."""
    belief, tree = desk.belief, desk.tree
    form_belief(
        tables, row, tables.styles[style if uses.inference else ERRATIC], uses.keeps, belief
    )
    set_stakes(tables, row, holes_of(row, uses.board), belief, tree.stakes)
    tickets = TICKETS[belief.cards] * uses.effort
    if _is_near_the_end(tree.stakes):
        tickets *= MORE_NEAR_THE_END
    plant(tables, belief, row, min(int(tickets), MOST_TICKETS), tree)
    return Plan(wide(row.is_dealer), _stance(tree), style)


@pegboard.kernel
def _is_near_the_end(stakes: Record) -> bool:
    return bool(min(stakes.own_need, stakes.opponent_need) <= NEAR_THE_END)


@pegboard.kernel
def _usual_pegging(stakes: Record) -> tuple[int, int]:
    return min(USUAL_PEGGING, stakes.own_need - 1), min(USUAL_PEGGING, stakes.opponent_need - 1)


@pegboard.kernel
def _stance(tree: Record) -> Stance:
    """What each side's first few points do to our chance, on average."""
    own, opponent = _usual_pegging(tree.stakes)
    gain = mean_chance(tree, SPAN, opponent) - mean_chance(tree, 0, opponent)
    loss = mean_chance(tree, own, 0) - mean_chance(tree, own, SPAN)
    return Stance(gain / SPAN, loss / SPAN)


@pegboard.kernel
def _weigh_by_outlook(tables: Record, stance: Stance, tree: Record, chances: Floats) -> None:
    """A first estimate, as though every point were worth the same as the last."""
    root, (own, opponent) = tree.nodes[0], _usual_pegging(tree.stakes)
    level = mean_chance(tree, own, opponent) - stance.own * own + stance.opponent * opponent
    for rank in tables.hands[root.hand].distinct:
        if rank <= tables.situations[root.situation].highest:
            chances[rank] = level + worth(tables, root.situation, root.hand, rank, stance)


@pegboard.kernel
def _weigh_by_search(tables: Record, plan: Plan, tree: Record, chances: Floats) -> None:
    """Replace the first estimates. A card that is not searched stays as far behind as it was."""
    hoped, found, enough = chances.max(), -np.inf, -np.inf
    if tree.nodes[0].situation == OPENING and not _is_near_the_end(tree.stakes):
        enough = hoped - CONTENDING * abs(plan.stance.own + plan.stance.opponent) / 2
    contenders = 0
    for rank in range(MOVES):
        contenders |= (chances[rank] > -np.inf and chances[rank] >= enough) << rank
    if enough > -np.inf and contenders & (contenders - 1) == 0:
        return
    for rank in range(MOVES):
        if contenders >> rank & 1:
            chances[rank] = search(tables, plan, rank, tree)
            found = max(found, chances[rank])
    for rank in range(MOVES):
        if not contenders >> rank & 1:
            chances[rank] += found - hoped
