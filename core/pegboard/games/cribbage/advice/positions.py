"""Views of positions given by hand, for trying a strategy out."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from pegboard import PegboardError
from pegboard.gamekit import Sitting, located, quoted
from pegboard.games.cribbage.advice.sequence import Step, read_sequence, retrace
from pegboard.games.cribbage.cards import (
    DEALT,
    GO,
    KEPT,
    MOST_COUNT,
    NO_CARD,
    THROWN,
    USUAL_GOAL,
    Card,
    check_goal,
    codes_of,
)
from pegboard.games.cribbage.notation import Cards, Typed, read_exactly, settle
from pegboard.games.cribbage.views import ROW, Move, Rows, View, blank_rows

SIDES = (True, False)
"""The seat's own, and the opponent's."""


def discard_view(
    hand: Cards,
    *,
    is_dealer: bool = False,
    score: int = 0,
    opponent_score: int = 0,
    goal: int = USUAL_GOAL,
    seed: int = 0,
) -> View:
    """What a seat sees when it must discard from six cards."""
    cards = settle({"hand": read_exactly(hand, DEALT, "the hand")})["hand"]
    board = _board(score, opponent_score, goal)
    return view_of(board | {"is_dealer": is_dealer, "hand": codes_of(cards)}, seed)


def play_view(
    kept: Cards,
    sequence: Cards = (),
    *,
    is_dealer: bool = False,
    starter: Cards | None = None,
    discards: Cards | None = None,
    score: int = 0,
    opponent_score: int = 0,
    goal: int = USUAL_GOAL,
    seed: int = 0,
) -> View:
    """What a seat that kept four cards sees after both have played `sequence`.

    Who played each card, and the goes, follow from the rules. The scores are those that stand now.
    """
    own = read_exactly(kept, KEPT, "the cards kept")
    groups = {
        "starter": read_exactly(starter, 1, "the starter") if starter else [],
        "discards": read_exactly(discards, THROWN, "the discards") if discards else [],
    }
    settle(groups | {"kept": own})
    with located("the sequence"):
        entries = read_sequence(sequence)
        settle(groups | {"sequence": [entry.card for entry in entries]})
        play = retrace(own, entries, is_dealer)
    known = known_in_play(play.held, play.steps, **groups) | {"is_dealer": is_dealer}
    return view_of(_board(score, opponent_score, goal) | known, seed)


def known_in_play(
    held: Sequence[Typed],
    steps: Sequence[Step],
    starter: Sequence[Typed],
    discards: Sequence[Typed],
) -> dict[str, Any]:
    """The cards of a row in which it is the seat's turn after `steps`, with `held` left."""
    mine, theirs = ([one.card for one in steps if one.card and one.mine == side] for side in SIDES)
    cards = settle(
        {"starter": starter, "discards": discards, "kept": [*mine, *held], "theirs": theirs}
    )
    next_card = {True: iter(cards["kept"]), False: iter(cards["theirs"])}
    history = [Move(step.mine, step.card and next(next_card[step.mine])) for step in steps]
    return {
        "starter": cards["starter"][0].code if starter else NO_CARD,
        "discards": codes_of(cards["discards"]),
        **known_from_history(cards["kept"][len(mine) :], history),
    }


def known_from_history(hand: Sequence[Card], history: Sequence[Move]) -> dict[str, Any]:
    """The fields of a row that follow from the hand and the history, when the seat is to play."""
    pile: list[Card] = []
    count, counts, said_go = 0, [], False
    for mine, card in history:
        if card and count + card.value > MOST_COUNT:
            pile, count, said_go = [], 0, False
        counts.append(count)
        if card:
            pile.append(card)
            count += card.value
        said_go |= not (card or mine)
    if all(count + card.value > MOST_COUNT for card in hand):
        pile, count, said_go = [], 0, False
    return {
        "hand": codes_of(hand),
        "legal": [card.code for card in hand if count + card.value <= MOST_COUNT],
        "played": [card.code for mine, card in history if card and mine],
        "opponent_played": [card.code for mine, card in history if card and not mine],
        "pile": codes_of(pile),
        "count": count,
        "opponent_said_go": said_go,
        "history": [card.code if card else GO for _, card in history],
        "history_mine": [mine for mine, _ in history],
        "history_count": counts,
    }


def rows_of(known: Sequence[Mapping[str, Any]]) -> Rows:
    """Rows with these fields, and otherwise blank."""
    rows = blank_rows(len(known))
    columns = {name: rows[name] for name in ROW.names or ()}
    for index, fields in enumerate(known):
        for name, value in fields.items():
            if isinstance(value, list):
                columns[name][index, : len(value)] = value
            else:
                columns[name][index] = value
    rows.flags.writeable = False
    return rows


def view_of(known: Mapping[str, Any], seed: int = 0) -> View:
    """The view of a row with these fields."""
    if not isinstance(seed, Integral) or seed < 0:
        raise PegboardError(f"the seed must be a whole number from 0 up, not {quoted(seed)}")
    key = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
    return View(rows_of([{**known, "key": key}])[0], Sitting(seed))


def _board(score: int, opponent_score: int, goal: int) -> dict[str, Any]:
    board = {"goal": goal, "score": score, "opponent_score": opponent_score}
    for name, value in board.items():
        if not isinstance(value, Integral):
            raise PegboardError(f"{name} must be a whole number, not {quoted(value)}")
    check_goal(goal)
    for name in ("score", "opponent_score"):
        if not 0 <= board[name] < goal:
            what = name.replace("_", "'s ")
            raise PegboardError(f"the {what} must be from 0 to {goal - 1}, not {board[name]}")
    return board
