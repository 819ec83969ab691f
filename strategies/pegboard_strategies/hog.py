"""The shipped Hog strategies."""

from __future__ import annotations

import pegboard
from pegboard.games import hog

BEST_ON_AVERAGE = 6


@pegboard.strategy("hog")
def fixed(view: hog.View, n: int | None = None) -> int:
    """Always throw `n` dice. Five and six score the most on average."""
    most = view.rules.dice
    if n is not None and not 1 <= n <= most:
        raise pegboard.InvalidCombination(f"n is {n}, but must be from 1 to {most}.")
    return n or min(BEST_ON_AVERAGE, most)


@pegboard.strategy("hog")
def optimal(view: hog.View) -> int:
    """Throw the number of dice with the best chance against optimal play."""
    return hog.solve(view.rules).dice(view)


@pegboard.strategy("hog", name="random")
class Random:
    """Throw any number of dice up to `most`, each as likely as the others."""

    def __init__(self, most: int = 10) -> None:
        if most < 1:
            raise pegboard.InvalidCombination(f"most is {most}, but must be at least 1.")
        self.most = most

    def dice(self, view: hog.View) -> int:
        return 1 + int(view.rng.random() * min(self.most, view.rules.dice))
