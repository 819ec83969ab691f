"""Bradley-Terry ratings on the Elo scale, with errors clustered by trial.

Every run ends here, so nothing from SciPy is used: importing it takes longer than the fit.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pegboard.analysis.statistics.intervals import allowance, critical
from pegboard.analysis.statistics.tally import Floats, Integers, Tally

ELO_A_LOGIT = 400 / math.log(10)
MOST_STEPS = 200
MOST_HALVINGS = 30
CLOSE_ENOUGH = 1e-7
"""In logits. Newton's method squares the error, so the step that ends it leaves far less."""


@dataclass(frozen=True)
class Ratings:
    """Elo by player. It averages 0 in each group, and is NaN for a player with no games."""

    elo: Floats
    covariance: Floats
    units: Floats
    group: Integers
    """Players share a number here if a chain of pairings links them."""

    @property
    def reach(self) -> Floats:
        """For each player, half the width of its interval."""
        return critical(self.units) * np.sqrt(np.diag(self.covariance))

    def tied(self, one: Integers, other: Integers) -> NDArray[np.bool_]:
        """For each pair of players, whether the interval of their difference holds 0."""
        both = self.covariance[one, one] + self.covariance[other, other]
        error = np.sqrt(np.maximum(both - 2 * self.covariance[one, other], 0))
        reach = critical(np.minimum(self.units[one], self.units[other])) * error
        apart = np.abs(self.elo[one] - self.elo[other]) > reach
        return np.asarray(~apart | (self.group[one] != self.group[other]))


def rate_players(tally: Tally) -> Ratings:
    """Fit the ratings, and estimate their covariance by the sandwich formula."""
    group = groups(len(tally.players), tally.first, tally.second)
    model = _Model(tally, group)
    strength = model.fit()
    chance = _chance(strength[tally.first] - strength[tally.second])
    virtual = model.virtual * ((chance**2 + (1 - chance) ** 2) / 2 + allowance(chance))
    # One unit says nothing of the variance, so its games are taken to be independent.
    alone = (tally.units == 1) * tally.games * chance * (1 - chance)
    meat = tally.covariance + _laplacian(tally, virtual + alone)
    bread = np.linalg.inv(model.information(strength)) * ELO_A_LOGIT
    elo = np.where(tally.player_games > 0, strength * ELO_A_LOGIT, np.nan)
    return Ratings(elo, bread @ meat @ bread, tally.player_units, group)


def groups(players: int, first: Integers, second: Integers) -> Integers:
    """For each player, the lowest-numbered one that a chain of pairings links it to."""
    group = np.arange(players)
    while (group[first] != group[second]).any():
        np.minimum.at(group, first, group[second])
        np.minimum.at(group, second, group[first])
    return group


class _Model:
    """The likelihood of the games, and of one virtual draw for each player.

    The draw is shared among a player's opponents. It keeps a perfect score's rating finite.
    """

    def __init__(self, tally: Tally, group: Integers) -> None:
        self._tally = tally
        ones = np.ones(len(tally.first))
        opponents = tally.by_player(ones, ones)
        self.virtual: Floats = 1 / np.minimum(opponents[tally.first], opponents[tally.second])
        self._games, self._points = tally.games + self.virtual, tally.points + self.virtual / 2
        self._linked = group[:, None] == group

    def fit(self) -> Floats:
        """The likeliest strengths in logits, by Newton's method with its steps halved as needed."""
        strength = np.zeros(len(self._tally.players))
        for _ in range(MOST_STEPS):
            surplus = self._points - self._games * _chance(self._gaps(strength))
            gradient = self._tally.by_player(surplus, -surplus)
            step = np.linalg.solve(self.information(strength), gradient)
            if np.abs(step).max(initial=0) < CLOSE_ENOUGH:
                return np.asarray(strength + step)
            strength = strength + self._shortened(strength, np.asarray(step, np.float64))
        return strength

    def information(self, strength: Floats) -> Floats:
        """The negative Hessian, made invertible by a term that holds each group's mean at 0."""
        gaps = self._gaps(strength)
        hessian = _laplacian(self._tally, self._games * _chance(gaps) * _chance(-gaps))
        hessian += self._linked
        return hessian

    def _shortened(self, strength: Floats, step: Floats) -> Floats:
        floor = self._log_likelihood(strength) * (1 + 1e-12)  # rounding is no loss
        for _ in range(MOST_HALVINGS):
            if self._log_likelihood(strength + step) >= floor:
                break
            step = step / 2
        return step

    def _log_likelihood(self, strength: Floats) -> float:
        gaps, lost = self._gaps(strength), self._games - self._points
        return float(np.sum(self._points * _log_chance(gaps) + lost * _log_chance(-gaps)))

    def _gaps(self, strength: Floats) -> Floats:
        return np.asarray(strength[self._tally.first] - strength[self._tally.second])


def _laplacian(tally: Tally, variances: Floats) -> Floats:
    """The covariance of players' totals, if pairings had these variances and were independent."""
    matrix = np.diag(tally.by_player(variances, variances))
    matrix[tally.first, tally.second] = matrix[tally.second, tally.first] = -variances
    return matrix


def _log_chance(gap: Floats) -> Floats:
    return np.asarray(-np.logaddexp(0, -gap))


def _chance(gap: Floats) -> Floats:
    """The chance to win of a player who is stronger by `gap` logits."""
    return np.exp(_log_chance(gap))
