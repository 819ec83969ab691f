"""A config's whole tournament, worked out exactly."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from pegboard.errors import InvalidCombination, PegboardError
from pegboard.games.pig.exact.contest import check_solvable
from pegboard.games.pig.exact.odds import chances_by_seat, seeing, table_of
from pegboard.games.pig.game import Pig
from pegboard.plugins.lookup import plugin_sources
from pegboard.progress import progress_bar
from pegboard.terminal import note
from pegboard.tournament.config import load_config
from pegboard.tournament.field import config_players

QUIET_SECONDS = 3


def exact_pairs(source: str, plugins: Iterable[object], rules: Mapping[str, Any]) -> pd.DataFrame:
    """Each pairing's chances from both seats. Players that have no table are left out."""
    try:
        config = load_config(source)
    except PegboardError as error:
        if Path(source).exists():
            raise
        raise PegboardError(f"{error} If that is a player, name its opponent too.") from None
    game, players, pairings = config_players(source, plugins)
    if not isinstance(game, Pig):
        raise PegboardError(f"{source} is a tournament of {game.name}, not of Pig.")
    in_force = game.changed(**rules).rules
    check_solvable(in_force)
    tables = {}
    with seeing([*plugin_sources(config.plugins, config.folder), *plugins]):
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
