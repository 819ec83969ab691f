"""The chance of winning the game after each card that may be played."""

import numpy as np

import pegboard
from pegboard.games.cribbage import KEPT, NO_CARD, card_rank
from pegboard_strategies.cribbage.champion.belief import (
    BELIEF,
    form_belief,
    likeliest_style,
    retrace,
)
from pegboard_strategies.cribbage.champion.board import Holes, holes_of
from pegboard_strategies.cribbage.champion.habits import Stance, worth
from pegboard_strategies.cribbage.champion.hands import FIRST_KEEP, hand_of
from pegboard_strategies.cribbage.champion.search import (
    MOST_TICKETS,
    TREE,
    Plan,
    mean_chance,
    plant,
    search,
)
from pegboard_strategies.cribbage.champion.stakes import count_the_show, set_stakes
from pegboard_strategies.cribbage.champion.stances import (
    Prospect,
    find_leans,
    stance_of,
    swing_of,
    usual_pegging,
)
from pegboard_strategies.cribbage.champion.styles import ERRATIC, EXPERT, SKILLED, UPRIGHT
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.champion.terms import BOOK_UNIT, GOAL, MOVES, PASS
from pegboard_strategies.cribbage.common.terms import Floats, Record, Records, wide

TICKETS = (192, 192, 192, 150, 110)
"""By the cards that the opponent holds. With few there are few lines, so tickets come cheap."""
USUAL_SWING, LEAST_SWING = 0.018, 0.004
"""Those are for an even game's first deal. The tickets go by how much hangs on a point."""
FOR_WANT_OF_A_BOOK = 2
"""A first card gets so many times the tickets against an opponent for whom there is no book."""
DECIDED = 0.0003
"""With less than this on a point, the first estimate will do."""
NEAR_THE_END = 30
"""Once either side needs no more points than this, one point is not much like the next."""
IN_A_RACE = 7
"""And within this many, no lean says how a player pegs."""
CONTENDING = 0.18
"""Far from the end, a lead is searched only within so many points of the best, times the effort."""

DESK = np.dtype([("belief", BELIEF), ("tree", TREE)], align=True)


@pegboard.kernel
def weigh_plays(
    tables: Record, rows: Records, evidence: Floats, uses: Techniques, desk: Record, every: bool
) -> Floats:
    """For each row and rank, the chance of winning; unless `every`, only enough to choose."""
    chances = np.full((len(rows), MOVES), -np.inf)
    for index in range(len(rows)):
        row, trail = rows[index], desk.belief.trail
        retrace(tables, row.history, row.history_mine, trail)
        ranks = tables.hands[hand_of(tables, row.hand)].distinct
        if every or ranks[1] <= tables.situations[trail.now].highest:
            style = likeliest_style(evidence[index]) if uses.styles else EXPERT
            _weigh_cards(tables, row, style, uses, desk, every, chances[index])
        else:
            chances[index, ranks[0]] = 1
    return chances


@pegboard.kernel
def _weigh_cards(
    tables: Record,
    row: Record,
    style: int,
    uses: Techniques,
    desk: Record,
    every: bool,
    chances: Floats,
) -> None:
    """Make a first estimate, and go on to search the cards that might be the best."""
    tree, holes = desk.tree, holes_of(row, uses.board)
    count_the_show(tables, row, tree.stakes)
    at = Prospect(wide(row.is_dealer), card_rank(row.starter), holes, tree.stakes.own_show)
    plan = Plan(at.role, stance_of(tables, tree.stakes, at), style)
    is_opening = row.played[0] == NO_CARD and _least_need(holes) > NEAR_THE_END
    booked = is_opening and uses.book and SKILLED[style]
    _weigh_by_outlook(tables, row, desk.belief.trail.now, plan.stance, booked, chances)
    behind = CONTENDING * uses.effort if is_opening and not row.is_dealer else np.inf
    is_settled = booked or swing_of(tables, tree.stakes, at) < DECIDED
    contenders = _contenders(chances, 0.0 if is_settled else behind * _point(plan.stance))
    if every or (uses.search and contenders & contenders - 1):
        _survey(tables, row, at, style, uses, desk)
        if uses.search:
            _weigh_by_search(tables, plan, contenders, tree, chances)
        else:
            _add_level(tree, holes, plan.stance, chances)


@pegboard.kernel
def _least_need(holes: Holes) -> int:
    return GOAL - max(holes.own, holes.opponent)


@pegboard.kernel
def _point(stance: Stance) -> float:
    """What a point's difference is worth."""
    return (stance.own + stance.opponent) / 2


@pegboard.kernel
def _weigh_by_outlook(
    tables: Record, row: Record, situation: int, stance: Stance, booked: bool, gains: Floats
) -> None:
    """What each card gains, as though every point were worth the same as the last."""
    hand = hand_of(tables, row.hand)
    led = PASS if row.history[0] == NO_CARD else card_rank(row.history[0])
    for place in range(KEPT):
        rank = tables.hands[hand].distinct[place]
        if rank <= tables.situations[situation].highest:
            gains[rank] = worth(tables, situation, hand, rank, stance)
            if booked:
                points = BOOK_UNIT * tables.book[led, hand - FIRST_KEEP, place]
                gains[rank] += points * _point(stance)


@pegboard.kernel
def _contenders(gains: Floats, behind: float) -> int:
    """A bit for each rank that may be played and is no further `behind` the best."""
    enough, found = gains.max() - behind, 0
    for rank in range(MOVES):
        found |= (gains[rank] > -np.inf and gains[rank] >= enough) << rank
    return found


@pegboard.kernel
def _survey(
    tables: Record, row: Record, at: Prospect, style: int, uses: Techniques, desk: Record
) -> None:
    """Form the belief, set the stakes and plant the root of the search."""
    belief, tree = desk.belief, desk.tree
    belief.lean.fill(UPRIGHT)
    if SKILLED[style] and _least_need(at.holes) > IN_A_RACE:
        find_leans(tables, tree.stakes, at, belief.lean)
    form_belief(tables, row, style if uses.inference else ERRATIC, uses, belief)
    set_stakes(tables, row, at.holes, belief, tree.stakes)
    swing = max(swing_of(tables, tree.stakes, at), LEAST_SWING)
    tickets = TICKETS[belief.cards] * uses.effort * swing / USUAL_SWING
    if not SKILLED[style] and row.played[0] == NO_CARD:
        tickets *= FOR_WANT_OF_A_BOOK
    plant(tables, belief, row, min(int(tickets), MOST_TICKETS), tree)


@pegboard.kernel
def _weigh_by_search(
    tables: Record, plan: Plan, contenders: int, tree: Record, chances: Floats
) -> None:
    """Replace the first estimates. A card that is not searched stays as far behind as it was."""
    hoped, found = chances.max(), -np.inf
    for rank in range(MOVES):
        if contenders >> rank & 1:
            chances[rank] = search(tables, plan, rank, tree)
            found = max(found, chances[rank])
    for rank in range(MOVES):
        if not contenders >> rank & 1:
            chances[rank] += found - hoped


@pegboard.kernel
def _add_level(tree: Record, holes: Holes, stance: Stance, gains: Floats) -> None:
    """Turn the first estimates into chances, without a search."""
    own, opponent = usual_pegging(holes)
    level = mean_chance(tree, own, opponent) - stance.own * own + stance.opponent * opponent
    for rank in range(MOVES):
        gains[rank] += level
