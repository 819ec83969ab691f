"""One pass over the public tree, for all of one role's hands at once.

Going down, it carries how much of each opposing hand comes this way. Coming back, it carries what
each of our hands makes. Two keeps can be drawn in as many ways as their eight cards can be taken
from the deck one by one, so card removal is a factor at each card played.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pegboard import kernel
from pegboard.games.cribbage.cards import KEPT
from pegboard.games.cribbage.pegging.hands import (
    FIRST_FROM,
    HANDS,
    HANDS_OF,
    KEEPS,
    MOST_LEFT,
    PLUS,
)
from pegboard.games.cribbage.pegging.terms import (
    LAST_CARDS,
    MOVES,
    PASS,
    RANKS,
    Array,
    Plan,
    Record,
)
from pegboard.games.cribbage.pegging.tree import ROOT, TRACE, Tree

DEEPEST = 3 * KEPT
"""More than the cards and goes on the way to any ending."""
NEVER = np.float32(1e-7)
"""Odds below this count as none, which lets most of the tree be skipped."""
ZERO, LEAST = np.float32(0), np.float32(-1e20)
TWO_CARDS = np.array(HANDS[LAST_CARDS], np.uint8)

FRAME = np.dtype(
    [
        ("reach", np.float32, (KEEPS,)),  # by the opponent's hand
        ("value", np.float32, (KEEPS,)),  # by ours
        ("total", np.float32, (KEEPS,)),  # by the mover's
        ("odds", np.float32, (MOVES, MOST_LEFT)),  # by the rank played and the hand left
        ("after", np.float32, (MOVES, MOST_LEFT)),
        ("stock", np.float32, (MOVES,)),  # the cards of each rank not yet played
        ("ways", np.float32),  # to draw those that were
        ("pegged", np.float32),  # our payoff so far
        ("node", np.int64),
        ("situation", np.int64),
        ("own", np.int64),  # cards held
        ("opposing", np.int64),
        ("move", np.int64),  # the one in hand
        ("next_child", np.int64),
    ],
    align=True,
)


class Aim(IntEnum):
    """What a pass does with our own plan."""

    FOLLOW = 0
    """Play by it."""
    LEARN = 1
    """Play by it, as regrets, and add this pass's."""
    RESPOND = 2
    """Play the best response, and overwrite it with how far each card falls short of the best."""


class Task(NamedTuple):
    """All that a pass reads and writes besides the tree."""

    role: int
    aim: int
    own: Plan
    opposing: Plan
    endings: Array
    worth: Array
    """What a point of each role's is to us."""
    average: Plan
    """Unless it is empty, how much of each opposing hand plays each slot is added to this."""
    weight: np.float32
    """What that is multiplied by."""
    discount: np.float32
    """In learning, what is left of our regrets so far."""


def sweep(tree: Tree, task: Task, opposing_keeps: Array) -> Array:
    """For each of our keeps, its payoff summed over the ways to draw it and each opposing keep."""
    frames = np.zeros(DEEPEST, FRAME)
    frames["reach"][0], frames["stock"][0] = opposing_keeps, tree.deck
    frames["node"][0], frames["situation"][0] = ROOT, tree.nodes["situation"][ROOT]
    frames["ways"][0] = 1
    frames["own"][0] = frames["opposing"][0] = KEPT
    _sweep(tree, task, frames)
    return np.array(frames["value"][0], np.float64)


_step = kernel(_nrt=False, fastmath=True, error_model="numpy", forceinline=True)


@kernel(_nrt=False, fastmath=True, error_model="numpy")
def _sweep(tree: Tree, task: Task, frames: Array) -> None:
    depth = 0
    _enter(tree.nodes[ROOT], task, frames[0])
    while depth >= 0:
        frame, below = frames[depth], frames[depth + 1]
        node = tree.nodes[frame.node]
        frame.move += 1
        if node.moves >> frame.move == 0:
            _leave(node, task, frame)
            depth -= 1
            if depth >= 0:
                _take_up(tree.nodes[node.parent], task, frames[depth], frame)
        elif node.moves >> frame.move & 1:
            below.node = frame.next_child
            frame.next_child += node.children >> frame.move & 1
            if not _hand_down(node, task, frame, below):
                continue
            _make_move(tree, task, frame, below)
            if node.children >> frame.move & 1:
                _enter(tree.nodes[below.node], task, below)
                depth += 1
            else:
                _settle(task, below)
                _take_up(node, task, frame, below)


@_step
def _row(node: Record, rank: int) -> np.uint64:
    return np.uint64(node.first_slot + (rank - node.lowest) * HANDS_OF[node.held - 1])


