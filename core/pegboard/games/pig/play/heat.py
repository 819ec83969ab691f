"""Playing a heat: the engine runs all lanes in lockstep, and players are asked where it stops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit.heat import Columns, Heat
from pegboard.games.pig.play.dice import handfuls
from pegboard.games.pig.play.engine import GAME, advance
from pegboard.games.pig.play.history import History, Log, events
from pegboard.games.pig.play.questions import Side
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.tabulate.table import (
    ROLL,
    KernelRules,
)
from pegboard.games.pig.views import (
    QUESTION_LENGTH,
)


def play_heat(rules: Rules, heat: Heat) -> Columns:
    """Play every lane of `heat` to its end."""
    classes = [seat for seat in (0, 1) if not heat.seats[seat].player.is_function]
    lanes = len(heat.trials)
    log = Log(lanes) if classes or heat.events is not None else Log(lanes, capacity=0)
    sides = Side(rules, heat, 0, log), Side(rules, heat, 1, log)
    games = _play(rules, heat, log, sides)
    for lane, (seat, _) in heat.faults.items():
        games["winner"][lane] = 1 - seat
        games["turn"][lane] += 1  # the turn that was cut short counts
    for seat in classes:
        sides[seat].tell_results(games)
    if heat.events is not None:
        turns = History(log, 0, 0, rules.bust).turns(int(games["logged"][0]))
        heat.events.extend(events(turns, rules.bust))
    return {
        "score_1": games["scores"][:, 0].astype(np.int32),
        "score_2": games["scores"][:, 1].astype(np.int32),
        "turns": games["turn"].astype(np.int32),
        "winner": games["winner"].copy(),
    }


def _play(rules: Rules, heat: Heat, log: Log, sides: tuple[Side, Side]) -> NDArray[Any]:
    lanes = len(heat.trials)
    games = np.zeros(lanes, GAME)
    games["luck"] = heat.luck
    games["seat_keys"][:, 0], games["seat_keys"][:, 1] = heat.seat_keys
    tables = sides[0].table, sides[1].table
    setting = KernelRules.of(rules), handfuls(rules.sides, rules.bust), tables
    questions = np.empty((2, lanes, QUESTION_LENGTH), np.int64)
    moves = np.full(lanes, ROLL)
    game_bytes = games.view(np.uint8)  # records are slow to copy
    while True:
        if log.is_kept:
            before = game_bytes.copy(), moves.copy()
        *waiting, logged = advance(*setting, games, log.entries, moves, questions)
        if logged > log.entries.shape[1]:  # take the step again, with more room
            game_bytes[:], moves[:] = before
            log.grow()
        elif not any(waiting):
            return games
        else:
            for seat, count in enumerate(waiting):
                if count:
                    sides[seat].answer(questions[seat, :count].tolist(), moves)
