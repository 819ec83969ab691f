"""The mean crib of each pair thrown."""

import numpy as np
import pandas as pd

from pegboard.games.cribbage.cards import RANKS
from pegboard.games.cribbage.charts.chart import Chart, Grid
from pegboard.games.cribbage.reviews.judge import mean_cribs


def chart() -> Chart:
    """The 91 pairs, to one's own crib and to the opponent's."""
    pone, dealer = mean_cribs()
    return Chart(
        "Cribbage: what a throw is worth to the crib",
        [
            Grid("You deal: add this to your hand", _each_pair_once(dealer), ".1f"),
            Grid("You are pone: take this from your hand", _each_pair_once(pone), ".1f"),
        ],
        [
            "Find the lower card at the left and the higher along the top. The figure is the mean "
            "count of the crib when the opponent throws as champion does. Keep the four cards "
            "whose mean count, with this added or taken away, is highest. Near the end of the "
            "game, the board matters more."
        ],
    )


def _each_pair_once(by_ranks: np.ndarray) -> pd.DataFrame:
    upper = np.triu(np.ones(by_ranks.shape, bool))
    return pd.DataFrame(by_ranks, list(RANKS), list(RANKS)).where(upper)
