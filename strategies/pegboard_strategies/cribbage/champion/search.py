"""Searching the rest of the play against every hand that the opponent may hold at once.

The belief is dealt out as tickets, each hand getting its share. A node of the tree is a sequence
of moves, with the tickets of the hands that would have made the opponent's. At the opponent's turn
the tickets part by the odds of each card. At ours they stay together, since we cannot see them.
Unlikely lines get no ticket, so the work goes where the chances are.
"""

from typing import NamedTuple

import numpy as np

import pegboard
from pegboard.chance import uniform
from pegboard.games.cribbage import KEPT, card_rank
from pegboard_strategies.cribbage.champion.habits import (
    Stance,
    best_move,
    list_odds,
)
from pegboard_strategies.cribbage.champion.hands import FIRST, hand_of
from pegboard_strategies.cribbage.champion.stakes import STAKES, chance_after
from pegboard_strategies.cribbage.champion.styles import MOST_POINTS
from pegboard_strategies.cribbage.champion.tables import FINISH
from pegboard_strategies.cribbage.champion.terms import MOVES, NO_RANK, PASS
from pegboard_strategies.cribbage.common.rank_sets import KEEPS
from pegboard_strategies.cribbage.common.terms import Record, wide

MOST_TICKETS = 4096
# No ticket is in more nodes than this: twelve moves deep, in six orders of our three other cards.
ROOM = 12 * 6 * MOST_TICKETS
DELIBERATE = 14
"""With this many tickets a node tries each of our cards. With fewer, choosing would be peeking."""
ROUNDINGS = 2**16
GOLDEN = round(ROUNDINGS * (5**0.5 - 1) / 2)

LOWEST_BIT = np.array([(bits & -bits).bit_length() - 1 for bits in range(1 << MOVES)], np.int8)

GUESS = np.dtype(
    [("hand", np.uint16), ("show", np.uint8), ("lean", np.uint8), ("tickets", np.int32)]
)
NODE = np.dtype(
    [
        ("wins", np.float64),  # summed over its tickets
        ("situation", np.int32),
        ("parent", np.uint32),
        ("first", np.uint32),  # its guesses
        ("last", np.uint32),
        ("tickets", np.int32),
        ("hand", np.uint16),
        ("own", np.uint8),  # pegged since the root
        ("opponent", np.uint8),
    ],
    align=True,
)
TREE = np.dtype(
    [
        ("stakes", STAKES),
        ("size", np.int64),
        ("guessed", np.int64),
        ("odds", np.float64, (KEPT,)),
        ("moves_made", np.int64),  # a bit for each
        ("replied", np.uint64, (NO_RANK + 1,)),
        ("replies", GUESS, (NO_RANK + 1, KEEPS + 1)),
        ("guesses", GUESS, (ROOM,)),
        ("nodes", NODE, (ROOM,)),
        ("rounding", np.uint16),
    ],
    align=True,
)


class Plan(NamedTuple):
    """How to search one position."""

    role: int
    stance: Stance
    style: int
    """The opponent's."""


class Line(NamedTuple):
    """Where some moves have led, and what each side has pegged on the way."""

    situation: int
    own: int
    opponent: int


@pegboard.kernel
def plant(tables: Record, belief: Record, row: Record, tickets: int, tree: Record) -> None:
    """Make the root: our hand, and `tickets` shared out among the opponent's."""
    first, share = FIRST[belief.cards], tickets / belief.total
    starter, hand = card_rank(row.starter), hand_of(tables, row.hand)
    size, given, due = 0, 0, (1 + uniform(row.key) * (ROUNDINGS - 2)) / ROUNDINGS
    for index in range(FIRST[belief.cards + 1] - first):
        due += share * belief.weight[index]
        if int(due) > given:
            guess = tree.guesses[size]
            guess.hand, guess.show = first + index, tables.shows[starter, belief.keep[index]]
            guess.lean, guess.tickets, given = belief.lean[guess.show], int(due) - given, int(due)
            size += 1
    root = tree.nodes[0]
    root.situation, root.hand, root.own, root.opponent = belief.trail.now, hand, 0, 0
    root.first, root.last, root.tickets = 0, size, given


@pegboard.kernel
def mean_chance(tree: Record, own: int, opponent: int) -> float:
    """Our chance over the root's guesses, if the play brought these points."""
    root, wins = tree.nodes[0], 0.0
    for index in range(root.last):
        guess = tree.guesses[index]
        wins += guess.tickets * chance_after(tree.stakes, own, opponent, guess.show)
    return float(wins / root.tickets)


@pegboard.kernel(error_model="numpy")
def search(tables: Record, plan: Plan, rank: int, tree: Record) -> float:
    """Our chance of winning if we play `rank` at the root."""
    tree.size, tree.guessed, tree.rounding = 1, tree.nodes[0].last, 0
    _branch(tables, plan.role, 0, rank, tree)
    index = 1
    while index < tree.size:
        _expand(tables, plan, index, tree)
        index += 1
    for index in range(tree.size - 1, 1, -1):
        node = tree.nodes[index]
        parent = tree.nodes[node.parent]
        if tables.situations[parent.situation].turn == plan.role:
            parent.wins = max(parent.wins, node.wins)
        else:
            parent.wins += node.wins
    return float(tree.nodes[1].wins / tree.nodes[1].tickets)


