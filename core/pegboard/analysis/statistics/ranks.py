"""Places in the standings, and who is not really competing for one."""

import numpy as np
import pandas as pd

SAME_RATING = 1e-4
"""In Elo. Equal results give ratings that differ only by the rounding of the fit."""
MOST = 0.5


def ranks(standings: pd.DataFrame) -> pd.Series:
    """Like 1, 2, 2, 4: equal ratings share the higher place. A player with no games has none."""
    elo = standings["elo"]
    places = pd.Series(np.arange(1, len(elo) + 1), elo.index, "Int64")
    return places.mask(elo.diff().abs() < SAME_RATING).ffill().where(standings["games"] > 0)


def forfeiting(standings: pd.DataFrame) -> list[str]:
    """The players that forfeited most of their games. A win against them shows nothing."""
    return list(standings["player"][standings["faults"] > MOST * standings["games"]])
