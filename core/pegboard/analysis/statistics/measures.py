"""Totals by player that are not about winning: faults, and what the game measures."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pegboard.analysis.statistics.standings import COMMON_COLUMNS
from pegboard.analysis.statistics.tally import Floats
from pegboard.gamekit.game import Game
from pegboard.gamekit.outcome import NUMBERS, blaming_game
from pegboard.results.manifest import Manifest
from pegboard.results.shards import Shard


def measure(
    manifest: Manifest, shards: Sequence[Shard], game: Game | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By player: `faults` with the means of `Game.measures`; and the means of `Game.breakdown`."""
    players = [one.name for one in manifest.config.players]
    hooks = [hook for hook in ("measures", "breakdown") if _provides(game, hook)]
    wanted = ["fault_seat", *([*NUMBERS, "winner", *manifest.columns] if hooks else [])]
    sums = defaultdict[tuple[str, str], Floats](lambda: np.zeros(len(players)))
    faults, games = np.zeros((2, len(players)))
    for shard in shards:
        if not hooks and not shard.has_faults:
            continue
        columns, seating = shard.columns(wanted), _Seating(shard, players)
        games += seating.games
        if (at_fault := columns["fault_seat"]).any():
            faults += seating.totals((at_fault == 1, at_fault == 2))
        for hook in hooks:
            with blaming_game(type(game), f"its `{hook}`, which gives two arrays for each name"):
                for name, by_seat in getattr(game, hook)(columns).items():
                    sums[hook, name] += seating.totals(by_seat)

    def means(hook: str) -> pd.DataFrame:
        found = {
            f"game_{name}" if name in COMMON_COLUMNS else name: total
            / np.where(games, games, np.nan)
            for (source, name), total in sums.items()
            if source == hook
        }
        return pd.DataFrame(found, index=pd.Index(players, name="player"))

    measures = means("measures")
    measures.insert(0, "faults", faults.astype(np.int64))
    return measures, means("breakdown")


def _provides(game: Game | None, hook: str) -> bool:
    return game is not None and getattr(type(game), hook) is not getattr(Game, hook)


class _Seating:
    """Who sat where in one file. Blocks with a player who has left count for nobody."""

    def __init__(self, shard: Shard, players: Sequence[str]) -> None:
        index = {name: number for number, name in enumerate(players)}
        blocks = shard.ledger.blocks
        sides = np.array([[index.get(name, -1) for name in one.pairing] for one in blocks])
        games = np.array([one.games for one in blocks])
        self._players, self._current = len(players), (sides >= 0).all(axis=1)
        self._sides = sides[self._current].T
        self._trials_before = (games.cumsum() - games) // 2
        self.games, self._rows = self._by_player(games, games), int(games.sum())

    def totals(self, by_seat: Sequence[NDArray[Any]]) -> Floats:
        """Each player's sum of a figure that is given for each seat and game."""
        if np.shape(by_seat) != (2, self._rows):
            raise ValueError(f"expected {self._rows} figures for each of two seats")
        one, two = (
            np.add.reduceat(np.reshape(values, (-1, 2)), self._trials_before, dtype=np.float64)
            for values in by_seat
        )
        return self._by_player(one[:, 0] + two[:, 1], two[:, 0] + one[:, 1])

    def _by_player(self, *by_block: NDArray[Any]) -> Floats:
        sums = np.zeros(self._players)
        for side, values in zip(self._sides, by_block, strict=True):
            sums += np.bincount(side, values[self._current], self._players)
        return sums
