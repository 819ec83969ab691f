"""Playing a heat: the engine runs all lanes in lockstep, and players are asked where it stops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit import Heat, Outcome
from pegboard.games.pig.play.dice import handfuls
from pegboard.games.pig.play.engine import GAME, advance
from pegboard.games.pig.play.history import History, events
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.tabulate.table import ASK, ROLL, KernelRules, uniform_table
from pegboard.games.pig.views import LANE, ROW_LENGTH, Rolls

ALWAYS_ASK = uniform_table(ASK)
FIRST_CAPACITY = 256


def play_heat(rules: Rules, heat: Heat) -> Outcome:
    """Play every lane of `heat` to its end."""
    games = np.zeros(heat.lanes, GAME)
    games["luck"], games["seat_keys"] = heat.luck, heat.seat_keys
    log = _play(rules, heat, games)
    games["turn"][list(heat.faults)] += 1  # the turn that was cut short counts

    def ending(seat: int) -> Rolls:
        lanes, own, other = np.arange(heat.lanes), *games["scores"].T[[seat, 1 - seat]]
        columns = lanes, 2 * (rules.rounds or 0), own, other, 0, games["logged"]
        rows = np.column_stack(np.broadcast_arrays(*columns))
        return Rolls("game_over", lanes, rows, rules, log, seat)

    if heat.events is not None:
        turns = History(0, rules.bust).turns(log[0], int(games["logged"][0]))
        heat.events.extend(events(turns, rules.bust))
    return Outcome(games["scores"], games["turn"], heat.finish(games["winner"], ending))


def _play(rules: Rules, heat: Heat, games: NDArray[Any]) -> NDArray[np.uint8]:
    """Returns the log of each lane's faces and holds, which is kept only if anyone can see it."""
    is_kept = heat.events is not None or any(one.stateful for one in heat.prepared)
    log = np.empty((heat.lanes, FIRST_CAPACITY * is_kept), np.uint8)
    tables = tuple(one.table or ALWAYS_ASK for one in heat.prepared)
    setting = KernelRules.of(rules), handfuls(rules.sides, rules.bust), (tables[0], tables[1])
    questions = np.empty((2, heat.lanes, ROW_LENGTH), np.int64)
    moves = np.full(heat.lanes, ROLL)
    game_bytes = games.view(np.uint8)  # records are slow to copy
    while True:
        if is_kept:
            before = game_bytes.copy(), moves.copy()
        *waiting, logged = advance(*setting, games, log, moves, questions)
        if logged > log.shape[1]:  # take the step again, with more room
            game_bytes[:], moves[:] = before
            log = np.hstack((log, np.empty_like(log)))
            continue
        if not any(waiting):
            return log
        for seat, count in enumerate(waiting):
            if count:
                rows, seen = questions[seat, :count], log if heat.prepared[seat].stateful else None
                rolls = Rolls("roll", rows[:, LANE], rows, rules, seen, seat)
                if heat.prepared[seat].failures:
                    rolls = _forfeit_known_failures(heat, seat, rolls, moves[rolls.lanes])
                if len(rolls.lanes):
                    moves[rolls.lanes] = heat.ask(seat, rolls)


def _forfeit_known_failures(heat: Heat, seat: int, rolls: Rolls, codes: NDArray[Any]) -> Rolls:
    """Forfeit where the table knows how the player fails, and return the other questions."""
    failures = heat.prepared[seat].failures
    known = {place: failures[code] for place, code in enumerate(codes.tolist()) if code in failures}
    heat.refuse(seat, rolls, known)
    return rolls[~np.isin(codes, list(failures))]
