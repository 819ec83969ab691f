"""The chance of winning by the two scores."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from pegboard.games.cribbage.cards import USUAL_GOAL
from pegboard.games.cribbage.charts.chart import Chart, Grid
from pegboard.games.cribbage.reviews.judge import chances_before_deal

WHOLE_BOARD = range(0, USUAL_GOAL, 5)
LAST_HOLES = range(USUAL_GOAL - 20, USUAL_GOAL)


def chart() -> Chart:
    """The dealer's chance before the deal: every fifth hole, and then each of the last twenty."""
    return Chart(
        "Cribbage: the dealer's chance of winning, in percent",
        [
            Grid("The whole board", _percentages(WHOLE_BOARD), ".0f"),
            Grid("The last twenty holes", _percentages(LAST_HOLES), ".0f"),
        ],
        [
            "Before the cards are dealt, find the dealer's score at the left and pone's along the "
            "top. Pone's chance is the rest. The figures are champion's, for two equal players."
        ],
    )


def _percentages(holes: Sequence[int]) -> pd.DataFrame:
    boards = [(dealer, pone, True) for dealer, pone in product(holes, holes)]
    chances = chances_before_deal(boards, USUAL_GOAL).reshape(len(holes), len(holes))
    # No game is ever certain, so nothing is rounded to 0 or 100.
    return pd.DataFrame(np.clip(100 * chances, 1, 99), holes, holes)
