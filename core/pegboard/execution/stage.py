"""What a process needs in order to play: the plain data, and what it is loaded into."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from pegboard.errors import PegboardError, quoted
from pegboard.execution.ingredients import Ingredients
from pegboard.gamekit.faults import Fault
from pegboard.gamekit.game import Game
from pegboard.gamekit.heat import Prepared
from pegboard.gamekit.player import Player, Strategy
from pegboard.plugins.catalog import Catalog, Plugin
from pegboard.plugins.files import PluginFile
from pegboard.plugins.lookup import using
from pegboard.plugins.parcels import Parcel
from pegboard.plugins.specs import Spec
from pegboard.provenance.homes import NOWHERE, Home
from pegboard.provenance.inputs import watched, watcher
from pegboard.provenance.libraries import library_of
from pegboard.results.fingerprint import OF_THE_GAME, TABLE
from pegboard.runtime.generators import globals_restored, seed_globals
from pegboard.runtime.pulse import pulse, reraise_interrupt

T = TypeVar("T")

Source = PluginFile | Parcel


@dataclass(frozen=True)
class Setup:
    """Everything that a run's blocks have in common. It travels once to each worker."""

    game: str
    rules: Mapping[str, Any]
    seed: int
    series: int
    timeout: float
    plugins: tuple[Source, ...] = ()
    sources: tuple[Source, ...] = ()
    """Files entered by `from`, and strategies entered as objects. Each loads when needed."""


@dataclass(frozen=True)
class Entrant:
    """A player as plain data."""

    number: int
    name: str
    spec: Spec
    source: int | None = None
    """Its place in `Setup.sources`; None if the plugins provide it."""


class PlayerLost(Exception):
    """A player failed to load, hung, or killed its worker."""

    def __init__(self, number: int, fault: Fault) -> None:
        super().__init__(number, fault)
        self.number, self.fault = number, fault


class Stage:
    """A setup, loaded. Each player is loaded and prepared once."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        watcher.begin_run()
        with globals_restored():
            seed_globals(0)
            self.catalog = watched(Catalog, setup.plugins)
            self.catalog.strategies(setup.game)
        self._loaded: dict[int, list[Strategy]] = {}
        self._ready: dict[int, tuple[Player, Prepared]] = {}
        self._ingredients: dict[tuple[Home, int], Ingredients] = {}

    @cached_property
    def game(self) -> Game:
        """The game, under the setup's rules."""
        return self.catalog.game(self.setup.game)(**self.setup.rules)

    def run(self, task: Callable[..., T], *args: Any) -> T:
        """Call `task(stage, *args)`, which leaves the global random generators as they were."""
        with using(self.catalog), globals_restored(), NOWHERE.entered():
            return watched(task, self, *args)

    def strategies_in(self, source: int, number: int) -> list[Strategy]:
        """Load a source, with player `number` to blame if that fails."""
        if source not in self._loaded:
            with blaming(number):
                given = self.setup.sources[source]
                if isinstance(given, Parcel):
                    found = [replace(given.open(), home=given.home())]
                else:
                    found = Plugin(given.name, given.load()).strategies(self.game.name)
            self._loaded[source] = found
        return self._loaded[source]

    def player(self, entrant: Entrant) -> Player:
        """The entrant's player, not yet prepared."""
        spec = entrant.spec
        if entrant.source is None:
            strategy = self.catalog.strategy(self.game.name, spec.name, spec.plugin)
        else:
            offered = self.strategies_in(entrant.source, entrant.number)
            named = [one for one in offered if one.name == spec.name]
            if not named:
                raise PegboardError(f"{spec.plugin} has no strategy {quoted(spec.name)}.")
            strategy = named[0]
        methods = self.game.methods
        return Player(entrant.name, strategy, methods, spec.args, spec.kwargs, entrant.number)

    def ready(self, entrant: Entrant) -> tuple[Player, Prepared]:
        """The entrant's player, and what the game has made of it."""
        if entrant.number not in self._ready:
            player = self.player(entrant)
            seed_globals(0)
            self._ready[entrant.number] = player, self.game.prepare(player)
        player, prepared = self._ready[entrant.number]
        player.name = entrant.name
        return player, prepared

    def ingredients(self, entrant: Entrant) -> dict[str, str]:
        """The hashes of all that the entrant and the game have been seen to use here."""
        table = self.ready(entrant)[1].digest
        found = {TABLE: table} if table else {}
        for prefix, makings in self.makings(entrant).items():
            found |= {prefix + name: digest for name, digest in makings.take().items()}
        return found

    def makings(self, entrant: Entrant) -> dict[str, Ingredients]:
        """The entrant's and the game's, by what their names start with."""
        strategy, game = self.ready(entrant)[0].strategy, type(self.game)
        owners = {"": (strategy.home, strategy.target)}
        if library_of(game.__module__) != "pegboard":  # for ours, `version` is kept true by tests
            owners[OF_THE_GAME] = self.catalog.home_of(self.game), game
        for home, target in owners.values():
            if (home, id(target)) not in self._ingredients:
                self._ingredients[home, id(target)] = Ingredients(home, target, self.catalog)
        return {key: self._ingredients[home, id(one)] for key, (home, one) in owners.items()}


@contextlib.contextmanager
def blaming(number: int) -> Iterator[None]:
    """Lose player `number` if the loading inside fails, hangs or crashes."""
    seed_globals(0)
    try:
        with pulse.loading(number):
            yield
    except BaseException as error:
        reraise_interrupt(error)
        ours = isinstance(error, PegboardError)
        fault = Fault("load", str(error)) if ours else Fault.of(error)
        raise PlayerLost(number, replace(fault, kind="load")) from None
