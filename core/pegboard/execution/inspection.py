"""A first look at each entrant: whether it can play, how fast, and what identifies it."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pegboard.errors import GameError, InvalidCombination, PegboardError
from pegboard.execution.stage import Stage
from pegboard.gamekit.faults import Fault
from pegboard.gamekit.game import Prepared
from pegboard.gamekit.player import Player
from pegboard.gamekit.seat import Seat
from pegboard.gamekit.seating import Seating
from pegboard.plugins.arguments import check_player, parameters_of
from pegboard.plugins.specs import literal
from pegboard.provenance.libraries import checksum, platform
from pegboard.provenance.sources import UNKNOWN
from pegboard.provenance.values import value_of
from pegboard.results.entrant import Entrant
from pegboard.results.fingerprint import OF_THE_GAME, SAMPLE, TABLE
from pegboard.runtime.pulse import reraise_interrupt

SAMPLE_SEED = -0x5A3B1E_5EED
"""No real run's seed, so that the sample shows a player none of the games to come."""
SAMPLE_STEPS = (1, 8, 32, 128, 512)
REPEATED_GAMES = 32
VERSIONS = "version of Python, NumPy or pegboard"

GLOBAL_NOTE = "draws from a global random generator, which is slow. Use view.rng."
UNREPEATABLE_NOTE = (
    "played the same games differently the second time, so its results will not repeat. "
    "Keep state on `self`, and take chance from view.rng."
)


def strategy_names(stage: Stage, source: int, number: int) -> list[str]:
    """The strategies that a file entered by `from` has for this game."""
    return [strategy.name for strategy in stage.strategies_in(source, number)]


def inspect_entrant(stage: Stage, entrant: Entrant, seconds: float) -> Entrant | PegboardError:
    """The entrant with what it turns out to be, or else why it cannot play.

    It is prepared, and plays itself: as many games as its `sample`, or else for about `seconds`.
    """
    try:
        player = stage.player(entrant)
        check_player(player)
        instance = _trial_instance(player)
        seats = stage.seats([entrant, entrant])
        games, seconds_a_game = _sample(stage, seats, entrant.sample, seconds)
        label = _own(instance, "pegboard_label", str)
        parameters = _plain(_own(instance, "pegboard_parameters", Mapping) or parameters_of(player))
    except GameError:
        raise
    except PegboardError as error:
        kind = InvalidCombination if isinstance(error, InvalidCombination) else PegboardError
        return kind(str(error))
    prepared, repeatable = seats[0].prepared, _repeats(stage, games)
    notes = [prepared.note or GLOBAL_NOTE * games.apart, UNREPEATABLE_NOTE * (not repeatable)]
    return replace(
        entrant,
        label=label,
        parameters=parameters,
        how=prepared.how,
        ingredients=_ingredients(stage, entrant) | (_of_sample(games) if repeatable else {}),
        files=tuple(str(path) for one in stage.makings(entrant).values() for path in one.files),
        sample=len(games.trials),
        seconds_a_game=seconds_a_game,
        repeatable=repeatable,
        notes=tuple(filter(None, notes)),
    )


def _ingredients(stage: Stage, entrant: Entrant) -> dict[str, str]:
    given = entrant.strategy, entrant.args, sorted(entrant.kwargs.items())
    arguments = value_of(given).digest or UNKNOWN
    versions = checksum(platform())
    return stage.ingredients(entrant) | {"arguments": arguments, VERSIONS: versions}


def _of_sample(games: Seating) -> dict[str, str]:
    """The sample's rows as an ingredient. They show a change that nothing else has a name for."""
    rows = {name: column.tolist() for name, column in games.columns.items()}
    return {f"{SAMPLE}{len(games.trials)} games": checksum(rows)}


def check_ingredients(stage: Stage, entrant: Entrant, names: Sequence[str]) -> dict[str, str]:
    """The hashes that some ingredients have here and now, of those that the entrant can have."""
    found: dict[str, str] = {}
    for name in names:
        if name.startswith(SAMPLE):
            size = int(name.removeprefix(SAMPLE).split()[0])
            found |= _of_sample(_self_play(stage, stage.seats([entrant, entrant]), range(size)))
    found |= _ingredients(stage, entrant)
    makings = stage.makings(entrant)
    for name in set(names) - found.keys() - {TABLE}:
        owner = OF_THE_GAME if name.startswith(OF_THE_GAME) else ""
        found[name] = makings.get(owner, makings[""]).check(name.removeprefix(owner))
    return found


def are_valid(stage: Stage, entrants: Sequence[Entrant]) -> list[bool]:
    """Whether each entrant accepts its arguments, by an instance or one game, nothing prepared."""

    def is_valid(player: Player) -> bool:
        try:
            if player.is_function:
                _self_play(stage, [Seat(player, Prepared()) for _ in range(2)], range(1))
            _trial_instance(player)
        except InvalidCombination:
            return False
        return True

    return [is_valid(stage.player(entrant)) for entrant in entrants]


def _trial_instance(player: Player) -> object:
    """An instance, to hear any refusal. Other errors are left to forfeit games."""
    try:
        return player.create()
    except PegboardError:
        raise
    except BaseException as error:
        reraise_interrupt(error)
        return None


def _own(instance: object, name: str, kind: type) -> Any:
    """An optional attribute, never one that a wrapper's `__getattr__` fetches from its helper."""
    try:
        value = getattr(instance, name) if name in dir(instance) else None
    except Exception as error:
        raise PegboardError(f"its {name} failed: {Fault.of(error).message}") from None
    if not (value is None or isinstance(value, kind)):
        raise PegboardError(f"its {name} should be a {kind.__name__}, not {value!r}.")
    return value


def _plain(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Values that JSON holds: a default of any other kind is known by its name."""
    plain = {}
    for name, value in parameters.items():
        try:
            plain[str(name)] = json.loads(json.dumps(literal(value)))
        except PegboardError:
            kind = getattr(value, "__name__", type(value).__name__)
            plain[str(name)] = str(value) if isinstance(value, float) else kind
    return plain


def _self_play(stage: Stage, seats: Sequence[Seat], trials: range) -> Seating:
    games = Seating(stage.game, SAMPLE_SEED, seats, trials, described=len(trials)).play()
    refusals: list[Fault] = [fault for _, fault in games.faults.values() if fault.refusal]
    if refusals:
        raise InvalidCombination(refusals[0].message)
    return games


def _sample(
    stage: Stage, seats: Sequence[Seat], size: int, seconds: float
) -> tuple[Seating, float]:
    """The sample games, and the seconds that one takes."""
    games = _self_play(stage, seats, range(1))  # warms up, so it is not timed
    pace = math.nan
    for step in (size,) if size else SAMPLE_STEPS:
        if step * pace > seconds:
            break
        started = time.perf_counter()
        games = _self_play(stage, seats, range(step))
        pace = (time.perf_counter() - started) / step
    return games, pace


def _repeats(stage: Stage, games: Seating) -> bool:
    """Whether the sample's last games come out the same in other company."""
    if games.seats[0].prepared.digest is not None:
        return True
    count = min(max(len(games.trials) // 2, 1), REPEATED_GAMES)
    again = _self_play(stage, games.seats, games.trials[-count:]).columns
    return all(np.array_equal(games.columns[name][-count:], again[name]) for name in again)
