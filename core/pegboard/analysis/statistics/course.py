"""How the games went, whoever played them: the first seat's edge, and their lengths."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pegboard.analysis.statistics.intervals import win_rate_interval
from pegboard.gamekit.heat import DRAW
from pegboard.results.manifest import Manifest
from pegboard.results.shards import Shard

CLUSTERS = 1 << 16
"""Units are dealt into this many piles. Piles are independent too, and memory stays flat."""


@dataclass(frozen=True)
class Course:
    """Figures over all the games that were played to the end."""

    games: int
    first_seat: tuple[float, float, float]
    """Its win rate, with the two ends of the interval."""
    lengths: pd.Series
    """The number of games, by their `turns`."""

    @property
    def mean_length(self) -> float:
        """In turns."""
        return float(np.average(self.lengths.index, weights=self.lengths))

    def length_at(self, share: float) -> int:
        """The fewest turns that `share` of the games end within."""
        return int(self.lengths.index[self.lengths.cumsum().searchsorted(share * self.games)])


def course(manifest: Manifest, shards: Sequence[Shard]) -> Course | None:
    """Read the games a file at a time, leaving out forfeits. None if that leaves none."""
    playing, series = {one.name for one in manifest.config.players}, manifest.config.series
    points, games = np.zeros((2, CLUSTERS))
    lengths = pd.Series(dtype=np.int64)
    for shard in shards:
        blocks, columns = shard.ledger.blocks, shard.columns(["winner", "turns", "fault_seat"])
        current = [playing.issuperset(block.pairing) for block in blocks]
        counts = np.repeat(current, [block.games for block in blocks]) & (
            columns["fault_seat"] == 0
        )
        won = counts * ((columns["winner"] == 0) + (columns["winner"] == DRAW) / 2)
        trials = np.concatenate([np.arange(block.start, block.stop) for block in blocks])
        pile = trials // series % CLUSTERS
        points += np.bincount(pile, won[0::2] + won[1::2], CLUSTERS)
        games += np.bincount(pile, counts[0::2].astype(np.float64) + counts[1::2], CLUSTERS)
        lengths = lengths.add(pd.Series(columns["turns"][counts]).value_counts(), fill_value=0)
    total, piles = games.sum(), np.count_nonzero(games)
    if not total:
        return None
    rate = points.sum() / total
    variance = np.sum((points - rate * games) ** 2) * piles / max(piles - 1, 1)
    low, high = win_rate_interval(points.sum(keepdims=True), total, variance, piles)
    first_seat = float(rate), low.item(), high.item()
    return Course(int(total), first_seat, lengths.sort_index().astype(np.int64))
