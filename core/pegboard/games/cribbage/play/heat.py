"""Playing a heat: every lane's game, deal by deal, in lockstep."""

from bisect import bisect_left
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit import Heat, Outcome
from pegboard.games.cribbage.play.lockstep import answer_all, deal_all, observe, waiting
from pegboard.games.cribbage.play.questions import QUESTIONS, CardQuestions
from pegboard.games.cribbage.play.replay import events_of_deal
from pegboard.games.cribbage.play.rules import SEATS, STATE, Phase, States

SKUNK_MARGIN = 31
DOUBLE_SKUNK_MARGIN = 61
METHODS = {Phase.DISCARD: "discard", Phase.PLAY: "play"}
PUBLIC_HISTORY = ["moves", "move_card", "move_seat"]


def play_heat(heat: Heat, goal: int) -> Outcome:
    """Play every lane to `goal`."""
    states = np.zeros(heat.lanes, STATE)
    states["goal"], states["luck"], states["seat_keys"] = goal, heat.luck, heat.seat_keys
    if "last games" in heat.memory:
        states[PUBLIC_HISTORY] = heat.memory["last games"][PUBLIC_HISTORY]
    heat.memory["last games"] = states

    dealer, pone = range(SEATS)
    while deal_all(states):
        _decide(heat, states, pone, Phase.DISCARD)
        _decide(heat, states, dealer, Phase.DISCARD)
        while _decide(heat, states, pone, Phase.PLAY) | _decide(heat, states, dealer, Phase.PLAY):
            pass
        _chronicle(heat, states)
        dealer, pone = pone, dealer
    return _outcome(heat, states)


def _decide(heat: Heat, states: States, seat: int, phase: Phase) -> bool:
    """Make the seat's move in every game that waits for one. False if none does."""
    lanes, method = waiting(states, int(phase), seat), METHODS[phase]
    if len(lanes) == 0:
        return False
    _chronicle(heat, states)
    questions = QUESTIONS[method](method, lanes, observe(states, lanes, seat))
    answers = np.asarray(heat.ask(seat, questions), np.int64)
    illegal = answer_all(states, lanes, answers).tolist()
    if illegal:
        states["phase"][lanes[illegal]] = Phase.OVER
        new = (place for place in illegal if lanes[place] not in heat.faults)
        heat.refuse(
            seat, questions, {at: questions.refusal_of_codes(answers[at].tolist()) for at in new}
        )
    return True


def _chronicle(heat: Heat, states: States) -> None:
    """In a replay, bring the events of this deal up to date."""
    if heat.events is not None:
        start = bisect_left(heat.events, states[0]["deals"], key=attrgetter("round"))
        heat.events[start:] = events_of_deal(states[0], heat.events[max(start - 1, 0) : start])


def skunks(margins: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each winning margin: 0, or 1 for a skunk, or 2 for a double skunk."""
    return np.digitize(margins, (SKUNK_MARGIN, DOUBLE_SKUNK_MARGIN))


def _outcome(heat: Heat, states: States) -> Outcome:
    score, hand, crib = states["score"], states["hand_total"], states["crib_total"]
    lanes = np.arange(heat.lanes)
    winners = heat.finish(
        score.argmax(axis=1),
        lambda seat: CardQuestions("game_over", lanes, observe(states, lanes, seat)),
    )
    skunk = skunks(abs(score[:, 0] - score[:, 1]))
    skunk[list(heat.faults)] = 0
    by_seat = {"pegging": score - hand - crib, "hand": hand, "crib": crib}
    own = {f"{name}_{at + 1}": one[:, at] for name, one in by_seat.items() for at in range(SEATS)}
    return Outcome(score, states["deals"], winners, own | {"skunk": skunk})
