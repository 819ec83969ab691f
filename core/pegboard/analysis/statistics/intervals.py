"""Intervals for win rates, where the games of a trial are not independent."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ERROR_RATE = 0.05
UNSEEN_VARIANCE = 2.0
"""What one more trial swept by each side would add to the variance of a level match's points.

Players that seldom differ leave too few swept trials to estimate a variance from, and without
this allowance their intervals are too narrow."""
ROUNDING = 1e-6
MANY_UNITS = 500


def critical(units: ArrayLike, error_rate: float = ERROR_RATE) -> Floats:
    """How many standard errors an interval reaches each way: Student's t."""
    freedom, places = np.unique(np.maximum(np.asarray(units) - 1.0, 1), return_inverse=True)
    if (freedom >= MANY_UNITS).all():
        # The first term of t's series is all that shows here, and spares a run SciPy's import.
        z = NormalDist().inv_cdf(1 - error_rate / 2)
        return np.asarray(z + (z**3 + z) / (4 * freedom))[places]
    from scipy.special import stdtrit

    return np.asarray(stdtrit(freedom, 1 - error_rate / 2))[places]


def allowance(rate: Floats) -> Floats:
    """UNSEEN_VARIANCE, scaled down as the variance of a game is when one side is stronger."""
    return UNSEEN_VARIANCE * 4 * rate * (1 - rate)


def win_rate_interval(
    points: Floats,
    games: ArrayLike,
    variance: Floats,
    units: ArrayLike,
    error_rate: float = ERROR_RATE,
) -> tuple[Floats, Floats]:
    """Wilson's interval, for as many independent games as would give `points` that `variance`."""
    games, units = np.asarray(games, np.float64), np.asarray(units, np.float64)
    with np.errstate(all="ignore"):
        rate = points / games
        spread = rate * (1 - rate)
        size = spread * games**2 / (variance + allowance(rate))
        pull = critical(units, error_rate) ** 2 / size
        centre = (rate + pull / 2) / (1 + pull)
        half = np.sqrt(pull * spread + pull**2 / 4) / (1 + pull)
        # Where every unit went the same way, all we know is that other kinds are this rare.
        unseen = 1 - (error_rate / 2) ** (1 / units)
    varies = (variance > ROUNDING) & (spread > 0)
    low = np.where(varies, centre - half, rate * (1 - unseen))
    high = np.where(varies, centre + half, rate + unseen * (1 - rate))
    return np.clip(low, 0, 1), np.clip(high, 0, 1)
