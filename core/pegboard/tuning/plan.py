"""How a search's games are shared out. It depends on the arguments alone, never on the clock."""

import itertools
from dataclasses import dataclass

import numpy as np

from pegboard.errors import PegboardError
from pegboard.tuning.space import Space

CONFIRMATION_SHARE, PROFILE_SHARE = 0.15, 0.10
GROWTH = 10
"""The last generation has so many times the games of the first, whose candidates differ widely."""
FEWEST_GENERATIONS = 4
FEWEST_CONFIRMING = 30
"""The units below which an interval is not to be trusted."""


@dataclass(frozen=True)
class Plan:
    """Units to play: trials, or whole series, each against every opponent from every seat."""

    population: int
    generations: list[int]
    """For each, the units of all its candidates together. So are the other two."""
    confirmation: int
    profile: int

    @property
    def units(self) -> int:
        """All of them."""
        return sum(self.generations) + self.confirmation + self.profile


def share_out(space: Space, games: int, games_a_unit: int) -> Plan:
    """The plan for `games`, or an error that says how many a search needs."""
    plan = _shared(space, games, games_a_unit)
    if not _suffices(space, plan):
        rounded = (digit * 10**power for power in itertools.count(2) for digit in (1, 2, 5))
        enough = next(
            one
            for one in rounded
            if one > games and _suffices(space, _shared(space, one, games_a_unit))
        )
        raise PegboardError(
            f"{games:,} games are too few for this search: they are its whole budget. "
            f"Give {enough:,} or more."
        )
    return plan


def _shared(space: Space, games: int, games_a_unit: int) -> Plan:
    # More candidates with fewer games each find better picks, but each one has to be prepared.
    population = 12 + 2 * min(space.width, 12)
    count = max(round((space.width + 1.5) * (games / 200) ** (1 / 6)), FEWEST_GENERATIONS)
    units = games // games_a_unit
    confirmation, profile = int(units * CONFIRMATION_SHARE), int(units * PROFILE_SHARE)
    shares = np.geomspace(1, GROWTH, count)
    generations = (units - confirmation - profile) * shares / shares.sum()
    return Plan(population, [int(one) for one in generations], confirmation, profile)


def _suffices(space: Space, plan: Plan) -> bool:
    profiled = 1 + sum(len(one.samples) for one in space.parameters.values())
    return (
        plan.generations[0] >= plan.population
        and plan.confirmation >= 2 * FEWEST_CONFIRMING
        and plan.profile >= 2 * profiled
    )
