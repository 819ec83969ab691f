"""Finding the players that a command was given."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any

from pegboard.gamekit.player import Player
from pegboard.plugins.catalog import Catalog
from pegboard.plugins.lookup import plugin_sources, using


def using_plugins(plugins: Iterable[object]) -> AbstractContextManager[None]:
    """Let specs, and those inside other players too, name the strategies of `plugins`."""
    sources = plugin_sources(plugins)
    return using(Catalog(sources)) if sources else nullcontext()


@contextmanager
def config_players(
    source: Any, plugins: Iterable[object] = ()
) -> Iterator[tuple[Any, list[Player], list[tuple[int, int]]]]:
    """A config's game, players and pairings (as indices), here and with its plugins in use."""
    from pegboard.execution.session import InProcess
    from pegboard.execution.stage import Stage
    from pegboard.tournament.config import load_config
    from pegboard.tournament.entries import Entries
    from pegboard.tournament.field import Field

    config = load_config(source)
    config.plugins += plugin_sources(plugins)
    entries = Entries(config)
    session = InProcess(entries.setup)
    field = Field(entries, session, [], progress=False)
    players = [session.submit(Stage.player, one)() for one in field.entrants.values()]
    index = {name: number for number, name in enumerate(field.entrants)}
    pairs = sorted((min(index[a], index[b]), max(index[a], index[b])) for a, b in field.pairings())
    with using(entries.catalog):
        yield entries.game, [replace(player, number=0) for player in players], pairs
