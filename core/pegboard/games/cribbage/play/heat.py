"""Playing a heat: every lane's game, deal by deal, in lockstep."""

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit.heat import Columns, Heat
from pegboard.games.cribbage.play.events import events_of_deal
from pegboard.games.cribbage.play.lockstep import deal_all
from pegboard.games.cribbage.play.questions import Asker
from pegboard.games.cribbage.play.rules import SEATS, STATE, Phase, States

SKUNK_MARGIN = 31
DOUBLE_SKUNK_MARGIN = 61
PUBLIC_HISTORY = ["moves", "move_card", "move_seat"]


def play_heat(heat: Heat, goal: int) -> Columns:
    """Play every lane to `goal`, and return the result columns."""
    states = np.zeros(len(heat.trials), STATE)
    states["goal"], states["luck"] = goal, heat.luck
    states["seat_keys"] = np.stack(heat.seat_keys, axis=1)
    askers = [Asker(heat, seat, states) for seat in range(SEATS)]
    carried = askers[0].carried
    if carried.last_games is not None:
        states[PUBLIC_HISTORY] = carried.last_games[PUBLIC_HISTORY]
    carried.last_games = states

    dealer, pone = askers
    while deal_all(states):
        pone.decide(Phase.DISCARD)
        dealer.decide(Phase.DISCARD)
        while pone.decide(Phase.PLAY) | dealer.decide(Phase.PLAY):
            pass
        if heat.events is not None:
            heat.events.extend(events_of_deal(states[0], heat.events[-1:]))
        dealer, pone = pone, dealer

    for asker in askers:
        asker.tell_results(_winners(heat, states))
    return _columns(heat, states)


def skunks(margins: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each winning margin: 0, or 1 for a skunk, or 2 for a double skunk."""
    return np.digitize(margins, (SKUNK_MARGIN, DOUBLE_SKUNK_MARGIN))


def _winners(heat: Heat, states: States) -> NDArray[np.int64]:
    winners: NDArray[np.int64] = states["score"].argmax(axis=1)
    for lane, (seat, _) in heat.faults.items():
        winners[lane] = 1 - seat
    return winners


def _columns(heat: Heat, states: States) -> Columns:
    score, hand, crib = states["score"], states["hand_total"], states["crib_total"]
    skunk = skunks(abs(score[:, 0] - score[:, 1]))
    skunk[list(heat.faults)] = 0
    by_seat = {"score": score, "pegging": score - hand - crib, "hand": hand, "crib": crib}
    columns = {
        f"{name}_{seat + 1}": points[:, seat]
        for name, points in by_seat.items()
        for seat in range(SEATS)
    }
    columns |= {"turns": states["deals"], "winner": _winners(heat, states), "skunk": skunk}
    return {name: column.astype(np.int64) for name, column in columns.items()}
