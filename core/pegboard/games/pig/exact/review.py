"""What a player gives away, and where."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pegboard.games.pig.exact.contest import layout, opening_chances, solved
from pegboard.games.pig.exact.visits import MISTAKE, costliest_mistakes, count_visits
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.tabulate.survey import Tabulation
from pegboard.games.pig.tabulate.table import HOLD, ROLL


@dataclass(frozen=True)
class Review:
    """A player's chances of winning, averaged over both seats, and its costliest mistakes."""

    against_optimal: float
    against_best_response: float
    mistakes: pd.DataFrame
    """`cost` is `arises`, in times a game, by the `loss` of winning chance each time.

    The costs of all mistakes add up to one half less `against_optimal`.
    """


def review(rules: Rules, player: Tabulation, most: int) -> Review:
    """Review a player, listing up to `most` mistakes."""
    optimal = solved(rules, None, None)
    # Side 1 goes on choosing by the optimal values, as it knows nothing of whom it faces.
    contest = optimal._replace(tables=(player.table, optimal.tables[1]), free=(False, True))
    visits = count_visits(contest, *layout(rules, player, player))
    total_cost, costliest = costliest_mistakes(contest, visits, optimal, most)
    return Review(
        against_optimal=0.5 - total_cost,
        against_best_response=1 - sum(opening_chances(solved(rules, None, player))) / 2,
        mistakes=_described(pd.DataFrame(costliest, columns=MISTAKE), rules, visits.by_lead),
    )


def _described(mistakes: pd.DataFrame, rules: Rules, by_lead: bool) -> pd.DataFrame:
    position = ["lead"] if by_lead else ["score", "opponent_score"]
    if rules.rounds:
        position = ["turns_left", "opponent_turns_left", *position]
    named = mistakes.assign(
        lead=mistakes.score - mistakes.opponent_score,
        turns_left=(rules.rounds or 0) - mistakes.turn // 2,
        opponent_turns_left=(rules.rounds or 0) - (mistakes.turn + 1) // 2,
        plays=mistakes.move.map(_in_words),
        better=np.where(mistakes.should_roll, "roll", "hold"),
    ).sort_values("cost", ascending=False)
    return named[[*position, "turn_total", "plays", "better", "arises", "loss", "cost"]]


def _in_words(move: float) -> str:
    return {ROLL: "roll", HOLD: "hold"}.get(move, "forfeit" if move < 0 else f"roll {move:.0%}")
