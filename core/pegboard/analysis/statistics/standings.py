"""Standings and head-to-head results, with 95% intervals."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pegboard.analysis.statistics.intervals import win_rate_interval
from pegboard.analysis.statistics.ratings import rate_players
from pegboard.analysis.statistics.tally import Tally

COMMON_COLUMNS = (
    *("player", "games", "wins", "draws", "losses", "faults"),
    *("win_rate", "low", "high", "elo", "elo_low", "elo_high", "tied_with_next"),
)
"""The columns of the standings that come before the game's own measures."""
ELO_DECIMALS = 6
"""Equal scores must get equal ratings, whatever the order of the sums."""


def standings(tally: Tally, by_player: pd.DataFrame) -> pd.DataFrame:
    """A row a player, highest rating first. `by_player` has `faults` and the game's measures."""
    games, points = tally.player_games, tally.player_points
    wins, draws = tally.by_player(tally.wins), tally.by_player(tally.draws)
    counts = {"games": games, "wins": wins, "draws": draws, "losses": games - wins - draws}
    low, high = win_rate_interval(points, games, np.diag(tally.covariance), tally.player_units)
    ratings = rate_players(tally)
    elo = ratings.elo.round(ELO_DECIMALS) + 0.0  # never -0.0
    table = pd.DataFrame(
        {
            "player": pd.Series(tally.players, dtype=str),
            **{name: column.astype(np.int64) for name, column in counts.items()},
            "faults": by_player["faults"].to_numpy(),
            "win_rate": points / np.where(games > 0, games, np.nan),
            "low": low,
            "high": high,
            "elo": elo,
            "elo_low": elo - ratings.reach,
            "elo_high": elo + ratings.reach,
            "tied_with_next": False,
        }
    )
    for name in by_player.columns[1:]:
        table[name] = by_player[name].to_numpy()
    table = table.sort_values(["elo", "player"], ascending=[False, True])
    rated = table.index[table["games"] > 0].to_numpy(np.int64)
    table.loc[rated[:-1], "tied_with_next"] = ratings.tied(rated[:-1], rated[1:])
    return table.reset_index(drop=True)


def pairs(tally: Tally) -> pd.DataFrame:
    """A row for each two players that have met, both ways round."""
    names, met = np.array(tally.players, object), tally.meetings
    low, high = met.interval()
    columns = {
        "player": (names[met.first], names[met.second]),
        "opponent": (names[met.second], names[met.first]),
        "games": (met.games, met.games),
        "win_rate": (met.rate, replace(met, points=met.contested - met.points).rate),
        "low": (low, 1 - high),
        "high": (high, 1 - low),
    }
    table = pd.DataFrame({name: np.concatenate(both) for name, both in columns.items()})
    table = table.astype({"player": str, "opponent": str})
    return table.sort_values(["player", "opponent"], ignore_index=True)
