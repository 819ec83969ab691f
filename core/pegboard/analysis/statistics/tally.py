"""The sums that every statistic is made from, gathered in bounded memory.

The independent unit is the trial, or under `series` the mirrored series. Every pairing plays the
same units, so players' results are correlated, and `covariance` holds how.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit.heat import DRAW
from pegboard.results.manifest import Manifest
from pegboard.results.shards import Shard

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

CELLS_A_WINDOW = 1 << 21
MOST_UNITS_A_WINDOW = 1 << 17
CACHED_SHARDS = 128
"""Enough for a stretch of a wide field, at half a megabyte each."""

PIECE = np.dtype([(name, np.int64) for name in ("shard", "offset", "pairing", "start", "stop")])
"""A block: its file, how many units come before it there, and the units that it holds."""


@dataclass(frozen=True)
class Tally:
    """Sums by pairing and by player. A win is a point and a draw is half."""

    players: list[str]
    games_a_unit: int
    first: Integers
    """For each pairing, one player's index. The other sums by pairing are from that side."""
    second: Integers
    units: Integers
    points: Floats
    draws: Floats
    variance: Floats
    """For each pairing, the estimated variance of `points`."""
    covariance: Floats
    """Between players, the estimated covariance of their total points."""

    @property
    def games(self) -> Integers:
        """For each pairing."""
        return self.units * self.games_a_unit

    @functools.cached_property
    def player_games(self) -> Floats:
        """For each player."""
        return self.by_player(self.games, self.games)

    @functools.cached_property
    def player_points(self) -> Floats:
        """For each player."""
        return self.by_player(self.points, self.games - self.points)

    @functools.cached_property
    def player_units(self) -> Floats:
        """For each player, the units of its longest pairing."""
        return _longest(len(self.players), self.first, self.second, self.units)

    def by_player(self, of_first: NDArray[Any], of_second: NDArray[Any]) -> Floats:
        """Add up figures for each side of each pairing, by player."""
        size = len(self.players)
        sums = np.bincount(self.first, of_first, size) + np.bincount(self.second, of_second, size)
        return np.asarray(sums, np.float64)


def unit_leads(winner: NDArray[Any], series: int) -> NDArray[np.signedinteger]:
    """From a block's `winner` seats, its first player's wins less losses in each unit."""
    by_seat = (winner == 0).view(np.int8) - (winner == 1).view(np.int8)
    leads: NDArray[np.signedinteger] = by_seat[0::2] - by_seat[1::2]
    return leads if series == 1 else leads.reshape(-1, series).sum(axis=1, dtype=np.int32)


def tally(manifest: Manifest, shards: Sequence[Shard]) -> Tally:
    """Read the winners, once if every pairing has played the same units, and otherwise twice."""
    games = _Games(manifest, shards)
    units = np.maximum(games.units, 1)
    leads, squares, products = games.moments(np.zeros(len(units)))
    if games.balanced:
        totals = np.zeros(len(games.players))
        np.add.at(totals, games.first, leads)
        np.subtract.at(totals, games.second, leads)
        squares -= leads * (leads / units)
        products -= np.outer(totals, totals / units.max(initial=1))
    else:
        _, squares, products = games.moments(leads / units)
    # A point is two of lead, and each mean costs a degree of freedom.
    longest = _longest(len(games.players), games.first, games.second, units)
    scale = np.sqrt(longest / np.maximum(longest - 1, 1)) / 2
    products *= np.outer(scale, scale)
    return Tally(
        players=games.players,
        games_a_unit=2 * games.series,
        first=games.first,
        second=games.second,
        units=units,
        points=units * games.series + leads / 2,
        draws=np.bincount(games.pieces["pairing"], games.draws, len(units)).astype(np.float64),
        variance=squares * units / np.maximum(units - 1, 1) / 4,
        covariance=products,
    )


def _longest(players: int, first: Integers, second: Integers, units: Integers) -> Floats:
    longest = np.zeros(players)
    for side in (first, second):
        np.maximum.at(longest, side, units)
    return longest


class _Games:
    """The blocks between current players, to be read a window of units at a time."""

    def __init__(self, manifest: Manifest, shards: Sequence[Shard]) -> None:
        self.players = [one.name for one in manifest.config.players]
        self.series, self._shards = manifest.config.series, shards
        index = {name: number for number, name in enumerate(self.players)}
        pairings: dict[tuple[int, int], int] = {}

        def pieces() -> Iterator[tuple[int, ...]]:
            for number, shard in enumerate(shards):
                for block, rows in shard.ledger.slices():
                    if block.first in index and block.second in index:
                        sides = index[block.first], index[block.second]
                        pairing = pairings.setdefault(sides, len(pairings))
                        offset, start, stop = (
                            trials // self.series
                            for trials in (rows.start // 2, block.start, block.stop)
                        )
                        yield number, offset, pairing, start, stop

        self.pieces = np.fromiter(pieces(), PIECE)
        self.first, self.second = np.array(list(pairings), np.int64).reshape(-1, 2).T
        lengths = self.pieces["stop"] - self.pieces["start"]
        self.units = np.bincount(self.pieces["pairing"], lengths, len(pairings)).astype(np.int64)
        self._end = int(self.pieces["stop"].max(initial=0))
        self.balanced = bool((self.units == self._end).all())
        self.draws = np.zeros(len(self.pieces))
        """For each piece. It is filled in as the files are read."""

    def moments(self, centres: Floats) -> tuple[Floats, Floats, Floats]:
        """Of the leads less `centres`: sums and squares by pairing, and products by player."""
        leads_in = functools.lru_cache(CACHED_SHARDS)(self._read)
        sums, squares = np.zeros((2, len(centres)))
        products = np.zeros((len(self.players), len(self.players)))
        for window, pieces in self._windows():
            totals = np.zeros((len(self.players), len(window)))
            for shard, offset, pairing, start, stop in pieces.tolist():
                low, high = max(start, window.start), min(stop, window.stop)
                leads = leads_in(shard)[offset + low - start : offset + high - start]
                departures = leads.astype(np.float64)
                if centres[pairing]:
                    departures -= centres[pairing]
                sums[pairing] += departures.sum()
                squares[pairing] += np.einsum("i,i", departures, departures)
                columns = slice(low - window.start, high - window.start)
                totals[self.first[pairing], columns] += departures
                totals[self.second[pairing], columns] -= departures
            products += totals @ totals.T
        return sums, squares, products

    def _read(self, shard: int) -> NDArray[np.signedinteger]:
        winner = self._shards[shard].columns(["winner"])["winner"]
        if (drawn := winner == DRAW).any():
            inside = np.flatnonzero(self.pieces["shard"] == shard)
            pieces, size = self.pieces[inside], 2 * self.series
            ends = pieces["offset"] + pieces["stop"] - pieces["start"]
            rows = np.flatnonzero(drawn)
            self.draws[inside] = rows.searchsorted(ends * size)
            self.draws[inside] -= rows.searchsorted(pieces["offset"] * size)
        return unit_leads(winner, self.series)

    def _windows(self) -> Iterator[tuple[range, NDArray[Any]]]:
        """Ranges of units that fit in memory for all players, each with the pieces inside it."""
        starts, stops = self.pieces["start"], self.pieces["stop"]
        length = min(CELLS_A_WINDOW // max(len(self.players), 1), MOST_UNITS_A_WINDOW)
        for start in range(0, self._end, length):
            window = range(start, min(start + length, self._end))
            yield window, self.pieces[(starts < window.stop) & (stops > window.start)]
