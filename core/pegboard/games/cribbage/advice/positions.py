"""Views of positions given by hand, for trying a strategy out."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from pegboard import PegboardError
from pegboard.gamekit import Sitting, located, quoted
from pegboard.games.cribbage.advice.sequence import retrace
from pegboard.games.cribbage.cards import (
    DEALT,
    GO,
    KEPT,
    MOST_COUNT,
    NO_CARD,
    THROWN,
    USUAL_GOAL,
    check_goal,
    codes_of,
)
from pegboard.games.cribbage.notation import Cards, read, read_exactly, settle
from pegboard.games.cribbage.views import View, blank_rows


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
    return _view(seed, board | {"is_dealer": is_dealer, "hand": codes_of(cards)})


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
    own, typed = read_exactly(kept, KEPT, "the cards kept"), read(sequence)
    groups = {
        "starter": read_exactly(starter, 1, "the starter") if starter else [],
        "discards": read_exactly(discards, THROWN, "the discards") if discards else [],
    }
    settle(groups | {"kept": own})
    settle(groups | {"sequence": typed})
    with located("the sequence"):
        play = retrace(own, typed, is_dealer)
    theirs = [step.card for step in play.steps if step.card and not step.mine]
    mine = [step.card for step in play.steps if step.card and step.mine]
    cards = settle(groups | {"kept": [*mine, *play.held], "theirs": theirs})
    played, hand = cards["kept"][: len(mine)], cards["kept"][len(mine) :]
    next_card = {True: iter(played), False: iter(cards["theirs"])}
    history = [next(next_card[step.mine]).code if step.card else GO for step in play.steps]
    known = {
        "is_dealer": is_dealer,
        "starter": cards["starter"][0].code if starter else NO_CARD,
        "hand": codes_of(hand),
        "legal": codes_of([card for card in hand if play.count + card.value <= MOST_COUNT]),
        "discards": codes_of(cards["discards"]),
        "played": codes_of(played),
        "opponent_played": codes_of(cards["theirs"]),
        "pile": [code for code in history[play.lead :] if code != GO],
        "count": play.count,
        "opponent_said_go": False in play.said_go,
        "history": history,
        "history_mine": [step.mine for step in play.steps],
        "history_count": [step.count_before for step in play.steps],
    }
    return _view(seed, _board(score, opponent_score, goal) | known)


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


def _view(seed: int, known: Mapping[str, Any]) -> View:
    if not isinstance(seed, Integral) or seed < 0:
        raise PegboardError(f"the seed must be a whole number from 0 up, not {quoted(seed)}")
    rows = blank_rows(1)
    rows["key"] = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    for name, value in known.items():
        if isinstance(value, list):
            rows[name][0, : len(value)] = value
        else:
            rows[name] = value
    rows.flags.writeable = False
    return View(rows[0], Sitting(seed))
