"""The one place where Pig is played: kernels that advance games until a player must be asked."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.chance import below, derive, uniform
from pegboard.gamekit import DRAW
from pegboard.games.pig.play.dice import BUSTS
from pegboard.games.pig.play.history import HELD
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
from pegboard.games.pig.views import LANE, LOGGED, OPPONENT_SCORE, SCORE, TURN, TURN_TOTAL

GAME = np.dtype(
    [
        ("luck", np.uint64),
        ("seat_keys", np.uint64, 2),
        ("scores", np.int64, 2),
        ("turn", np.int64),  # counts from 0, so the seat to move is its parity
        ("total", np.int64),
        ("drawn", np.int64),  # the handfuls of dice used up this turn
        ("base", np.int64),  # the turn total that they came to
        ("logged", np.int32),
        ("winner", np.int8),
    ],
    align=True,
)
KEYS_PER_TURN = 2**32
ALL_BITS = np.uint64(2**64 - 1)
TOP_BIT = 63


class Position(NamedTuple):
    """A game as the seat to move has it. The fields are those of GAME."""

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
def _record_rolls(game: Any, log: NDArray[np.uint8], totals: np.uint64, total: int) -> None:
    """Log the faces that lead from `total` through the set `totals`."""
    while totals:
        following = _lowest(totals)
        _record(game, log, following - total)
        total = following
        totals &= _from_bit(total + 1)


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
    handful = dice[np.uint64(below(_turn_key(game.luck, turn, drawn), len(dice)))]
    ahead = handful & _from_bit(total - base + 1)
    stops = ahead & (at_total(table.stops, row, base) | _from_bit(needed - base))
    if len(log):
        up_to_first_stop = stops ^ (stops - np.uint64(1))
        _record_rolls(game, log, ahead & up_to_first_stop, total - base)
        if not stops and handful & BUSTS:
            _record(game, log, rules.bust)
    if not stops | (handful & BUSTS):
        total = base + _highest(handful)
        return Position(turn, score, opponent, total, drawn + 1, total), ROLL
    # Arithmetic, not branches: the processor cannot guess the dice.
    safe = stops != 0
    total = (base + _lowest(stops)) * safe
    move = at_total(table.moves, row, total) * (safe & (total < needed))
    return Position(turn, score, opponent, total, drawn, base), move


@kernel(inline="always")
def _coin(game: Any, at: Position) -> float:
    """The random number that settles a chance of rolling. It is the seat's own, not luck."""
    return uniform(_turn_key(game.seat_keys[at.turn & 1], at.turn, at.total))


@kernel(inline="always")
def _winner(rules: KernelRules, game: Any) -> int:
    """The winning seat of a game that is over, or DRAW."""
    first, second = game.scores[0], game.scores[1]
    decided = first != second if rules.goal == NO_GOAL else max(first, second) >= rules.goal
    return int(second > first) if decided else DRAW


@kernel(inline="always")
def _play(rules: KernelRules, dice: Any, game: Any, tables: Any, move: float, log: Any) -> float:
    """Make `move` and play on. Returns the table's code where it waits, or HOLD at the end."""
    seat = game.turn & 1
    at = Position(
        game.turn, game.scores[seat], game.scores[1 - seat], game.total, game.drawn, game.base
    )
    while move >= HOLD:
        if move == HOLD:
            if len(log) and at.total:
                _record(game, log, HELD)
            at = Position(at.turn + 1, at.opponent, at.score + at.total, 0, 0, 0)
            if at.opponent >= rules.goal or at.turn == rules.turns:
                break
            # The first roll of a turn is compulsory. Spelt out, as tables[seat] makes a copy.
            if at.turn & 1:
                at, move = _roll(rules, dice, game, tables[1], at, log)
            else:
                at, move = _roll(rules, dice, game, tables[0], at, log)
        elif move == ROLL or _coin(game, at) < move:
            at, move = _roll(rules, dice, game, tables[at.turn & 1], at, log)
        else:
            move = HOLD
    seat = at.turn & 1
    game.scores[seat], game.scores[1 - seat] = at.score, at.opponent
    game.turn, game.total, game.drawn, game.base = at.turn, at.total, at.drawn, at.base
    game.winner = _winner(rules, game)
    return move


@kernel(_nrt=False)  # counting references to the tables would cost more than the game
def advance(
    rules: KernelRules,
    dice: NDArray[np.uint64],
    tables: tuple[MoveTable, MoveTable],
    games: NDArray[Any],
    log: NDArray[np.uint8],
    moves: NDArray[np.float64],
    questions: NDArray[np.int64],
) -> tuple[int, int, int]:
    """Make each lane's move, and play on until its game ends or waits for an answer.

    A game begins with ROLL, and a move that is made becomes a code below HOLD. Returns how
    many `questions` it wrote for each seat, and the room that the log needed.
    """
    for_first = for_second = logged = 0
    for lane in range(len(games)):
        game, move = games[lane], moves[lane]
        if move < HOLD:
            continue
        code = _play(rules, dice, game, tables, move, log[lane])
        moves[lane] = min(code, ASK)
        if code < HOLD:
            seat = game.turn & 1
            question = questions[seat, for_second if seat else for_first]
            question[LANE], question[TURN] = lane, game.turn
            question[SCORE], question[OPPONENT_SCORE] = game.scores[seat], game.scores[1 - seat]
            question[TURN_TOTAL], question[LOGGED] = game.total, game.logged
            for_first, for_second = for_first + 1 - seat, for_second + seat
        logged = max(logged, game.logged)
    return for_first, for_second, logged
