"""Views and moves as the columns of `pegboard record`, without making a view of each row."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pegboard.gamekit import Sitting
from pegboard.games.cribbage.cards import DECK, NO_CARD
from pegboard.games.cribbage.views import CARD_FIELDS, SHOWN_ALWAYS, SHOWN_IN_THE_PLAY, Rows

NAMES = pa.array(map(str, DECK))
HISTORIES = ("history", "previous_history")


def view_columns(rows: Rows, keys: NDArray[np.uint64]) -> dict[str, Any]:
    """The same as `to_dict` gives for each row."""
    names = (*SHOWN_ALWAYS, *SHOWN_IN_THE_PLAY, "opponent_said_go", *HISTORIES)
    seeds = (keys >> Sitting.DROPPED_BITS).astype(np.int64)
    return {name: _column(rows, name) for name in names} | {"seed": seeds}


def spelt_moves(moves: NDArray[Any]) -> pa.Array:
    """Each move as it is typed, lowest card first."""
    return pc.binary_join_element_wise(*map(_cards, np.sort(moves).T), " ")


def _column(rows: Rows, name: str) -> Any:
    values = rows[name]
    if name not in CARD_FIELDS:
        return values if values.dtype == np.bool_ else values.astype(np.int64)
    if values.ndim == 1:
        return _cards(values)
    used = values != NO_CARD
    items = _cards(values[used])
    if name in HISTORIES:
        mine = pa.array(rows[f"{name}_mine"][used].astype(np.bool_))
        items = pa.StructArray.from_arrays([mine, items], ["mine", "card"])
    return pa.ListArray.from_arrays(np.append(0, used.sum(axis=1).cumsum()).astype(np.int32), items)


def _cards(codes: NDArray[Any]) -> pa.Array:
    """Null for a go, and for no card."""
    return NAMES.take(pa.array(codes, mask=codes < 0))
