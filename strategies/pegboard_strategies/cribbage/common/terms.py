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
JACK = 11
HEELS = 2
MOST_COUNT = 31