@_step
def _enter(node: Record, task: Task, frame: Record) -> None:
    """Start a node, with the mover's odds of each card."""
    frame.move, frame.next_child = -1, node.first_child
    for hand in range(HANDS_OF[frame.own]):
        frame.value[hand] = 0
    ours, size = node.turn == task.role, node.held - 1
    for rank in range(node.lowest, node.highest + 1):
        for left in range(HANDS_OF[size]):
            frame.odds[rank, left], frame.after[rank, left] = 1, 0
    if size == 0:
        return
    plan = task.own if ours else task.opposing
    for hand in range(HANDS_OF[node.held]):
        frame.total[hand] = 0
    for rank in range(node.lowest, node.highest + 1):
        row = _row(node, rank)
        for left in range(HANDS_OF[size]):
            frame.total[PLUS[size, rank, left]] += plan[row + np.uint64(left)] + TRACE
    for rank in range(node.lowest, node.highest + 1):
        row = _row(node, rank)
        for left in range(HANDS_OF[size]):
            odds = (plan[row + np.uint64(left)] + TRACE) / frame.total[PLUS[size, rank, left]]
            frame.odds[rank, left] = odds if odds > NEVER else ZERO


@_step
def _hand_down(node: Record, task: Task, frame: Record, below: Record) -> bool:
    """Find how much of each opposing hand follows the move in hand. False if none does."""
    move, total = frame.move, ZERO
    ways = frame.stock[move]
    below.ways = ways * frame.ways
    if node.turn == task.role:
        for hand in range(HANDS_OF[frame.opposing]):
            below.reach[hand] = ways * frame.reach[hand]
        return True
    if move == PASS:
        stuck = FIRST_FROM[node.held, node.highest + 1]
        for hand in range(HANDS_OF[node.held]):
            below.reach[hand] = frame.reach[hand] if hand >= stuck else ZERO
            total += below.reach[hand]
        return bool(total > 0)
    size = node.held - 1
    for left in range(HANDS_OF[size]):
        below.reach[left] = ways * frame.reach[PLUS[size, move, left]] * frame.odds[move, left]
        total += below.reach[left]
    if total > 0 and size > 0 and len(task.average):
        row = _row(node, move)
        for left in range(HANDS_OF[size]):
            task.average[row + np.uint64(left)] += task.weight / below.ways * below.reach[left]
    return bool(total > 0)


@_step
def _make_move(tree: Tree, task: Task, frame: Record, below: Record) -> None:
    situation, move = np.uint64(frame.situation), np.uint64(frame.move)
    points, mover = tree.points[situation, move], tree.nodes[frame.node].turn
    below.pegged = frame.pegged + abs(points) * task.worth[mover ^ (points < 0)]
    below.situation = after = tree.leads_to[situation, move]
    below.own, below.opposing = tree.held[after, task.role], tree.held[after, 1 - task.role]
    for rank in range(MOVES):
        below.stock[rank] = frame.stock[rank]
    below.stock[move] -= frame.move != PASS


@_step
def _settle(task: Task, frame: Record) -> None:
    """Value an ending."""
    payoffs, stock = task.endings[frame.situation], frame.stock
    if frame.own == 1:
        for own in range(RANKS):
            frame.value[own] = -frame.reach[own] * (frame.pegged + np.float32(payoffs[own, own]))
        for other in range(RANKS):
            weight = frame.reach[other] * stock[other + 1]
            if weight > 0:
                for own in range(RANKS):
                    frame.value[own] += weight * (frame.pegged + np.float32(payoffs[other, own]))
        for own in range(RANKS):
            frame.value[own] *= stock[own + 1]
        return
    total = ZERO
    for hand in range(len(TWO_CARDS)):
        low, high = TWO_CARDS[hand, 0], TWO_CARDS[hand, 1]
        ways = stock[low] * (stock[high] - np.float32(low == high))
        payoff = ways * (frame.pegged + np.float32(payoffs[low - 1, high - 1]))
        frame.value[hand] = payoff * frame.reach[0]
        total += payoff * frame.reach[hand]
    if frame.own == 0:
        frame.value[0] = total


@_step
def _take_up(node: Record, task: Task, frame: Record, below: Record) -> None:
    """Note what the move in hand was worth."""
    if node.turn != task.role:
        for hand in range(HANDS_OF[frame.own]):
            frame.value[hand] += below.value[hand]
    elif frame.move == PASS:
        for hand in range(FIRST_FROM[node.held, node.highest + 1], HANDS_OF[node.held]):
            frame.value[hand] = below.value[hand]
    else:
        for left in range(HANDS_OF[node.held - 1]):
            frame.after[frame.move, left] = below.value[left]


@_step
def _leave(node: Record, task: Task, frame: Record) -> None:
    """At our turn, value each hand by its cards, and revise the plan."""
    if node.turn != task.role:
        return
    size, responds = node.held - 1, task.aim == Aim.RESPOND
    if responds:
        for hand in range(FIRST_FROM[node.held, node.highest + 1]):
            frame.value[hand] = LEAST
    for rank in range(node.lowest, node.highest + 1):
        for left in range(HANDS_OF[size]):
            hand, after = PLUS[size, rank, left], frame.after[rank, left]
            mean = frame.value[hand] + frame.odds[rank, left] * after
            frame.value[hand] = max(frame.value[hand], after) if responds else mean
    if size == 0 or task.aim == Aim.FOLLOW:
        return
    for rank in range(node.lowest, node.highest + 1):
        row = _row(node, rank)
        for left in range(HANDS_OF[size]):
            slot = row + np.uint64(left)
            regret = frame.after[rank, left] - frame.value[PLUS[size, rank, left]]
            learned = max(task.discount * task.own[slot] + regret, ZERO)
            task.own[slot] = -regret if responds else learned
