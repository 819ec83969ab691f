"""Ratings on the Elo scale, with errors clustered by trial.

The model is Luce's: at any table, chances of winning are in the ratio of the players' strengths.
For two seats that is Bradley and Terry's.

Every run ends here, so nothing from SciPy is used: importing it takes longer than the fit.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pegboard.analysis.statistics.intervals import UNSEEN_VARIANCE, Floats, Integers, critical
from pegboard.analysis.statistics.tally import Tally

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
    """Players share a number here if a chain of line-ups links them."""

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
    group = groups(tally)
    model = _Model(tally, group)
    strength = model.fit()
    both = model.products(strength)
    virtual = model.virtual[:, None] * ((1 / 2 - both) / both.shape[1] + 4 * UNSEEN_VARIANCE * both)
    # One unit says nothing of the variance, so its games are taken to be independent.
    alone = ((tally.units == 1) * tally.games)[:, None] * both
    meat = tally.covariance + _laplacian(tally, virtual + alone)
    bread = np.linalg.inv(model.information(strength)) * ELO_A_LOGIT
    elo = np.where(tally.player_games > 0, strength * ELO_A_LOGIT, np.nan)
    return Ratings(elo, bread @ meat @ bread, tally.player_units, group)


def groups(tally: Tally) -> Integers:
    """For each player, the lowest-numbered one that a chain of line-ups links it to."""
    group, first, second = (
        np.arange(len(tally.players)),
        tally.meetings.first,
        tally.meetings.second,
    )
    while (group[first] != group[second]).any():
        np.minimum.at(group, first, group[second])
        np.minimum.at(group, second, group[first])
    return group


class _Model:
    """The likelihood of the games, and of one virtual draw for each player.

    The draw is shared among a player's line-ups. It keeps a perfect score's rating finite.
    """

    def __init__(self, tally: Tally, group: Integers) -> None:
        self._tally = tally
        self.virtual: Floats = 1 / tally.by_player(np.ones(1))[tally.lineups].min(axis=1)
        self._games = (tally.games + self.virtual)[:, None]
        self._points = tally.points + self.virtual[:, None] / tally.seats
        self._linked = group[:, None] == group

    def fit(self) -> Floats:
        """The likeliest strengths in logits, by Newton's method with its steps halved as needed."""
        strength = np.zeros(len(self._tally.players))
        for _ in range(MOST_STEPS):
            surplus = self._points - self._games * np.exp(self._log_chances(strength))
            gradient = self._tally.by_player(surplus)
            step = np.linalg.solve(self.information(strength), gradient)
            if np.abs(step).max(initial=0) < CLOSE_ENOUGH:
                return np.asarray(strength + step)
            strength = strength + self._shortened(strength, np.asarray(step, np.float64))
        return strength

    def information(self, strength: Floats) -> Floats:
        """The negative Hessian, made invertible by a term that holds each group's mean at 0."""
        hessian = _laplacian(self._tally, self._games * self.products(strength))
        hessian += self._linked
        return hessian

    def products(self, strength: Floats) -> Floats:
        """By line-up and by each two places in it, the product of their chances."""
        chances, (one, other) = self._log_chances(strength), np.triu_indices(self._tally.seats, 1)
        return np.asarray(np.exp(chances[:, one] + chances[:, other]))

    def _shortened(self, strength: Floats, step: Floats) -> Floats:
        floor = self._log_likelihood(strength) * (1 + 1e-12)  # rounding is no loss
        for _ in range(MOST_HALVINGS):
            if self._log_likelihood(strength + step) >= floor:
                break
            step = step / 2
        return step

    def _log_likelihood(self, strength: Floats) -> float:
        return float(np.sum(self._points * self._log_chances(strength)))

    def _log_chances(self, strength: Floats) -> Floats:
        seated = strength[self._tally.lineups]
        gaps = seated[:, None, :] - seated[:, :, None]
        return np.asarray(-np.logaddexp.reduce(gaps, axis=2))


def _laplacian(tally: Tally, variances: Floats) -> Floats:
    """The covariance of players' totals, if each two seats traded points with these variances."""
    size = len(tally.players)
    one, other = (tally.lineups[:, places].ravel() for places in np.triu_indices(tally.seats, 1))
    traded = np.bincount(one * size + other, variances.ravel(), size * size).reshape(size, size)
    traded = traded + traded.T
    return np.asarray(np.diag(traded.sum(axis=1)) - traded, np.float64)
