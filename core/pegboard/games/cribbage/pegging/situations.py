"""The play as an automaton over what both players can see, so that a move is one look-up."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pegboard.games.cribbage.cards import HIGHEST_VALUE, KEPT, MOST_COUNT
from pegboard.games.cribbage.pegging.terms import FINISH, MOVES, PASS, PONE, RANKS, Arrays
from pegboard.games.cribbage.scoring import peg_points

WHOLE_CARDS = 3
"""The first cards of a deal are remembered in full, for what they tell of the hands."""
KINDS = {"turn": "u1", "held": "u1", "highest": "u1", "leads_to": "u2", "points": "i1"}
VALUES = [min(rank, HIGHEST_VALUE) for rank in range(MOVES)]


class Situation(NamedTuple):
    """The public state of the play, less whatever can no longer score."""

    turn: int
    held: tuple[int, int]
    total: int = 0
    tail: tuple[int, ...] = ()
    other_said_go: bool = False


FINISHED = Situation(PONE, (0, 0))
OPENING = Situation(PONE, (KEPT, KEPT))


class Step(NamedTuple):
    """Where a move leads, and what it pegs for the mover; -1 is a go point for the other."""

    situation: Situation
    points: int


class Future(NamedTuple):
    """All that tells one situation from another."""

    turn: int
    held: tuple[int, int]
    highest: int
    leads_to: tuple[int, ...]
    points: tuple[int, ...]
    early_cards: tuple[int, ...]


def pegging_situations() -> Arrays:
    """Number the situations, the finish first and the opening last, and list their moves.

    Those with the same future share a number, which keeps the table within the processor's cache.
    """
    numbers: dict[Situation, int] = {}
    futures: dict[Future, int] = {}

    def number_of(situation: Situation) -> int:
        if situation not in numbers:
            steps = [_step(situation, move) for move in range(MOVES)]
            future = Future(
                situation.turn,
                situation.held,
                _highest(situation),
                tuple(FINISH if after == FINISHED else number_of(after) for after, _ in steps),
                tuple(points for _, points in steps),
                situation.tail if _is_early(situation.held) else (),
            )
            numbers[situation] = futures.setdefault(future, len(futures))
        return numbers[situation]

    number_of(FINISHED)
    number_of(OPENING)
    return {
        name: np.array([getattr(future, name) for future in futures], kind)
        for name, kind in KINDS.items()
    }


def _is_early(held: tuple[int, int]) -> bool:
    return 2 * KEPT - sum(held) <= WHOLE_CARDS


def _highest(situation: Situation) -> int:
    room = MOST_COUNT - situation.total
    return RANKS if room >= VALUES[RANKS] else room


def _step(situation: Situation, move: int) -> Step:
    highest = _highest(situation)
    if situation == FINISHED or move > highest or (move == PASS and highest == RANKS):
        return Step(FINISHED, 0)  # never taken
    return _say_go(situation) if move == PASS else _play(situation, move)


def _say_go(situation: Situation) -> Step:
    mover, other = situation.turn, 1 - situation.turn
    if situation.other_said_go:
        return Step(_restart(mover, situation.held), 1)
    if not situation.held[other]:
        return Step(_restart(other, situation.held), -1)
    return Step(situation._replace(turn=other, other_said_go=True), 0)


def _play(situation: Situation, rank: int) -> Step:
    mover, other = situation.turn, 1 - situation.turn
    pone, dealer = situation.held
    held = (pone - 1, dealer) if mover == PONE else (pone, dealer - 1)
    points = peg_points(_packed(situation.tail), situation.total, rank)
    total, tail = situation.total + VALUES[rank], (*situation.tail, rank)
    if total == MOST_COUNT:
        return Step(_restart(mover, held), points)
    if not _is_early(held):
        while tail and not _can_score(tail, MOST_COUNT - total, sum(held)):
            tail = tail[1:]
    if held[other] and not situation.other_said_go:
        return Step(Situation(other, held, total, tail), points)
    if held[mover]:
        return Step(Situation(mover, held, total, tail, True), points)
    return Step(_restart(mover, held), points + 1)


def _restart(last: int, held: tuple[int, int]) -> Situation:
    if not any(held):
        return FINISHED
    return Situation(1 - last if held[1 - last] else last, held)


@cache
def _packed(tail: tuple[int, ...]) -> int:
    return sum(rank * 16**age for age, rank in enumerate(reversed(tail)))


@cache
def _can_score(tail: tuple[int, ...], room: int, cards: int) -> bool:
    """Whether `cards` more cards worth at most `room` might make a pair or run of all `tail`."""
    if len(set(tail)) == 1:
        return VALUES[tail[0]] <= room or (len(tail) == 1 and cards > 1)
    if len(set(tail)) < len(tail):
        return False
    gaps = [rank for rank in range(min(tail), max(tail)) if rank not in tail]
    needed = gaps or [min(tail) - 1 or max(tail) + 1]
    return len(needed) <= cards and sum(VALUES[min(rank, RANKS)] for rank in needed) <= room
