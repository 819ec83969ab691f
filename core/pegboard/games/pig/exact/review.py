"""What a player gives away, and where."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pegboard.games.pig.exact.contest import layout, solved
from pegboard.games.pig.exact.mistakes import KINDS, SUMS, add_up_mistakes, regions
from pegboard.games.pig.exact.solver import Contest
from pegboard.games.pig.exact.visits import count_visits
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.tabulate.survey import Tabulation

EXPLANATION = (
    "The cost is the points of winning chance given up, and all the costs add up to the shortfall "
    "from 50%. The last column is the position that costs most, with the player's own score first."
)


class Review(NamedTuple):
    """How a player does against optimal play."""

    against_optimal: float
    """Its chance of winning, averaged over both seats."""
    mistakes: pd.DataFrame
    """A row for each kind of mistake in each region, costliest first, with the fields of SUMS.

    The costs add up to one half less `against_optimal`.
    """
    contest: Contest
    """Side 0 is the player, and side 1 plays optimally."""


def review(rules: Rules, player: Tabulation) -> Review:
    """Follow the player's games against optimal play."""
    optimal = solved(rules, None, None)
    # Side 1 goes on choosing by the optimal values, as it knows nothing of whom it faces.
    contest = optimal._replace(tables=(player.table, optimal.tables[1]), free=(False, True))
    visits = count_visits(contest, *layout(rules, player, player))
    names, region = regions(rules, visits)
    sums = np.zeros((len(names), len(KINDS)), SUMS)
    add_up_mistakes(contest, visits, optimal, region, sums)
    table = pd.DataFrame(sums.ravel()).assign(
        region=np.repeat(names, len(KINDS)), kind=np.tile(KINDS, len(names))
    )
    made = table[table["cost"] > 0].sort_values("cost", ascending=False, ignore_index=True)
    return Review(0.5 - float(made["cost"].sum()), made, contest)


def in_words(mistakes: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """Some rows of a review's mistakes, as text."""

    def position(row: Any) -> str:
        turn = f", turn {row.turn // 2 + 1}" if rules.rounds else ""
        return f"{row.score}-{row.opponent_score} with {row.turn_total} in hand{turn}"

    cells = {
        "when": mistakes["region"],
        "mistake": mistakes["kind"],
        "times a game": mistakes["arises"].map("{:.3f}".format),
        "cost": (100 * mistakes["cost"]).map("{:.3f}".format),
        "above all at": [position(row) for row in mistakes.itertuples()],
    }
    return pd.DataFrame(cells)
