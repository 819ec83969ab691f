"""All that a result folder can tell, each part worked out when it is first asked for."""

from functools import cached_property

import pandas as pd
import pyarrow as pa

from pegboard.analysis.statistics.course import Course, course
from pegboard.analysis.statistics.effects import Contrasts, effects, interactions
from pegboard.analysis.statistics.sweeps import Sweep, sweeps_in
from pegboard.analysis.statistics.tally import Tally, tally
from pegboard.analysis.summary import summarize
from pegboard.gamekit.columns import FEWEST_SEATS
from pegboard.results import tables
from pegboard.results.blocks import lineup_of
from pegboard.results.inventory import inventory_of
from pegboard.results.manifest import read_manifest
from pegboard.results.parquet import Damaged
from pegboard.results.store import Store

WORKED_OUT = "The figures are worked out from the games."


def _stored_tables(store: Store) -> tuple[dict[str, pa.Table], list[str]]:
    """The summaries that the run wrote, and a sentence for each table that is damaged."""
    stored, damaged = {}, []
    for name in (*tables.SUMMARIES, tables.PLAYERS, tables.ENTRANTS):
        try:
            if (table := tables.read_table(store, name)) is not None:
                stored[name] = table
        except Damaged:
            damaged.append(f"{name} is damaged. {WORKED_OUT}")
    return stored, damaged


class Findings:
    """The tables are shared by every plot and report, so they must not be changed."""

    def __init__(self, store: Store) -> None:
        self.path = store.path
        self.manifest = read_manifest(store)
        self._stored, damaged = _stored_tables(store)
        stored = self._stored.get(tables.PAIRS)
        known = (
            zip(*stored.select([0, 1]).to_pydict().values(), strict=True)
            if stored is not None
            else ()
        )
        inventory = inventory_of(
            store,
            self.manifest,
            map(lineup_of, known)
            if self.against and self.manifest.config.seats == FEWEST_SEATS
            else (),
        )
        self.shards = inventory.counted
        self.problems = [*inventory.problems, *damaged]
        """What is wrong with the files, in sentences."""
        finished = self.manifest.complete
        self.manifest.complete &= not inventory.gaps.games
        games = self.manifest.config.seats * sum(shard.games for shard in self.shards)
        lost = {tables.STANDINGS, tables.PAIRS, tables.FAULTS} - self._stored.keys()
        if finished and not damaged:
            self.problems += [f"{name} is missing. {WORKED_OUT}" for name in sorted(lost)]
        if damaged or lost or self._stored[tables.STANDINGS]["games"].to_numpy().sum() != games:
            self._stored = {}

    @property
    def against(self) -> list[str]:
        """The references of a gauntlet."""
        return self.manifest.config.against

    @cached_property
    def _summaries(self) -> dict[str, pa.Table]:
        return self._stored or summarize(self.manifest, self.shards, None)

    @cached_property
    def standings(self) -> pd.DataFrame:
        """A row a player, best first."""
        return self._summaries[tables.STANDINGS].to_pandas()

    @cached_property
    def rated(self) -> pd.DataFrame:
        """The standings of the players that have games."""
        return self.standings[self.standings["games"] > 0]

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each pairing, both ways round."""
        return self._summaries[tables.PAIRS].to_pandas()

    @cached_property
    def players(self) -> pd.DataFrame:
        """Each player's strategy and parameters."""
        return tables.players_table(self.manifest).to_pandas()

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """Everything that was entered or handed in, with what became of it."""
        return tables.entrants_table(self.manifest).to_pandas()

    @cached_property
    def faults(self) -> pd.DataFrame:
        """Withdrawals, and each player's first forfeits."""
        return self._summaries[tables.FAULTS].to_pandas().astype({"trial": "Int64"})

    @cached_property
    def breakdown(self) -> pd.DataFrame | None:
        """Where each player's points came from, best player first, if the game says."""
        table = self._summaries.get(tables.BREAKDOWN)
        if table is None or self.rated.empty:
            return None
        return self.rated[["player"]].merge(table.to_pandas(), on="player")

    @cached_property
    def tally(self) -> Tally:
        """The sums behind the statistics."""
        return tally(self.manifest, self.shards)

    @cached_property
    def course(self) -> Course | None:
        """The first seat's edge, and the games' lengths."""
        return course(self.manifest, self.shards)

    @cached_property
    def sweeps(self) -> list[Sweep]:
        """The strategies that were swept."""
        config, rated = self.manifest.config, set(self.rated["player"])
        return sweeps_in(config, [one.name in rated for one in config.players])

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The change in win rate for each value of each swept parameter."""
        return effects(Contrasts(self.tally, self.against), self.sweeps)

    @cached_property
    def interactions(self) -> pd.DataFrame:
        """How much each swept parameter changes another's effect."""
        return interactions(Contrasts(self.tally, self.against), self.sweeps)