@pegboard.kernel(inline="always")
def _expand(tables: Record, plan: Plan, index: int, tree: Record) -> None:
    node = tree.nodes[index]
    situation = tables.situations[node.situation]
    forced = situation.held[0] <= 1 and situation.held[1] <= 1
    if forced or _is_decided(tree.stakes, node.own, node.opponent):
        node.wins = _play_out(tables, plan.role, node, tree)
    elif situation.turn != plan.role:
        node.wins = 0
        _reply(tables, plan, index, tree)
    else:
        node.wins = -np.inf
        _choose(tables, plan, index, tree)


@pegboard.kernel(inline="always")
def _is_decided(stakes: Record, own: int, opponent: int) -> bool:
    return bool(own >= stakes.own_need or opponent >= stakes.opponent_need)


@pegboard.kernel(inline="always")
def _advance(tables: Record, role: int, line: Line, move: int) -> Line:
    step = tables.moves[line.situation, move]
    points = step.points if tables.situations[line.situation].turn == role else -step.points
    return Line(wide(step.leads_to), line.own + max(points, 0), line.opponent + max(-points, 0))


@pegboard.kernel(inline="always")
def _line_of(node: Record) -> Line:
    return Line(wide(node.situation), wide(node.own), wide(node.opponent))


@pegboard.kernel(inline="always")
def _branch(tables: Record, role: int, index: int, move: int, tree: Record) -> None:
    """Add the node that `move` leads to, with its parent's guesses."""
    parent, node = tree.nodes[index], tree.nodes[tree.size]
    tree.size += 1
    node.situation, node.own, node.opponent = _advance(tables, role, _line_of(parent), move)
    ours = tables.situations[parent.situation].turn == role
    node.parent, node.hand = index, tables.hands[parent.hand].minus[move if ours else PASS]
    node.first, node.last, node.tickets = parent.first, parent.last, parent.tickets


@pegboard.kernel
def _choose(tables: Record, plan: Plan, index: int, tree: Record) -> None:
    """Our turn: try every card, or in an unlikely line only the usual one and any that wins."""
    node = tree.nodes[index]
    usual = best_move(tables, wide(node.situation), wide(node.hand), plan.stance)
    _branch(tables, plan.role, index, usual, tree)
    if node.tickets < DELIBERATE and tree.stakes.own_need - node.own > MOST_POINTS:
        return
    for rank in tables.hands[node.hand].distinct:
        if rank > tables.situations[node.situation].highest:
            break
        wins = node.own + tables.moves[node.situation, rank].points >= tree.stakes.own_need
        if rank != usual and (wins or node.tickets >= DELIBERATE):
            _branch(tables, plan.role, index, wide(rank), tree)


@pegboard.kernel(inline="always")
def _reply(tables: Record, plan: Plan, index: int, tree: Record) -> None:
    """The opponent's turn: a node for each move that gets a ticket."""
    node = tree.nodes[index]
    tree.moves_made = 0
    for place in range(node.first, node.last):
        guess = tree.guesses[place]
        _part_tickets(tables, tables.styles[plan.style, guess.lean], node.situation, guess, tree)
    while tree.moves_made:
        move = wide(LOWEST_BIT[tree.moves_made])
        tree.moves_made &= tree.moves_made - 1
        _branch(tables, plan.role, index, move, tree)
        child, place = tree.nodes[tree.size - 1], tree.guessed
        child.first, child.tickets = place, 0
        reply = np.uint64(0)
        while reply < tree.replied[move]:
            tree.guesses[place] = tree.replies[move, reply]
            child.tickets += tree.replies[move, reply].tickets
            place, reply = place + 1, reply + np.uint64(1)
        child.last = tree.guessed = place
        tree.replied[move] = 0


@pegboard.kernel(inline="always")
def _part_tickets(
    tables: Record, style: Record, situation: int, guess: Record, tree: Record
) -> None:
    total = list_odds(tables, situation, guess.hand, style, tree.odds)
    if total == 0:
        _file_reply(tables, guess, PASS, guess.tickets, tree)
        return
    # Stepping by the golden ratio spreads the rounding more evenly than chance would.
    tree.rounding += GOLDEN
    hand, share = tables.hands[guess.hand], guess.tickets / total
    given, due = 0, (tree.rounding + 0.5) / ROUNDINGS
    for place in range(hand.size):
        due += share * tree.odds[place]
        _file_reply(tables, guess, hand.distinct[place], int(due) - given, tree)
        given = int(due)


@pegboard.kernel(inline="always")
def _file_reply(tables: Record, guess: Record, move: int, tickets: int, tree: Record) -> None:
    reply = tree.replies[move, tree.replied[move]]
    reply.hand, reply.tickets = tables.hands[guess.hand].minus[move], tickets
    reply.show, reply.lean = guess.show, guess.lean
    tree.replied[move] += np.uint64(tickets > 0)
    tree.moves_made |= (tickets > 0) << move


@pegboard.kernel
def _play_out(tables: Record, role: int, node: Record, tree: Record) -> float:
    """The wins of a node in which the game is over, or nobody has a choice left."""
    wins, own_card = 0.0, tables.hands[node.hand].ranks[0]
    for place in range(node.first, node.last):
        guess, line = tree.guesses[place], _line_of(node)
        opposing_card = tables.hands[guess.hand].ranks[0]
        while line.situation != FINISH and not _is_decided(tree.stakes, line.own, line.opponent):
            situation = tables.situations[line.situation]
            card = own_card if situation.turn == role else opposing_card
            line = _advance(tables, role, line, card if card <= situation.highest else PASS)
        wins += guess.tickets * chance_after(tree.stakes, line.own, line.opponent, guess.show)
    return wins
