"""The answer to a match: who is better, if the games can say."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from pegboard.analysis.statistics.ratings import ELO_A_LOGIT
from pegboard.analysis.wording import counted, one_line, rate_with_interval

Outcome = Literal["better", "worse", "level", "undecided"]


def outcome_of(low: float, high: float, margin: float | None) -> Outcome:
    """What an interval for a win rate shows."""
    if low > 0.5:
        return "better"
    if high < 0.5:
        return "worse"
    level = margin is not None and 0.5 - margin < low and high < 0.5 + margin
    return "level" if level else "undecided"


@dataclass(frozen=True)
class Verdict:
    """How `player` did against `opponent`. Print it for the answer in words."""

    player: str
    opponent: str
    games: int
    win_rate: float
    low: float
    high: float
    margin: float | None = None
    """Set if the match was played until decided. The interval is then anytime-valid."""

    @property
    def outcome(self) -> Outcome:
        """`player` is "better", "worse" or "level" within the margin; or it is "undecided"."""
        return outcome_of(self.low, self.high, self.margin)

    @property
    def winner(self) -> str | None:
        """The name of the better player, if the games show one."""
        return {"better": self.player, "worse": self.opponent}.get(self.outcome)

    def __str__(self) -> str:
        one, other = one_line(self.player), one_line(self.opponent)
        figures = self.win_rate, self.low, self.high
        if self.outcome == "worse":
            one, other, figures = other, one, (1 - self.win_rate, 1 - self.high, 1 - self.low)
        if self.winner is not None:
            answer = f"{one} is better than {other}."
        elif self.outcome == "level" and self.margin is not None:
            answer = f"{one} and {other} are level, to within {100 * self.margin:g}% of win rate."
        else:
            answer = f"These games cannot tell {one} from {other}."
        kind = "95% interval" if self.margin is None else "anytime-valid 95% interval"
        rate = rate_with_interval(*figures, kind)
        return f"{answer}\nIn {counted(self.games, 'game')}, {one} won {rate}."


def verdict_of(pairs: pd.DataFrame, player: str, margin: float | None = None) -> Verdict:
    """The verdict on `player`, from the pairs table of a field of two."""
    (row,) = pairs[pairs["player"] == player].to_dict("records")
    return Verdict(**row, margin=margin)


def with_interval(table: pd.DataFrame, player: str, low: float, high: float) -> pd.DataFrame:
    """The standings or pairs of a field of two, given another interval for `player`'s win rate."""
    own = table["player"] == player
    table = table.assign(low=np.where(own, low, 1 - high), high=np.where(own, high, 1 - low))
    if "elo" not in table:
        return table
    # Two ratings average 0, so each is half the gap. An end at 0% or 100% keeps its finite one.
    for end, wider in (("low", min), ("high", max)):
        table[f"elo_{end}"] = [
            wider(elo, ELO_A_LOGIT / 2 * math.log(rate / (1 - rate))) if 0 < rate < 1 else elo
            for elo, rate in zip(table[f"elo_{end}"], table[end], strict=True)
        ]
    return table.assign(tied_with_next=[low <= 0.5 <= high, False])
