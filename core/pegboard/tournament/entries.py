"""From a config's `players` and `against` to entrants, with every typo caught before play."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pegboard.errors import PegboardError, located, quoted, user_path
from pegboard.execution.stage import Setup, Source
from pegboard.gamekit.game import Game
from pegboard.gamekit.rules import build_game
from pegboard.plugins.catalog import Catalog
from pegboard.plugins.files import PluginFile, plugin_files
from pegboard.plugins.lookup import checked, plugin_sources, resolve
from pegboard.plugins.parcels import Parcel
from pegboard.plugins.specs import Spec, parse_spec
from pegboard.results.entrant import Entrant, FileRecord
from pegboard.runtime.kernels import check_compiler
from pegboard.tournament.config import Config, Entry
from pegboard.tournament.sweeps import MOST_POINTS, sweep_points

MOST_PLAYERS = 5_000


class Entries:
    """A config's game and entrants. Files under `from` are read but not run."""

    def __init__(self, config: Config) -> None:
        check_compiler()
        self.config = config
        self._numbers = itertools.count(1)
        self._sources: list[Source] = []
        with located(config.at("plugins")):
            given = plugin_sources(config.plugins, config.folder)
        plugins = tuple(one if isinstance(one, PluginFile) else Parcel(one) for one in given)
        self.catalog = Catalog(plugins)
        with located(config.at("game")):
            kind = self.catalog.game(config.game)
        with located(config.at("rules")):
            self.game: Game = build_game(kind, config.rules)
        self.entrants: list[Entrant] = []
        self.references: dict[str, str] = {}
        """Names in `against` that must be a player's, each with the error to give if it is not."""
        for key in ("players", "against"):
            for index, entry in enumerate(getattr(config, key)):
                self._enter(entry, config.at(f"{key}[{index}]"), key == "against")
        self.setup = Setup(
            game=kind.name,
            rules=self.game.settings(),
            timeout=config.timeout,
            plugins=plugins,
            sources=tuple(self._sources),
        )

    def _enter(self, entry: Entry, where: str, against: bool) -> None:
        bare = against and isinstance(entry.strategy, str) and not (entry.name or entry.sweep)
        name = entry.strategy.strip() if bare else None
        if bare and any(one.name == name and not one.file for one in self.entrants):
            self.references[str(name)] = f"{where}: {quoted(name)} is not playing."
            return
        try:
            with located(where):
                blank = Entrant(where=where, in_players=not against, in_against=against)
                self.entrants += [*self._expand(entry, blank)]
                self._check_size()
        except PegboardError as error:
            unnamed = any(one.file or one.may_relabel for one in self.entrants)
            if not (bare and unnamed):
                raise
            self.references[str(name)] = str(error)

    def _check_size(self) -> None:
        swept = sum(bool(one.swept) for one in self.entrants)
        if swept > MOST_POINTS:
            raise PegboardError(f"a config sweeps at most {MOST_POINTS:,} points in all.")
        check_players(len(self.entrants) - swept)

    def _expand(self, entry: Entry, blank: Entrant) -> Iterator[Entrant]:
        if entry.source is not None:
            for file in plugin_files(self.config.folder / user_path(entry.source)):
                whole = replace(blank, source=self._keep(file), file=FileRecord(str(file.path)))
                yield self.entrant(whole, file.name, Spec("", plugin=file.name))
            return
        player = resolve(self.catalog, type(self.game), entry.strategy)
        by_spec = isinstance(entry.strategy, str)
        blank = replace(blank, source=None if by_spec else self._keep(Parcel(player.strategy)))
        spec = Spec(player.strategy.name, player.args, player.kwargs, player.strategy.plugin)
        if entry.sweep is None:
            checked(player)
            name = entry.name or (player.name if by_spec else self._unused(player.name))
            yield self.entrant(blank, name, spec)
            return
        shown = parse_spec(entry.strategy) if by_spec else replace(spec, plugin=None)
        shown = Spec(entry.name) if entry.name else shown
        for point in sweep_points(entry.sweep):
            if twice := point.keys() & spec.kwargs.keys():
                raise PegboardError(f"{quoted(min(twice))} is both given and swept. Drop one.")
            kwargs = checked(replace(player, kwargs={**spec.kwargs, **point})).kwargs
            name = str(replace(shown, kwargs={**shown.kwargs, **point}))
            swept = replace(blank, swept=tuple(point), may_relabel=not entry.name)
            yield self.entrant(swept, name, replace(spec, kwargs=kwargs))

    def entrant(self, like: Entrant, name: str, spec: Spec) -> Entrant:
        """An entrant for `spec`, with a number of its own."""
        return replace(with_spec(like, spec), name=name, number=next(self._numbers))

    def _keep(self, source: Source) -> int:
        self._sources.append(source)
        return len(self._sources) - 1

    def _unused(self, name: str) -> str:
        """Objects often share a name, as lambdas do, so later ones are numbered."""
        taken = {one.name for one in self.entrants}
        numbered = (f"{name} {number}" for number in itertools.count(2))
        return next(one for one in itertools.chain([name], numbered) if one not in taken)


def with_spec(entrant: Entrant, spec: Spec) -> Entrant:
    """`entrant`, playing as `spec` says."""
    given: dict[str, Any] = {"args": spec.args, "kwargs": spec.kwargs, "plugin": spec.plugin or ""}
    return replace(entrant, strategy=spec.name, spec=str(spec), **given)


def check_players(count: int) -> None:
    """Refuse a field beyond the limit."""
    if count > MOST_PLAYERS:
        raise PegboardError(f"a tournament has at most {MOST_PLAYERS:,} players. Split it up.")
