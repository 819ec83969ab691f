"""The rules applied to every lane of a heat, and what each seat is shown."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.chance import derive
from pegboard.games.cribbage.cards import DEALT, GO, THROWN
from pegboard.games.cribbage.play import rules
from pegboard.games.cribbage.play.rules import DECK_SIZE, Phase, State, States
from pegboard.games.cribbage.views import CODE, Rows, blank_rows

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


@kernel
def waiting(states: States, phase: int, seat: int) -> Lanes:
    """The lanes in which `seat` is to decide in `phase`."""
    lanes, found = np.empty(len(states), np.int64), 0
    for lane in range(len(states)):
        lanes[found] = lane
        found += (states[lane].phase == phase) & (states[lane].turn == seat)
    return lanes[:found]


@kernel
def answer_all(states: States, lanes: Lanes, answers: NDArray[np.int64]) -> Lanes:
    """Make each lane's move, of one card or two. Returns the places of the illegal answers."""
    illegal, found = np.empty(len(lanes), np.int64), 0
    for place in range(len(lanes)):
        state = states[lanes[place]]
        if state.phase == Phase.DISCARD:
            legal = rules.discard(state, answers[place, 0], answers[place, 1])
        else:
            legal = state.phase == Phase.OVER or rules.play(state, answers[place, 0])
        if not legal:
            illegal[found] = place
            found += 1
    return illegal[:found]


def observe(states: States, lanes: Lanes, seat: int) -> Rows:
    """A read-only copy of what `seat` knows in each of `lanes`."""
    rows = blank_rows(len(lanes))
    _observe_all(states, lanes, seat, rows)
    rows.flags.writeable = False
    return rows


@kernel
def _observe_all(states: States, lanes: Lanes, seat: int, rows: Rows) -> None:
    for place in range(len(lanes)):
        state, row = states[lanes[place]], rows[place]
        row.key = derive(state.seat_keys[seat], DEALT * state.deals - state.holding[seat])
        row.score, row.opponent_score = state.score[seat], state.score[1 - seat]
        row.goal, row.is_dealer = state.goal, state.dealer == seat
        row.starter, row.count = state.starter, state.count
        row.opponent_said_go = state.said_go[1 - seat]
        _observe_own_cards(state, seat, row)
        _observe_the_play(state, seat, row)
        if state.phase == Phase.DISCARD:
            for move in range(state.previous_moves):
                row.previous_history[move] = state.previous_card[move]
                row.previous_history_mine[move] = state.previous_seat[move] == seat


@kernel
def _observe_own_cards(state: State, seat: int, row: Any) -> None:
    legal = 0
    for place in range(state.holding[seat]):
        card = row.hand[place] = state.held[seat, place]
        if state.phase == Phase.PLAY and rules.fits(state, card):
            row.legal[legal] = card
            legal += 1
    for place in range(THROWN):
        row.discards[place] = state.crib[THROWN * seat + place]


@kernel
def _observe_the_play(state: State, seat: int, row: Any) -> None:
    own = others = lead = 0
    for move in range(state.moves):
        card, mine = state.move_card[move], state.move_seat[move] == seat
        row.history[move], row.history_mine[move] = card, mine
        row.history_count[move] = state.move_count[move]
        if state.move_count[move] == 0:
            lead = move
        if card != GO and mine:
            row.played[own] = card
            own += 1
        elif card != GO:
            row.opponent_played[others] = card
            others += 1
    size = 0
    for move in range(lead, state.moves if state.count else 0):
        if state.move_card[move] != GO:
            row.pile[size] = state.move_card[move]
            size += 1
