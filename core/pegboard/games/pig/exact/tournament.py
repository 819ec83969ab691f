"""A config's whole tournament, worked out exactly."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from pegboard import InvalidCombination, PegboardError
from pegboard.commandkit import config_players, note, progress_bar
from pegboard.games.pig.exact.contest import check_solvable
from pegboard.games.pig.exact.odds import chances_by_seat, table_of
from pegboard.games.pig.game import Pig

QUIET_SECONDS = 3


def exact_pairs(source: str, plugins: Iterable[object], rules: Mapping[str, Any]) -> pd.DataFrame:
    """Each pairing's chances from both seats. Players that have no table are left out."""
    tables = {}
    with config_players(source, plugins) as (game, players, pairings):
        if not isinstance(game, Pig):
            raise PegboardError(f"{source} is a tournament of {game.name}, not of Pig.")
        in_force = game.changed(**rules).rules
        check_solvable(in_force)
        for index, player in enumerate(players):
            try:
                tables[index] = table_of(player, in_force)
            except InvalidCombination as reason:
                note(f"Left out: {reason}")
    pairings = [pairing for pairing in pairings if set(pairing) <= tables.keys()]
    if not pairings:
        raise PegboardError(f"{source} has no pairing of two players that can be tabulated.")
    rows = [
        (
            players[one].name,
            players[other].name,
            *chances_by_seat(in_force, tables[one], tables[other]),
        )
        for one, other in progress_bar(
            True, iterable=pairings, unit=" pairings", delay=QUIET_SECONDS
        )
    ]
    return pairs_frame(rows)


def pairs_frame(rows: list[tuple[str, str, float, float]]) -> pd.DataFrame:
    """Rows of two names and the first one's chances by seat, with the mean of those added."""
    pairs = pd.DataFrame(rows, columns=["player", "opponent", "moving_first", "moving_second"])
    return pairs.assign(win_rate=(pairs.moving_first + pairs.moving_second) / 2)


def exact_standings(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each player's mean chance over its pairings, best first."""
    reverse = pairs.assign(player=pairs.opponent, win_rate=1 - pairs.win_rate)
    means = pd.concat([pairs, reverse]).groupby("player", as_index=False).win_rate.mean()
    return means.sort_values("win_rate", ascending=False, kind="stable")
