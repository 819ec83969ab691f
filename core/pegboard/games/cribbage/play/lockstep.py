"""The rules applied to every lane of a heat, and what each seat is shown."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.chance import derive
from pegboard.games.cribbage.cards import DEALT, KEPT, THROWN
from pegboard.games.cribbage.play import rules
from pegboard.games.cribbage.play.rules import DECK_SIZE, Phase, State, States
from pegboard.games.cribbage.views import BLANK, CODE, ROW, Rows

Lanes = NDArray[np.int64]


@kernel
def deal_all(states: States) -> int:
    """Deal in every game that goes on, and return how many do."""
    deck, dealt = np.empty(DECK_SIZE, CODE), 0
    for state in states:
        if state.phase == Phase.DEAL:
            rules.deal(state, deck)
            dealt += 1
    return dealt


def waiting(states: States, phase: int, seat: int) -> Lanes:
    """The lanes in which `seat` is to decide in `phase`."""
    lanes = np.empty(len(states), np.int64)
    return lanes[: _find_waiting(states, phase, seat, lanes)]


@kernel
def _find_waiting(states: States, phase: int, seat: int, lanes: Lanes) -> int:
    found = 0
    for lane in range(len(states)):
        lanes[np.uint64(found)] = lane
        found += (states[lane].phase == phase) & (states[lane].turn == seat)
    return found


def answer_all(states: States, lanes: Lanes, answers: NDArray[np.int64]) -> Lanes:
    """Make each lane's move, of one card or two. Returns the places of the illegal answers."""
    illegal = np.empty(len(lanes), np.int64)
    return illegal[: _answer_all(states, lanes, answers, illegal)]


@kernel
def _answer_all(states: States, lanes: Lanes, answers: NDArray[np.int64], illegal: Lanes) -> int:
    found = 0
    for place in range(len(lanes)):
        state = states[lanes[place]]
        if state.phase == Phase.DISCARD:
            legal = rules.discard(state, answers[place, 0], answers[place, 1])
        else:
            legal = state.phase == Phase.OVER or rules.play(state, answers[place, 0])
        if not legal:
            illegal[found] = place
            found += 1
    return found


def observe(states: States, lanes: Lanes, seat: int) -> Rows:
    """A read-only copy of what `seat` knows in each of `lanes`."""
    # NumPy is slow to make an array of records, unless it is given the memory.
    rows: Rows = np.ndarray(len(lanes), ROW, np.empty(len(lanes) * ROW.itemsize, np.uint8))
    _observe_all(states, lanes, seat, rows)
    rows.setflags(write=False)
    return rows


@kernel
def _observe_all(states: States, lanes: Lanes, seat: int, rows: Rows) -> None:
    for place in range(len(lanes)):
        state, row = states[lanes[place]], rows[place]
        rows[place] = BLANK[0]
        row.key = derive(state.seat_keys[seat], DEALT * state.deals - state.holding[seat])
        row.score, row.opponent_score = state.score[seat], state.score[1 - seat]
        row.goal, row.is_dealer = state.goal, state.dealer == seat
        row.starter, row.count = state.starter, state.count
        row.opponent_said_go = state.said_go[1 - seat]
        _observe_own_cards(state, seat, row)
        _observe_the_play(state, seat, row)


@kernel(forceinline=True)
def _observe_own_cards(state: State, seat: int, row: Any) -> None:
    for place in range(KEPT):
        row.hand[place] = state.held[seat, place]
    if state.holding[seat] > KEPT:
        row.hand[KEPT], row.hand[KEPT + 1] = state.held[seat, KEPT], state.held[seat, KEPT + 1]
    for place in range(THROWN):
        row.discards[place] = state.crib[THROWN * seat + place]
    if state.phase == Phase.PLAY:
        legal = 0
        for place in range(KEPT):
            card = state.held[seat, place]
            fits = rules.fits(state, card)
            row.legal[legal] = card | (fits - 1)  # NO_CARD has every bit set
            legal += fits


@kernel(forceinline=True)
def _observe_the_play(state: State, seat: int, row: Any) -> None:
    for move in range(state.moves):
        row.history[move], row.history_count[move] = state.move_card[move], state.move_count[move]
        row.history_mine[move] = state.move_seat[move] == seat
    for place in range(state.pile_size):
        row.pile[place] = state.pile[place]
    for place in range(KEPT - state.holding[seat]):
        row.played[place] = state.played[seat, place]
    for place in range(KEPT - state.holding[1 - seat]):
        row.opponent_played[place] = state.played[1 - seat, place]
    if state.phase == Phase.DISCARD:
        for move in range(state.previous_moves):
            row.previous_history[move] = state.move_card[move]
            row.previous_history_mine[move] = state.move_seat[move] == seat
