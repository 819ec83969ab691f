"""What a process needs in order to play: the plain data, and what it is loaded into."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from pegboard.errors import PegboardError, quoted
from pegboard.execution.ingredients import Ingredients
from pegboard.gamekit.faults import Fault
from pegboard.gamekit.game import Game
from pegboard.gamekit.player import Player, Strategy
from pegboard.gamekit.seat import Seat
from pegboard.plugins.catalog import Catalog, Plugin
from pegboard.plugins.files import PluginFile
from pegboard.plugins.lookup import using
from pegboard.plugins.parcels import Parcel
from pegboard.provenance.homes import NOWHERE, Home
from pegboard.provenance.inputs import watched, watcher
from pegboard.provenance.libraries import library_of
from pegboard.results.entrant import Entrant
from pegboard.results.fingerprint import OF_THE_GAME, TABLE
from pegboard.runtime.generators import globals_restored, seed_globals
from pegboard.runtime.pulse import NOBODY, WHO, Activity, pulse, reraise_interrupt

T = TypeVar("T")

Source = PluginFile | Parcel


@dataclass(frozen=True)
class Setup:
    """Everything that a session's games have in common. It travels once to each worker."""

    game: str
    rules: Mapping[str, Any]
    timeout: float
    plugins: tuple[Source, ...] = ()
    sources: tuple[Source, ...] = ()
    """Files entered by `from`, and strategies entered as objects. Each loads when needed."""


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
        self._players: dict[int, Player] = {}
        self._seats: dict[tuple[int, int], Seat] = {}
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
        if entrant.number not in self._players:
            if entrant.source is None:
                strategy = self.catalog.strategy(self.game.name, entrant.strategy, entrant.plugin)
            else:
                offered = self.strategies_in(entrant.source, entrant.number)
                named = [one for one in offered if one.name == entrant.strategy]
                if not named:
                    raise PegboardError(f"{entrant.plugin} has no {quoted(entrant.strategy)}.")
                strategy = named[0]
            self._players[entrant.number] = Player(
                entrant.name,
                strategy,
                self.game.methods,
                entrant.args,
                entrant.kwargs,
                entrant.number,
            )
        return self._players[entrant.number]

    def seats(self, entrants: Sequence[Entrant]) -> list[Seat]:
        """A seat for each entrant. One that meets itself gets two, and is still prepared once."""
        seats, numbers = [], [one.number for one in entrants]
        for place, entrant in enumerate(entrants):
            key = entrant.number, numbers[:place].count(entrant.number)
            if key not in self._seats:
                player, first = self.player(entrant), self._seats.get((entrant.number, 0))
                seed_globals(0)
                self._seats[key] = Seat(
                    player, first.prepared if first else self.game.prepare(player)
                )
            self._seats[key].name = entrant.name
            seats.append(self._seats[key])
        return seats

    def ingredients(self, entrant: Entrant) -> dict[str, str]:
        """The hashes of all that the entrant and the game have been seen to use here."""
        table = self.seats([entrant])[0].prepared.digest
        found = {TABLE: table} if table else {}
        for prefix, makings in self.makings(entrant).items():
            found |= {prefix + name: digest for name, digest in makings.take().items()}
        return found

    def makings(self, entrant: Entrant) -> dict[str, Ingredients]:
        """The entrant's and the game's, by what their names start with."""
        strategy, game = self.player(entrant).strategy, type(self.game)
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
        with pulse.doing(Activity.LOADING):
            pulse.cells[WHO] = number
            yield
    except BaseException as error:
        reraise_interrupt(error)
        ours = isinstance(error, PegboardError)
        fault = Fault("load", str(error)) if ours else Fault.of(error)
        raise PlayerLost(number, replace(fault, kind="load")) from None
    finally:
        pulse.cells[WHO] = NOBODY
