"""Laying six cards out as one of the 15 discards."""

from typing import Any

from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import DEALT, SPLITS


@pegboard.kernel(inline="always")
def arrange(dealt: NDArray[Any], split: int, cards: NDArray[Any]) -> None:
    """Fill `cards` with the four that `split` keeps, then the two that it throws."""
    for place in range(DEALT):
        cards[place] = dealt[SPLITS[split, place]]
