"""What each swept parameter does to the win rate, alone and together with another.

Only players that differ in nothing else are compared. So where a switch needs another, it is
judged only where that one is on, with no knowledge of which needs which.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from pegboard.analysis.statistics.intervals import UNSEEN_VARIANCE, critical
from pegboard.analysis.statistics.sweeps import Sweep
from pegboard.analysis.statistics.tally import Tally

FIGURES = {"effect": float, "low": float, "high": float, "comparisons": int}


class Contrasts:
    """Weighted sums of players' win rates, with intervals that allow for their shared trials."""

    def __init__(self, tally: Tally, against: Sequence[str]) -> None:
        self._tally = tally
        self._per_point = 1 / np.maximum(tally.player_games, 1)
        self._rates = tally.player_points * self._per_point
        if len(against) == 1:  # against itself, the reference would score its fair share
            reference = tally.players.index(against[0])
            self._rates[reference], self._per_point[reference] = 1 / tally.seats, 0.0

    def of(self, sweep: Sweep, changes: Mapping[str, int]) -> dict[str, Any] | None:
        """The mean difference that one change makes, or the difference of differences for two."""
        sets = np.array(list(sweep.matched(changes)), np.int64)
        if not len(sets):
            return None
        signs = [prod(corner) for corner in product((-1, 1), repeat=len(changes))]
        who, weights = sets.ravel(), np.tile(signs, len(sets)) / len(sets)
        effect = float(weights @ self._rates[who])
        per_point = weights * self._per_point[who]
        variance = per_point @ self._tally.covariance[np.ix_(who, who)] @ per_point
        variance += UNSEEN_VARIANCE * (per_point @ per_point)
        units = self._tally.player_units[who].min()
        reach = float(critical(units) * np.sqrt(variance)) if units > 1 else np.inf
        limit = len(signs) / 2
        low, high = max(effect - reach, -limit), min(effect + reach, limit)
        return {"effect": effect, "low": low, "high": high, "comparisons": len(sets)}


def effects(contrasts: Contrasts, sweeps: Iterable[Sweep]) -> pd.DataFrame:
    """A row for each value of each swept parameter, against that parameter's first value."""
    rows = [
        {"strategy": sweep.strategy, "parameter": name, "baseline": values[0], "value": values[at]}
        | figures
        for sweep in sweeps
        for name, values in ((name, sweep.values[name]) for name in sweep.swept)
        for at in range(1, len(values))
        if (figures := contrasts.of(sweep, {name: at}))
    ]
    return _table(rows, {"strategy": str, "parameter": str, "baseline": object, "value": object})


def interactions(contrasts: Contrasts, sweeps: Iterable[Sweep]) -> pd.DataFrame:
    """A row for each two parameters, strongest first. Each goes from first value to last."""
    rows = [
        {"strategy": sweep.strategy, "parameter": both[0], "other": both[1]} | figures
        for sweep in sweeps
        for both in combinations(sweep.swept, 2)
        if (figures := contrasts.of(sweep, {name: len(sweep.values[name]) - 1 for name in both}))
    ]
    table = _table(rows, {"strategy": str, "parameter": str, "other": str})
    # By the size that the games vouch for: by the estimate, the noisiest would lead. Those that
    # may be 0 follow, by how nearly they clear it.
    assured = np.maximum(table["low"], -table["high"])
    strength = assured.where(assured > 0, assured / (table["high"] - table["low"]))
    return table.iloc[np.argsort(-strength.to_numpy(), kind="stable")].reset_index(drop=True)


def largest(effects: pd.DataFrame) -> pd.DataFrame:
    """Each parameter's largest effect, from the most helpful down."""
    by_size = effects.sort_values("effect", key=abs, ascending=False, kind="stable")
    chosen = by_size.drop_duplicates(["strategy", "parameter"])
    return chosen.sort_values("effect", ascending=False, kind="stable")


def labels(table: pd.DataFrame) -> list[str]:
    """For each row of effects or interactions, a few words that say what changed."""

    def label(row: Any) -> str:
        if "other" in table:
            return f"{row.parameter} with {row.other}"
        if row.baseline is False and row.value is True:
            return str(row.parameter)
        return f"{row.parameter}: {row.baseline} to {row.value}"

    several = table["strategy"].nunique() > 1
    return [f"{row.strategy}, " * several + label(row) for row in table.itertuples()]


def _table(rows: list[dict[str, Any]], keys: Mapping[str, type]) -> pd.DataFrame:
    kinds = {**keys, **FIGURES}
    return pd.DataFrame(
        {name: pd.Series([row[name] for row in rows], dtype=kind) for name, kind in kinds.items()}
    )
