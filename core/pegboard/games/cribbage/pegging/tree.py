"""The public tree: a node for each sequence of cards and goes that leaves three cards or more.

Where the mover has two cards or more, the node has a block of *slots* in that role's plans: a row
for each rank that may be played, and a column for each hand that playing it may leave.
"""

from typing import NamedTuple

import numpy as np

from pegboard.games.cribbage.pegging.hands import HANDS_OF, MINUS, PLUS
from pegboard.games.cribbage.pegging.terms import (
    LAST_CARDS,
    MOVES,
    OPENING,
    PASS,
    RANKS,
    ROLES,
    SUITS,
    Array,
    Arrays,
    Plan,
)

FULL_DECK = (SUITS,) * RANKS
ROOT, NO_NODE = 0, -1
TRACE = np.float32(1e-25)
"""Added to every weight of a plan, so that a hand with none plays each of its ranks alike."""
NODES_AT_ONCE = 10_000

NODE = np.dtype(
    [
        ("parent", np.int32),
        ("first_child", np.int32),
        ("first_slot", np.int32),
        ("situation", np.uint16),
        ("moves", np.uint16),  # a bit for each that is possible
        ("children", np.uint16),  # a bit for each of those that leads to a node
        ("last_move", np.uint8),
        ("turn", np.uint8),
        ("held", np.uint8),  # by the mover
        ("lowest", np.uint8),  # the ranks that the mover may hold and play
        ("highest", np.uint8),
    ],
    align=True,
)


class Tree(NamedTuple):
    """The nodes, parents first, with the deck and the automaton that they follow from."""

    nodes: Array
    deck: Array
    """How many cards there are of each rank, from index 1."""
    slots: Array
    """The length of each role's plans."""
    held: Array
    leads_to: Array
    points: Array


def grow(situations: Arrays, deck: tuple[int, ...] = FULL_DECK) -> Tree:
    """The tree of a deck with so many cards of each rank."""
    turn, held, leads_to = situations["turn"], situations["held"], situations["leads_to"]
    goes_on = (held.sum(axis=1) > LAST_CARDS)[leads_to]
    every_move, bits = np.arange(MOVES, dtype=np.uint8), 1 << np.arange(MOVES, dtype=np.uint16)
    level = np.zeros(1, NODE)
    level["parent"], level["situation"] = NO_NODE, range(len(turn))[OPENING]
    stock, lowest = np.array([(1, *deck)], np.int8), np.ones((1, len(ROLES)), np.uint8)
    levels, size = [], 0
    while len(level):
        at, each = level["situation"], np.arange(len(level))
        mover, highest = turn[at], situations["highest"][at]
        level["turn"], level["held"] = mover, held[at, mover]
        level["lowest"], level["highest"] = lowest[each, mover], highest
        possible = (level["lowest"][:, None] <= every_move) & (every_move <= highest[:, None])
        possible &= stock > 0
        possible[:, PASS] = highest < RANKS
        branches = possible & goes_on[at]
        level["moves"], level["children"] = possible @ bits, branches @ bits
        counts = np.bitwise_count(level["children"]).astype(np.int64)
        level["first_child"] = size + len(level) + counts.cumsum() - counts
        levels.append(level)

        parents, moves = np.nonzero(branches)
        level, stock, lowest = np.zeros(len(parents), NODE), stock[parents], lowest[parents]
        level["parent"], level["last_move"] = size + parents, moves
        level["situation"] = leads_to[at[parents], moves]
        stock[np.arange(len(parents)), moves] -= 1
        goes = np.flatnonzero(moves == PASS)
        stuck = goes, mover[parents[goes]]
        lowest[stuck] = np.maximum(lowest[stuck], highest[parents[goes]] + 1)
        size += len(at)
    nodes = np.concatenate(levels, dtype=NODE)
    slots = _place_slots(nodes)
    return Tree(nodes, np.array((1, *deck)), slots, held, leads_to, situations["points"])


def _place_slots(nodes: Array) -> Array:
    rows = np.maximum(nodes["highest"].astype(np.int64) - nodes["lowest"] + 1, 0)
    sizes, totals = rows * HANDS_OF[nodes["held"] - 1] * (nodes["held"] > 1), []
    for role in ROLES:
        own = nodes["turn"] == role
        nodes["first_slot"][own] = sizes[own].cumsum() - sizes[own]
        totals.append(sizes[own].sum())
    return np.array(totals)


def blank_plan(tree: Tree, role: int) -> Plan:
    """A plan with no weights, by which all of a hand's playable ranks are as likely."""
    return np.zeros(tree.slots[role], np.float32)


def odds_by_slot(tree: Tree, role: int, plan: Plan) -> Plan:
    """A plan's weights, scaled so that each hand's at each node add up to 1."""
    odds, nodes = blank_plan(tree, role), tree.nodes
    own = (nodes["turn"] == role) & (nodes["held"] > 1) & (nodes["lowest"] <= nodes["highest"])
    shapes = nodes[["held", "lowest", "highest"]]
    for shape in np.unique(shapes[own]):
        held, lowest, highest = shape.tolist()
        hands = PLUS[held - 1, lowest : highest + 1, : HANDS_OF[held - 1]].ravel()
        same_hand = (hands[:, None] == hands).astype(np.float32)
        firsts = nodes["first_slot"][own & (shapes == shape)]
        for some in np.array_split(firsts, len(firsts) // NODES_AT_ONCE + 1):
            slots = some[:, None] + np.arange(len(hands))
            weights = plan[slots] + TRACE
            odds[slots] = weights / (weights @ same_hand)
    return odds


def child_of(tree: Tree, nodes: Array, moves: Array) -> Array:
    """Where each move leads from each node; NO_NODE if it leads to an ending."""
    children = tree.nodes["children"][nodes].astype(np.int64)
    child = tree.nodes["first_child"][nodes] + np.bitwise_count(children & (1 << moves) - 1)
    return np.where((nodes != NO_NODE) & (children >> moves & 1 > 0), child, NO_NODE)


def slots_at(tree: Tree, nodes: Array, hands: Array) -> Array:
    """For each node and mover's hand of two cards or more, each rank's slot; -1 if unplayable."""
    at, ranks = tree.nodes[nodes][:, None], np.arange(MOVES)
    left = MINUS[at["held"][:, 0], hands]
    slots = at["first_slot"] + (ranks - at["lowest"]) * HANDS_OF[at["held"] - 1] + left
    return np.where((left >= 0) & (at["lowest"] <= ranks) & (ranks <= at["highest"]), slots, -1)


def moves_to(tree: Tree, node: int) -> list[int]:
    """The moves that lead from the root to a node."""
    moves: list[int] = []
    while node != ROOT:
        moves.insert(0, int(tree.nodes["last_move"][node]))
        node = tree.nodes["parent"][node]
    return moves
