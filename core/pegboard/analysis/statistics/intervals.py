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
SERIES_REACH = 0.15
"""While z squared is below this share of the freedom, the series for t is good to six digits."""


def critical(units: ArrayLike, error_rate: float = ERROR_RATE) -> Floats:
    """How many standard errors an interval reaches each way: Student's t."""
    freedom, places = np.unique(np.maximum(np.asarray(units) - 1.0, 1), return_inverse=True)
    z = NormalDist().inv_cdf(1 - error_rate / 2)
    if (z**2 < SERIES_REACH * freedom).all():  # which spares a run SciPy's import
        # Abramowitz and Stegun, 26.7.5
        terms = (
            (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (z**3 + z) / 4,
            z,
        )
        return np.asarray(np.polyval(terms, 1 / freedom), np.float64)[places]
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
