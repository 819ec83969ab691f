"""The one place where Hog is played: all lanes in lockstep, asking where a table does not say."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.chance import below, derive
from pegboard.gamekit import DRAW, Event, Heat, Outcome
from pegboard.games.hog.rules import BUST, MOST_TURNS, SIDES, Rules
from pegboard.games.hog.table import ASK
from pegboard.games.hog.views import Throws

HANDFUL = 6
"""So many dice are drawn at once, as the digits of one number. Fewer are the first of those."""
HANDFULS = SIDES**HANDFUL
KEYS_PER_TURN = 2**32
LOOK_UP, OVER = 0, np.iinfo(np.int16).min
"""In place of a move: the table is yet to be read, or the game has ended."""


class Games(NamedTuple):
    """The lanes of a heat."""

    luck: NDArray[np.uint64]
    scores: NDArray[np.int64]
    out: NDArray[np.bool_]
    """By lane and seat, whether it has forfeited."""
    turns: NDArray[np.int64]
    """The turns taken, round and round the table."""
    moves: NDArray[np.int16]
    thrown: NDArray[np.int16]
    """For a replay, the number of dice in each turn; otherwise empty."""


@functools.cache
def _points() -> NDArray[np.uint8]:
    """By handful and by how many of its dice are thrown, their sum, or 0 for a bust."""
    faces = np.arange(HANDFULS)[:, None] // SIDES ** np.arange(HANDFUL) % SIDES + 1
    sums = faces.cumsum(axis=1) * (faces != BUST).cumprod(axis=1)
    return np.pad(sums, ((0, 0), (1, 0))).astype(np.uint8)


@kernel(inline="always")
def _handful(luck: np.uint64, turn: int, first_die: int) -> int:
    return below(derive(luck, turn * KEYS_PER_TURN + first_die), HANDFULS)


@kernel(inline="always")
def _throw(points: Any, luck: np.uint64, turn: int, dice: Any) -> int:
    """What a throw scores."""
    total, is_safe = 0, True
    for first in range(0, dice, HANDFUL):
        part = points[np.uint64(_handful(luck, turn, first)), np.uint64(min(dice - first, HANDFUL))]
        total, is_safe = total + part, is_safe & (part != 0)
    return total * is_safe


@kernel(inline="always")
def _look_up(tables: NDArray[np.int16], seat: int, scores: Any, out: Any) -> int:
    best = 0
    for other in range(len(scores)):
        best = max(best, scores[other] * ((other != seat) & (not out[other])))
    own, theirs = min(scores[seat], tables.shape[1] - 1), min(best, tables.shape[2] - 1)
    return int(tables[seat, np.uint64(own), np.uint64(theirs)])


@kernel(_nrt=False)
def _advance(goal: int, points: NDArray[np.uint8], tables: NDArray[np.int16], games: Games) -> None:
    """Make each lane's move, and play on until its game is OVER or its table has a code."""
    for lane in range(len(games.luck)):
        scores, out = games.scores[lane], games.out[lane]
        turn, move = games.turns[lane], np.int64(games.moves[lane])
        seat = turn % len(scores)
        while move >= LOOK_UP:
            if not out[seat]:
                move = move or np.int64(_look_up(tables, seat, scores, out))
                if move < LOOK_UP:
                    break
                scores[seat] += _throw(points, games.luck[lane], turn, move)
                if len(games.thrown):
                    games.thrown[turn] = move
            turn += 1
            move = np.int64(OVER if scores[seat] >= goal or turn == MOST_TURNS else LOOK_UP)
            seat = seat + 1 if seat + 1 < len(scores) else 0
        games.turns[lane], games.moves[lane] = turn, move


def play_heat(rules: Rules, heat: Heat) -> Outcome:
    """Play every lane of `heat` to its end."""
    lanes, shape = np.arange(heat.lanes), (heat.lanes, heat.seats)
    games = Games(
        heat.luck,
        np.zeros(shape, np.int64),
        np.zeros(shape, np.bool_),
        np.zeros(heat.lanes, np.int64),
        np.full(heat.lanes, LOOK_UP, np.int16),
        np.zeros(MOST_TURNS * (heat.events is not None), np.int16),
    )
    own = ([[ASK]] if one.table is None else one.table for one in heat.prepared)
    tables = np.array(np.broadcast_arrays(*own), np.int16, order="C")

    def questions(method: str, seat: int, lanes: NDArray[np.int64]) -> Throws:
        shown = games.scores[lanes] * (~games.out[lanes] | (method == "game_over"))
        return Throws(method, lanes, np.roll(shown, -seat, axis=1), rules)

    while (games.moves != OVER).any():
        _advance(rules.goal, _points(), tables, games)
        if heat.events is not None:
            heat.events.extend(_news(games, heat.events))
        waiting = np.flatnonzero(games.moves != OVER)
        for seat in range(heat.seats):
            if len(asked := waiting[games.turns[waiting] % heat.seats == seat]):
                _ask(heat, seat, questions("dice", seat, asked), games)
    won = games.scores.max(axis=1) >= rules.goal
    winners = heat.finish(
        np.where(won, games.scores.argmax(axis=1), DRAW),
        lambda seat: questions("game_over", seat, lanes),
        scores=games.scores * won[:, None],
    )
    return Outcome(games.scores, games.turns, winners)


def _ask(heat: Heat, seat: int, throws: Throws, games: Games) -> None:
    """Fill in a seat's moves. Where it forfeits, the others play on."""
    lanes = np.asarray(throws.lanes)
    games.moves[lanes] = heat.ask_unless_failed(seat, throws, games.moves[lanes])
    out = lanes[games.moves[lanes] == Throws.no_move]
    games.out[out, seat] = True
    games.moves[out] = np.where(games.out[out].sum(axis=1) < heat.seats - 1, LOOK_UP, OVER)


def _news(games: Games, told: list[Event]) -> Iterator[Event]:
    """The turns of the first lane since those `told`, an event each."""
    scores = list(told[-1].scores) if told else [0] * games.scores.shape[1]
    for turn in range(told[-1].round if told else 0, games.turns[0]):
        if dice := int(games.thrown[turn]):
            numbers = (_handful(games.luck[0], turn, first) for first in range(0, dice, HANDFUL))
            faces = [one // SIDES**at % SIDES + 1 for one in numbers for at in range(HANDFUL)][
                :dice
            ]
            seat, points = turn % len(scores), sum(faces) * (BUST not in faces)
            scores[seat] += points
            kind, detail = "throw" if points else "bust", " ".join(map(str, faces))
            yield Event.of(turn + 1, seat + 1, kind, detail, points, scores)
