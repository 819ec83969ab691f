"""The numbers of the game, and the types that the kernels share."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Record = Any
"""One NumPy record. A kernel takes it by reference, whatever arrays it holds."""
Records = NDArray[Any]
Codes = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]

wide = cast(Callable[[Any], int], np.int64)
"""Widen a narrow field, so that sums do not wrap and a kernel is compiled for one type only."""

PONE, DEALER = ROLES = (0, 1)
RANKS, SUITS = 13, 4
CARDS = RANKS * SUITS
DEALT, KEPT = 6, 4
JACK = 11
HEELS = 2
FLUSH = 4
MOST_COUNT = 31
GOAL = 121
"""Every position is mapped onto a board of this length."""

PASS = 0
"""The move of a player who says go. The other moves are the ranks, 1 to 13."""
MOVES = RANKS + 1
NO_RANK = MOVES
"""Pads a list of ranks. It never fits."""

SHOW_SCORES = 32
"""Room for any count in the show, 0 to 29."""
PEG_SCORES = 16
"""Pegging of 15 or more in one deal is rare enough to count as 15."""
RACE = 8
"""Who pegs out first is tabulated for players who need up to this many points."""

OUTLOOK_UNIT = 1 / 24
RISK_UNIT = 1 / 26
"""Outlooks and risks are bytes, in steps of this many points."""
