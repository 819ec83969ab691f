"""Who sits with whom, and in what order round the table."""

import itertools
import math
import random
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pegboard.results.blocks import Lineup, lineup_of, rotations

FEW, SMALLEST_SAMPLE = 500, 200
"""Up to so many line-ups all are played; and a sample has at least so many."""
FEW_COMPANIES = 60
"""The same as FEW, for the ways of seating a gauntlet's references after one player."""
SWEEPS = 4
NEIGHBOURS_WEIGHT = 3


def round_robin(players: Iterable[str], seats: int, seed: int) -> list[Lineup]:
    """Every table in every order if those are few, and otherwise a balanced sample."""
    names = sorted(players)
    if how_many(seats, len(names)) < _orders(len(names), seats):
        return sorted(map(lineup_of, _sample(names, seats, _patterns(len(names)), seed)))
    tables = itertools.combinations(names, seats)
    return sorted((first, *one) for first, *rest in tables for one in itertools.permutations(rest))


def gauntlet(players: Iterable[str], against: Iterable[str], seats: int, seed: int) -> list[Lineup]:
    """Each player with the same companies of references, who play as copies if they are too few."""
    names, places = sorted(against), seats - 1
    companies: Iterable[Sequence[str]] = itertools.permutations(names, places)
    if len(names) < places:
        companies = [(names * seats)[first : first + places] for first in range(len(names))]
    elif how_many(seats, 1, len(names)) < math.perm(len(names), places):
        companies = _sample(names, places, len(names) - 1, seed)
    seated = ((one, *company) for one, company in itertools.product(players, companies))
    return sorted({lineup_of(one) for one in seated if len(set(one)) > 1})


def how_many(seats: int, players: int, references: int = 0) -> int:
    """The line-ups of a round robin; or at most, those of a gauntlet."""
    if not references:
        every = _orders(players, seats)
        return every if every <= FEW else min(every, players * _patterns(players))
    every = math.perm(references, seats - 1) or references
    return players * (every if every <= FEW_COMPANIES else min(every, math.perm(references, 2)))


def _orders(players: int, seats: int) -> int:
    return math.perm(players, seats) // seats


def _patterns(players: int) -> int:
    """A multiple of the distances between players, so that each can come up equally often."""
    return (players - 1) * math.ceil(SMALLEST_SAMPLE / (players * (players - 1)))


def _sample(names: Sequence[str], seats: int, patterns: int, seed: int) -> list[tuple[str, ...]]:
    """Put the players in a ring, choose patterns of places in it, and turn each all the way round.

    Every player then sits equally often. How often two meet, or one follows another, depends only
    on how often the patterns have their distance, which is evened out.
    """
    chance = random.Random(f"line-ups {seed}")  # `random()` is the same in every Python
    ring = sorted(names, key=lambda _: chance.random())
    design = _Design(len(ring), seats, chance)
    for _ in range(patterns):
        design.add()
    for _, pattern, seat in itertools.product(range(SWEEPS), design.patterns, range(seats)):
        design.improve(pattern, seat)
    return [
        tuple(ring[(place + turn) % len(ring)] for place in pattern)
        for pattern in design.patterns
        for turn in range(len(ring))
    ]


class _Design:
    """Patterns of places in a ring, and how often they have each distance."""

    def __init__(self, size: int, seats: int, chance: random.Random) -> None:
        self.patterns: list[list[int]] = []
        self._size, self._seats, self._chance = size, seats, chance
        self._apart, self._following = np.zeros((2, size))
        self._shapes: set[tuple[int, ...]] = set()

    def add(self) -> None:
        """Add a pattern at random."""
        pattern: list[int] = []
        while len(set(pattern)) < self._seats or not self._is_new(pattern):
            pattern = [int(self._chance.random() * self._size) for _ in range(self._seats)]
        self.patterns.append(pattern)
        self._count(pattern, 1)

    def improve(self, pattern: list[int], seat: int) -> None:
        """Move one seat to the place that leaves the distances most even, swapping if taken."""
        self._count(pattern, -1)
        places = (np.arange(self._size) + int(self._chance.random() * self._size)) % self._size
        options = np.where(places[:, None] == pattern, pattern[seat], pattern)
        options[:, seat] = places
        apart, following = self._distances(options)
        cost = _rise(self._apart, apart) + NEIGHBOURS_WEIGHT * _rise(self._following, following)
        ranked = (options[at].tolist() for at in cost.argsort(kind="stable"))
        pattern[:] = next(one for one in ranked if self._is_new(one))
        self._count(pattern, 1)

    def _distances(self, patterns: NDArray[np.int64]) -> tuple[NDArray[np.int64], ...]:
        """For each pattern: those between any two of its places, and from each to the next."""
        one, other = np.nonzero(~np.eye(self._seats, dtype=bool))
        gaps = patterns[:, one] - patterns[:, other], np.roll(patterns, -1, axis=1) - patterns
        return tuple(each % self._size for each in gaps)

    def _count(self, pattern: list[int], change: int) -> None:
        apart, following = self._distances(np.array([pattern]))
        np.add.at(self._apart, apart, change)
        np.add.at(self._following, following, change)
        self._shapes ^= set(self._turns(pattern))

    def _turns(self, pattern: list[int]) -> list[tuple[int, ...]]:
        """The pattern's steps from seat to seat, starting at each seat."""
        return rotations(
            [(pattern[at] - pattern[at - 1]) % self._size for at in range(self._seats)]
        )

    def _is_new(self, pattern: list[int]) -> bool:
        """Whether turning it gives no line-up twice, nor one that another pattern gives."""
        turns = set(self._turns(pattern))
        return len(turns) == self._seats and self._shapes.isdisjoint(turns)


def _rise(counts: NDArray[np.float64], added: NDArray[np.int64]) -> NDArray[np.float64]:
    """For each row of distances, what adding them does to the sum of the squared counts."""
    ordered = np.sort(added, axis=1)
    column = np.arange(added.shape[1])
    run_starts = np.maximum.accumulate(column * (np.diff(ordered, prepend=-1) != 0), axis=1)
    repeats = (column - run_starts).sum(axis=1)
    return np.asarray(counts[added].sum(axis=1) + repeats)
