"""The shipped tables: their file, and the one record in which the kernels get them."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard_strategies.cribbage.champion.hands import FIRST, FIRST_KEEP, FIRST_PAIR, list_hands
from pegboard_strategies.cribbage.champion.styles import ILLEGAL, tabulate_styles
from pegboard_strategies.cribbage.champion.terms import GOAL, PASS, RISK_UNIT, SHOW_SCORES
from pegboard_strategies.cribbage.common.terms import DEALER, PONE, ROLES, Floats, Record, Records

Arrays = dict[str, NDArray[Any]]

SHIPPED = Path(__file__).with_name("tables.npz")

FINISH, OPENING = 0, -1
"""The play ends in the first of the situations, and begins in the last."""
HOLES = 224
"""The board, with room past the goal for all that one deal can add."""

SHARPNESS = 1.045
"""The stored chances are from deals played for points. In games played to the board a lead is
safer, by this factor in its log-odds."""

SITUATION = np.dtype([("turn", np.uint8), ("highest", np.uint8), ("held", np.uint8, (2,))])
MOVE = np.dtype(
    [("outlooks", np.int32), ("leads_to", np.uint16), ("points", np.int8), ("risk", np.uint8)],
    align=True,
)
OUTLOOK = np.dtype([("own", np.uint8), ("opponent", np.uint8), ("liking", np.int8)])
AS_STORED = (
    *("shows", "keeps", "flush_keeps", "late_keeps", "throws", "throws_without"),
    *("mean_crib", "mean_pegging", "dealer_out_first", "book"),
)


@cache
def shipped_tables() -> Record:
    """The tables in the package, read on first use."""
    with pegboard.preparing(), np.load(SHIPPED) as file:
        return assemble(dict(file))


def assemble(stored: Arrays) -> Record:
    """The stored arrays, with all that is quicker to derive than to ship, as one record."""
    hands = list_hands()
    after_deal = _after_deal(stored["winning"])
    pegging = stored["pegging"].astype(np.float32)
    pegging /= pegging.sum(axis=(-2, -1), keepdims=True)
    arrays = {
        "hands": hands,
        "situations": _records(SITUATION, stored),
        "moves": _moves(stored),
        "styles": tabulate_styles(),
        "outlooks": _records(
            OUTLOOK, {name: stored[f"outlook_{name}"] for name in OUTLOOK.names or ()}
        ),
        "after_deal": after_deal,
        "before_opposing_show": _before_opposing_show(after_deal, stored["opposing_shows"]),
        "pegging": pegging,
        "joined": _joined(hands),
        **{name: stored[name] for name in AS_STORED},
    }
    layout = [(name, array.dtype, array.shape) for name, array in arrays.items()]
    tables = np.zeros(1, np.dtype(layout, align=True))
    for name, array in arrays.items():
        tables[name][0] = array
    return tables[0]


def place_outlooks(stored: Arrays) -> tuple[NDArray[np.int64], int]:
    """For each move, what to add to the number of the hand left to find its outlook; and how many.

    An outlook is what each side goes on to peg. There is one for each situation that a card can
    lead to and each hand that its player may still hold. Last cards share a blank one.
    """
    leads_to, turn = stored["leads_to"].astype(np.int64), stored["turn"][:, None]
    held = stored["held"].astype(np.int64)
    reached = np.zeros(held.shape, np.bool_)
    reached[leads_to[:, PASS + 1 :], turn] = True
    reached &= held > 0
    sizes = np.diff(FIRST)[held] * reached
    starts = 1 + sizes.cumsum().reshape(sizes.shape) - sizes
    return ((starts - FIRST[held]) * reached)[leads_to, turn], 1 + int(sizes.sum())


def _moves(stored: Arrays) -> Records:
    """Each situation's moves, NO_RANK too. The risk is what a card at random scores in reply."""
    leads_to, turn = stored["leads_to"], stored["turn"]
    reply = np.rint(stored["points"][:, PASS + 1 :].mean(axis=1) / RISK_UNIT)
    columns = stored | {
        "outlooks": place_outlooks(stored)[0],
        "risk": reply[leads_to] * (turn[leads_to] != turn[:, None]),
    }
    moves = _records(
        MOVE, {name: np.pad(columns[name], ((0, 0), (0, 1))) for name in MOVE.names or ()}
    )
    moves["risk"][np.arange(moves.shape[1]) > stored["highest"][:, None]] = ILLEGAL
    return moves


def _records(dtype: np.dtype[Any], columns: Arrays) -> Records:
    names = dtype.names or ()
    records = np.zeros(columns[names[0]].shape, dtype)
    for name in names:
        records[name] = columns[name]
    return records


def _joined(hands: Records) -> NDArray[np.uint16]:
    """The keep that each two pairs make, all counted from the first of their size."""
    pairs = np.arange(FIRST_PAIR, FIRST[3])
    lower, upper = hands["ranks"][pairs, :2].T
    joined: NDArray[np.uint16] = hands["plus"][hands["plus"][pairs[:, None], lower], upper]
    return joined - np.uint16(FIRST_KEEP)


def _after_deal(winning: Floats) -> Floats:
    """The dealer's chance by the holes of pone and dealer once all is counted, pone first."""
    chance = np.zeros((HOLES, HOLES), np.float32)
    chance[:GOAL, GOAL:] = 1
    won, lost = (one.T.clip(0, 1) ** SHARPNESS for one in (1 - winning, winning))
    chance[:GOAL, :GOAL] = won / (won + lost)
    return chance


def _before_opposing_show(after_deal: Floats, shows: Floats) -> Floats:
    """The same for each role and starter, with the hand of that role's opponent still to count."""
    padded = np.pad(after_deal, (0, SHOW_SCORES - 1), mode="edge")
    chance = np.zeros((len(ROLES), shows.shape[1], HOLES, HOLES), np.float32)
    for points in np.flatnonzero(shows.any(axis=(0, 1))):
        share = shows[:, :, points, None, None]
        chance[PONE] += share[DEALER] * padded[:HOLES, points : points + HOLES]
        chance[DEALER] += share[PONE] * padded[points : points + HOLES, :HOLES]
    return chance
