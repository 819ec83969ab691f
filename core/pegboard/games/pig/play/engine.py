"""The one place where Pig is played: kernels that advance games until a player must be asked."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.chance import below, derive, uniform
from pegboard.gamekit import DRAW
from pegboard.games.pig.play.dice import BUSTS, TOTALS, WIPES
from pegboard.games.pig.play.history import HELD, LEFT
from pegboard.games.pig.tabulate.table import (
    ASK,
    HOLD,
    NO_GOAL,
    ROLL,
    KernelRules,
    MoveTable,
    at_total,
    row_of,
)
from pegboard.games.pig.views import (
    LANE,
    LOGGED,
    OPPONENT_SCORE,
    ROW_LENGTH,
    SCORE,
    TURN,
    TURN_TOTAL,
)

KEYS_PER_TURN = 2**32
ALL_BITS = np.uint64(2**64 - 1)
TOP_BIT = 63
TWO = 2
"""The engine is compiled for each number of seats, so a test for this one costs nothing."""


@functools.cache
def game_record(seats: int) -> np.dtype[Any]:
    """The state of one game."""
    fields = [
        ("luck", np.uint64),
        ("seat_keys", np.uint64, seats),
        ("scores", np.int64, seats),
        ("turn", np.int64),  # counts from 0, round and round the table
        ("total", np.int64),
        ("drawn", np.int64),  # the handfuls of dice used up this turn
        ("base", np.int64),  # the turn total that they came to
        ("logged", np.int32),
        ("winner", np.int8),
        ("out", np.uint8),  # a bit for each seat that has forfeited
    ]
    return np.dtype(fields, align=True)


class Position(NamedTuple):
    """A game as the seat to move has it. `opponent` is the highest other score."""

    turn: int
    score: int
    opponent: int
    total: int
    drawn: int
    base: int


@kernel(inline="always")
def _turn_key(key: np.uint64, turn: int, index: int) -> np.uint64:
    """Each turn has its own run of keys, so luck stays aligned after players differ."""
    return derive(key, turn * KEYS_PER_TURN + index)


@kernel(inline="always")
def _handful_number(game: Any, dice: Any, turn: int, drawn: int) -> int:
    return below(_turn_key(game.luck, turn, drawn), np.uint32(len(dice)))  # type: ignore[arg-type]


@kernel(inline="always")
def _from_bit(bit: int) -> np.uint64:
    """The set of all totals from `bit` up."""
    return ALL_BITS << np.uint64(min(bit, TOP_BIT))


@kernel(inline="always")
def _lowest(totals: np.uint64) -> int:
    return int(np.int64(trailing_zeros(totals)))


@kernel(inline="always")
def _highest(totals: np.uint64) -> int:
    return TOP_BIT - int(np.int64(leading_zeros(totals)))


@kernel(_nrt=False)
def _record(game: Any, log: NDArray[np.uint8], entry: int) -> None:
    """Add to the log if there is room. The count goes on, so that the caller can tell."""
    if game.logged < len(log):
        log[game.logged] = entry
    game.logged += 1


@kernel(_nrt=False)
def _record_rolls(
    game: Any, log: NDArray[np.uint8], throws: int, number: int, handful: np.uint64, made: np.uint64
) -> None:
    """Log those rolls of a handful whose totals are in the set `made`, and its bust if that is."""
    digits, base, totals = np.uint32(number), np.uint32(throws), handful & TOTALS
    while made:
        # The bust, if there is one, comes after the last total.
        this = totals & (np.uint64(0) - totals) if totals else BUSTS
        if made & this:
            _record(game, log, int(digits % base + 1))
        digits, totals, made = np.uint32(digits // base), totals & ~this, made & ~this


@kernel(inline="always")
def _roll(
    rules: KernelRules, dice: Any, game: Any, table: MoveTable, at: Position, log: Any
) -> tuple[Position, float]:
    """Roll, and go on through one handful for as long as the player would simply roll again.

    Returns the position and the player's move there. Reaching the goal is a HOLD, and a bust is
    a HOLD with nothing to bank.
    """
    turn, score, opponent, total, drawn, base = at
    needed = rules.goal - score
    row = row_of(table, turn, score, opponent)
    number = _handful_number(game, dice, turn, drawn)
    handful = dice[np.uint64(number)]
    ahead = handful & TOTALS & _from_bit(total - base + 1)
    stops = ahead & (at_total(table.stops, row, base) | _from_bit(needed - base))
    if len(log):
        up_to_first_stop = stops ^ (stops - np.uint64(1))
        made = ahead & up_to_first_stop if stops else ahead | (handful & BUSTS)
        _record_rolls(game, log, rules.throws, number, handful, made)
    if not stops | (handful & BUSTS):
        total = base + _highest(handful)
        return Position(turn, score, opponent, total, drawn + 1, total), ROLL
    # Arithmetic, not branches: the processor cannot guess the dice.
    safe = stops != 0
    total = (base + _lowest(stops)) * safe
    move = at_total(table.moves, row, total) * (safe & (total < needed))
    if handful >= WIPES:
        score *= safe
    return Position(turn, score, opponent, total, drawn, base), move


@kernel(inline="always")
def _coin(game: Any, seat: int, at: Position) -> float:
    """The random number that settles a chance of rolling. It is the seat's own, not luck."""
    return uniform(_turn_key(game.seat_keys[seat], at.turn, at.total))


