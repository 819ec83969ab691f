"""Playing a heat: the engine runs all lanes in lockstep, and players are asked where it stops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit import DRAW, Heat, Outcome
from pegboard.games.pig.play.dice import handfuls
from pegboard.games.pig.play.engine import advance, game_record
from pegboard.games.pig.play.history import Chronicle
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.tabulate.table import ASK, HOLD, ROLL, KernelRules, uniform_table
from pegboard.games.pig.views import LANE, Rolls, row_length

ALWAYS_ASK = uniform_table(ASK)
FIRST_CAPACITY = 256


def play_heat(rules: Rules, heat: Heat) -> Outcome:
    """Play every lane of `heat` to its end."""
    games = np.zeros(heat.lanes, game_record(rules.seats))
    games["luck"], games["seat_keys"] = heat.luck, heat.seat_keys
    log, scores = _play(rules, heat, games), games["scores"]
    games["turn"][_walkovers(heat, list(heat.faults))] += 1  # the turn that was cut short counts

    def ending(seat: int) -> Rolls:
        lanes, (own, *others) = np.arange(heat.lanes), np.roll(scores, -seat, axis=1).T
        last, best = rules.seats * (rules.rounds or 0), np.max(others, axis=0)
        columns = np.broadcast_arrays(lanes, last, own, best, 0, games["logged"], *others)
        rows = np.column_stack(columns[: row_length(rules)])
        return Rolls("game_over", lanes, rows, rules, log, seat)

    ranks = scores
    if rules.goal and (stalled := games["winner"] == DRAW).any():
        ranks = np.where(stalled[:, None], 0, scores)  # a race that nobody finishes has no leader
    return Outcome(scores, games["turn"], heat.finish(games["winner"], ending, scores=ranks))


def _play(rules: Rules, heat: Heat, games: NDArray[Any]) -> NDArray[np.uint8]:
    """Returns the log of each lane's rolls and holds, which is kept only if anyone can see it."""
    is_kept = heat.events is not None or any(one.stateful for one in heat.prepared)
    log, chronicle = np.empty((heat.lanes, FIRST_CAPACITY * is_kept), np.uint8), Chronicle(rules)
    tables = tuple(one.table or ALWAYS_ASK for one in heat.prepared)
    setting = KernelRules.of(rules), handfuls(rules), tables
    questions = np.empty((rules.seats, heat.lanes, row_length(rules)), np.int64)
    moves, waiting = np.full(heat.lanes, ROLL), np.zeros(rules.seats, np.int64)
    game_bytes = games.view(np.uint8)  # records are slow to copy
    while True:
        if is_kept:
            before = game_bytes.copy(), moves.copy()
        if advance(*setting, games, log, moves, questions, waiting) > log.shape[1]:
            game_bytes[:], moves[:] = before  # take the step again, with more room
            log = np.hstack((log, np.empty_like(log)))
            continue
        if heat.events is not None:
            heat.events.extend(chronicle.news(log[0], int(games["logged"][0])))
        counts = waiting.tolist()
        if not any(counts):
            return log
        for seat, count in enumerate(counts):
            if count:
                rows, seen = questions[seat, :count], log if heat.prepared[seat].stateful else None
                _ask(heat, Rolls("roll", rows[:, LANE], rows, rules, seen, seat), games, moves)


def _ask(heat: Heat, rolls: Rolls, games: NDArray[Any], moves: NDArray[np.float64]) -> None:
    """Fill in a seat's moves. Where it forfeits, the others play on."""
    lanes = np.asarray(rolls.lanes)
    moves[lanes] = heat.ask_unless_failed(rolls.seat, rolls, moves[lanes])
    if heat.faults:
        out = lanes[moves[lanes] < HOLD].tolist()
        going_on = list(set(out) - set(_walkovers(heat, out)))
        games["out"][going_on] |= 1 << rolls.seat
        games["total"][going_on], moves[going_on] = 0, HOLD


def _walkovers(heat: Heat, lanes: list[int]) -> list[int]:
    """Those of some lanes with forfeits that have one player left."""
    return [lane for lane in lanes if len(heat.faults[lane]) == heat.seats - 1]
