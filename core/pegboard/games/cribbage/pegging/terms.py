"""The numbers and types that the parts of the pegging game share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.games.cribbage import cards

Array = NDArray[Any]
Arrays = dict[str, Array]
Record = Any
Plan = NDArray[np.float32]
"""How one role pegs: a weight for each slot of the tree. A hand's cards share by their weights."""

PONE, DEALER = ROLES = (0, 1)
ROLE_NAMES = ("pone", "dealer")
RANKS, SUITS = len(cards.RANKS), len(cards.SUITS)

PASS = 0
"""The move of a player who says go. The other moves are the ranks, 1 to 13."""
MOVES = RANKS + 1
FINISH, OPENING = 0, -1
"""The play ends in the first of the situations, and begins in the last."""
LAST_CARDS = 2
"""With this many left the play is at an *ending*: no choice remains that turns on a hidden card."""