@kernel(inline="always")
def _is_out(game: Any, seat: int) -> bool:
    return bool(game.out >> seat & 1)


@kernel(inline="always")
def _shown_score(game: Any, seat: int) -> int:
    """A seat's score as the others see it. One that has forfeited is no threat."""
    return 0 if _is_out(game, seat) else int(game.scores[seat])


@kernel(inline="always")
def _best_other(game: Any, seat: int) -> int:
    best = 0
    for other in range(len(game.scores)):
        best = max(best, 0 if other == seat else _shown_score(game, other))
    return best


@kernel(inline="always")
def _winner(rules: KernelRules, game: Any) -> int:
    """The winning seat of a game that is over, or DRAW."""
    winner = DRAW
    for seat in range(len(game.scores)):
        least = _best_other(game, seat) + 1 if rules.goal == NO_GOAL else rules.goal
        winner += (seat - DRAW) * (_shown_score(game, seat) >= least)
    return winner


@kernel(inline="always")
def _play(rules: KernelRules, dice: Any, game: Any, tables: Any, move: float, log: Any) -> float:
    """Make `move` and play on. Returns the table's code where it waits, or HOLD at the end."""
    seats = len(tables)
    seat = game.turn % seats
    opponent = _best_other(game, seat)
    at = Position(game.turn, game.scores[seat], opponent, game.total, game.drawn, game.base)
    while move >= HOLD:
        if move == HOLD:
            if len(log) and (at.total or _is_out(game, seat)):
                _record(game, log, HELD if at.total else LEFT)
            banked = game.scores[np.uint64(seat)] = at.score + at.total
            seat = seat + 1 if seat + 1 < seats else 0
            if seats == TWO:  # the scores need not then be fetched
                at = Position(at.turn + 1, at.opponent, banked, 0, 0, 0)
            else:
                score = game.scores[np.uint64(seat)]
                at = Position(at.turn + 1, score, _best_other(game, seat), 0, 0, 0)
            if banked >= rules.goal or at.turn == rules.turns:
                break
            if seats > TWO and _is_out(game, seat):
                continue
            # The first roll of a turn is compulsory. Spelt out, as tables[seat] makes a copy.
            if seat == 0:
                at, move = _roll(rules, dice, game, tables[0], at, log)
            else:
                at, move = _roll(rules, dice, game, tables[1 if seats == TWO else seat], at, log)
        elif move == ROLL or _coin(game, seat, at) < move:
            at, move = _roll(rules, dice, game, tables[seat], at, log)
        else:
            move = HOLD
    game.turn, game.total, game.drawn, game.base = at.turn, at.total, at.drawn, at.base
    return move


@kernel(inline="always")
def _describe(question: NDArray[np.int64], lane: int, game: Any, seat: int) -> None:
    question[LANE], question[TURN], question[SCORE] = lane, game.turn, game.scores[seat]
    question[OPPONENT_SCORE] = _best_other(game, seat)
    question[TURN_TOTAL], question[LOGGED] = game.total, game.logged
    for step in range(len(question) - ROW_LENGTH):
        question[ROW_LENGTH + step] = _shown_score(game, (seat + 1 + step) % len(game.scores))


@kernel(_nrt=False)  # counting references to the tables would cost more than the game
def advance(
    rules: KernelRules,
    dice: NDArray[np.uint64],
    tables: tuple[MoveTable, ...],
    games: NDArray[Any],
    log: NDArray[np.uint8],
    moves: NDArray[np.float64],
    questions: NDArray[np.int64],
    waiting: NDArray[np.int64],
) -> int:
    """Make each lane's move, and play on until its game ends or waits for an answer.

    A game begins with ROLL, and a move that is made becomes a code below HOLD. `waiting` gets
    how many `questions` were written for each seat. Returns the room that the log needed.
    """
    seats, logged = len(tables), 0
    for seat in range(seats):
        waiting[seat] = 0
    for lane in range(len(games)):
        game, move = games[lane], moves[lane]
        if move < HOLD:
            continue
        code = _play(rules, dice, game, tables, move, log[lane])
        moves[lane] = min(code, ASK)
        if code < HOLD:
            seat = game.turn % seats
            _describe(questions[seat, waiting[seat]], lane, game, seat)
            waiting[seat] += 1
        else:
            game.winner = _winner(rules, game)
        logged = max(logged, game.logged)
    return logged
