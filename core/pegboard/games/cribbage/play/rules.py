"""The rules, as kernels that move one game from decision to decision."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.chance import below, derive
from pegboard.games.cribbage.cards import (
    DEALT,
    DECK,
    GO,
    HIGHEST_VALUE,
    JACK,
    KEPT,
    MOST_COUNT,
    NO_CARD,
    THROWN,
)
from pegboard.games.cribbage.scoring import (
    SUIT_COUNT,
    Codes,
    card_rank,
    hand_points,
    peg_points,
    rank_value,
)
from pegboard.games.cribbage.views import LONGEST_HISTORY, LONGEST_PILE

State = Any
States = NDArray[Any]

SEATS = 2
DECK_SIZE = len(DECK)
HEELS = 2
# The history, the cut, up to three points for a go or the last card, and the three counts.
MOST_EVENTS = LONGEST_HISTORY + 7

_wide = cast(Callable[[Any], int], np.int64)
"""Widen a narrow field, so that the kernels that it is passed to are compiled for one type."""


class Phase(IntEnum):
    """What a game is waiting for."""

    DEAL = 0
    DISCARD = 1
    PLAY = 2
    OVER = 3


class Happening(IntEnum):
    """The events that the log of a deal holds."""

    CUT = 0
    PLAY = 1
    GO = 2
    LAST = 3
    HAND = 4
    CRIB = 5


# Play is limited by how many states the processor's cache holds, so the fields are narrow.
STATE = np.dtype(
    [
        ("luck", np.uint64),
        ("seat_keys", np.uint64, (SEATS,)),
        ("packed_pile", np.int64),
        ("goal", np.int32),
        ("deals", np.int32),
        ("score", np.int32, (SEATS,)),
        ("dealer", np.uint8),
        ("turn", np.uint8),
        ("phase", np.int8),
        ("count", np.int8),
        ("starter", np.int8),
        ("held", np.int8, (SEATS, DEALT)),
        ("holding", np.uint8, (SEATS,)),
        ("said_go", np.int8, (SEATS,)),
        ("crib", np.int8, (SEATS * THROWN,)),
        ("played", np.int8, (SEATS, KEPT)),
        ("pile_size", np.uint8),
        ("pile", np.int8, (LONGEST_PILE,)),
        # A deal's moves stand until the next deal's overwrite them.
        ("moves", np.uint8),
        ("previous_moves", np.uint8),
        ("move_card", np.int8, (LONGEST_HISTORY,)),
        ("move_seat", np.int8, (LONGEST_HISTORY,)),
        ("move_count", np.int8, (LONGEST_HISTORY,)),
        ("events", np.uint8),
        ("event_kind", np.int8, (MOST_EVENTS,)),
        ("event_seat", np.int8, (MOST_EVENTS,)),
        ("event_points", np.int8, (MOST_EVENTS,)),
        ("hidden_starter", np.int8),
        ("dealt", np.int8, (SEATS, DEALT)),
        ("kept", np.int8, (SEATS, KEPT)),
        ("hand_total", np.int32, (SEATS,)),
        ("crib_total", np.int32, (SEATS,)),
    ],
    align=True,
)


@kernel
def deal(state: State, deck: Codes) -> None:
    """Start the next deal. Each has its own shuffle, and the first seat deals first."""
    _shuffle(deck, derive(state.luck, state.deals))
    for seat in range(SEATS):
        state.holding[seat] = DEALT
        for place in range(DEALT):
            state.dealt[seat, place] = state.held[seat, place] = deck[seat * DEALT + place]
    state.hidden_starter, state.starter = deck[SEATS * DEALT], NO_CARD
    for place in range(SEATS * THROWN):
        state.crib[place] = NO_CARD
    state.previous_moves, state.moves, state.events = state.moves, 0, 0
    state.dealer = state.deals % SEATS
    state.deals += 1
    _restart_count(state)
    state.phase, state.turn = Phase.DISCARD.value, 1 - state.dealer


@kernel
def _shuffle(deck: Codes, key: np.uint64) -> None:
    for place in range(DECK_SIZE):
        deck[place] = place
    for place in range(SEATS * DEALT + 1):
        other = place + below(derive(key, place), DECK_SIZE - place)
        deck[place], deck[other] = deck[other], deck[place]


@kernel
def discard(state: State, first: int, second: int) -> bool:
    """Lay two cards away for the seat whose turn it is. False if it may not."""
    seat = _wide(state.turn)
    if first == second or not (_holds(state, first, DEALT) and _holds(state, second, DEALT)):
        return False
    _give_up(state, first, DEALT)
    _give_up(state, second, DEALT)
    state.crib[THROWN * seat], state.crib[THROWN * seat + 1] = first, second
    for place in range(KEPT):
        state.kept[seat, place] = state.held[seat, place]
    state.turn = 1 - seat
    if seat == state.dealer:
        state.phase, state.starter = Phase.PLAY.value, state.hidden_starter
        _score(state, seat, Happening.CUT, HEELS if card_rank(state.starter) == JACK else 0)
    return True


@kernel(forceinline=True)
def play(state: State, card: int) -> bool:
    """Play a card for the seat whose turn it is, and all that follows. False if it may not."""
    if not (_holds(state, card, KEPT) and fits(state, card)):
        return False
    seat, rank = _wide(state.turn), card_rank(card)
    _note_move(state, seat, card)
    state.played[seat, KEPT - state.holding[seat]] = state.pile[state.pile_size] = card
    state.pile_size += 1
    _give_up(state, card, KEPT)
    _score(state, seat, Happening.PLAY, peg_points(state.packed_pile, state.count, rank))
    state.packed_pile = 16 * state.packed_pile + rank
    state.count += rank_value(rank)
    if state.phase != Phase.OVER:
        _pass_turn(state, seat)
    if state.phase != Phase.OVER and state.holding[0] + state.holding[1] == 0:
        _show(state)
    return True


@kernel
def fits(state: State, card: int) -> bool:
    """Whether `card` is a card, and keeps the count within 31."""
    room = MOST_COUNT - state.count
    return bool((card >= 0) & ((room >= HIGHEST_VALUE) | (card < SUIT_COUNT * room)))


@kernel(forceinline=True)
def _pass_turn(state: State, last: int) -> None:
    """Find who plays after `last` did, with the goes and the restart on the way."""
    if state.count < MOST_COUNT:
        for seat in (1 - last, last):
            if _can_play(state, seat):
                state.turn = seat
                return
            if state.holding[seat] and not state.said_go[seat]:
                state.said_go[seat] = True
                _note_move(state, seat, GO)
                _score(state, seat, Happening.GO, 0)
        _score(state, last, Happening.LAST, 1)
    _restart_count(state)
    state.turn = 1 - last if state.holding[1 - last] else last


@kernel
def _show(state: State) -> None:
    state.phase = Phase.DEAL.value
    dealer = _wide(state.dealer)
    for seat in (1 - dealer, dealer):
        points = hand_points(state.kept[seat], state.starter, False)
        state.hand_total[seat] += _score(state, seat, Happening.HAND, points)
        if state.phase == Phase.OVER:
            return
    points = hand_points(state.crib, state.starter, True)
    state.crib_total[dealer] += _score(state, dealer, Happening.CRIB, points)


@kernel
def _score(state: State, seat: int, happening: Happening, points: int) -> int:
    """Log an event and peg its points. Returns how many fitted on the board."""
    state.event_kind[state.events] = happening.value
    state.event_seat[state.events] = seat
    state.event_points[state.events] = points
    state.events += 1
    pegged: int = min(points, state.goal - state.score[seat])
    state.score[seat] += pegged
    if state.score[seat] == state.goal:
        state.phase = Phase.OVER.value
    return pegged


@kernel
def _note_move(state: State, seat: int, card: int) -> None:
    move = state.moves
    state.move_card[move], state.move_seat[move] = card, seat
    state.move_count[move], state.moves = state.count, move + 1


@kernel
def _restart_count(state: State) -> None:
    state.count = state.packed_pile = state.pile_size = 0
    state.said_go[0] = state.said_go[1] = False


# A hand is padded with NO_CARD, so these loops have fixed lengths and need no branches.
@kernel(forceinline=True)
def _can_play(state: State, seat: int) -> bool:
    found = False
    for place in range(KEPT):
        found |= fits(state, state.held[seat, place])
    return found


@kernel(forceinline=True)
def _holds(state: State, card: int, places: int) -> bool:
    found = False
    for place in range(places):
        found |= state.held[state.turn, place] == card
    return found & (card != NO_CARD)


@kernel(forceinline=True)
def _give_up(state: State, card: int, places: int) -> None:
    held, passed = state.held[state.turn], False
    for place in range(places - 1):
        passed |= held[place] == card
        held[place] = held[place + passed]
    held[places - 1] = NO_CARD
    state.holding[state.turn] -= 1
