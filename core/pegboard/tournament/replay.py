"""Playing one stored game again, move by move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pegboard.errors import PegboardError, located, quoted, suggest
from pegboard.execution.blocks import fault_rows
from pegboard.execution.session import InProcess
from pegboard.execution.stage import PlayerLost, Setup, Source, Stage
from pegboard.gamekit.game import Game
from pegboard.gamekit.heat import Event
from pegboard.gamekit.outcome import Columns
from pegboard.gamekit.seating import Seating
from pegboard.plugins.catalog import OBJECTS
from pegboard.plugins.files import PluginFile, plugin_files
from pegboard.plugins.lookup import plugin_sources
from pegboard.plugins.parcels import Parcel
from pegboard.plugins.specs import parse_spec
from pegboard.results.blocks import FaultRow
from pegboard.results.entrant import Entrant, FileRecord
from pegboard.results.manifest import Manifest, RunConfig
from pegboard.results.shards import Shard
from pegboard.tournament.entries import with_spec

Cast = tuple[Setup, Mapping[str, Entrant]]
"""A setup, and entrants by name."""


@dataclass(frozen=True)
class Replay:
    """A game played again."""

    game: Game
    events: list[Event]
    row: dict[str, int]
    fault: FaultRow | None


def replay(
    cast: Cast, config: RunConfig, stored: Mapping[str, int], names: tuple[str, str], trial: int
) -> Replay:
    """Play the game, and check that it ends as `stored` says."""
    setup, entrants = cast
    try:
        again = InProcess(setup).submit(_play, config, [entrants[one] for one in names], trial)()
    except PlayerLost as lost:
        raise PegboardError(f"a player no longer loads: {lost.fault.message}") from None
    if again.row != stored:
        key = next(key for key in stored if again.row[key] != stored[key])
        raise PegboardError(
            f"the replay differs from the stored game ({key} is {again.row[key]}, not "
            f"{stored[key]}). A strategy has changed since the run, or does not repeat itself. "
            "Run the tournament again to bring the folder up to date."
        )
    return again


def _play(stage: Stage, config: RunConfig, entrants: list[Entrant], trial: int) -> Replay:
    trials, events = range(trial - trial % config.series, trial + 1), list[Event]()
    seating = Seating(stage.game, config.seed, stage.seats(entrants), trials, config.series)
    seating.described, seating.events, seating.apart = len(trials), events, True
    fault = next((row for row in fault_rows(seating.play()) if row.trial == trial), None)
    return Replay(stage.game, events, _row(seating.columns, -1), fault)


def _row(columns: Columns, index: int) -> dict[str, int]:
    return {name: int(column[index]) for name, column in columns.items()}


def stored_row(
    manifest: Manifest, shards: Iterable[Shard], names: tuple[str, str], trial: int
) -> dict[str, int]:
    """The row of one game, in the form that the engine gives."""
    for name in names:
        if name not in manifest.fingerprints:
            raise PegboardError(f"no player {quoted(name)}. {suggest(name, manifest.fingerprints)}")
    last = -1
    for shard in shards:
        for block, rows in shard.ledger.slices():
            if block.pairing != tuple(sorted(names)):
                continue
            last = max(last, block.stop - 1)
            if block.start <= trial < block.stop:
                columns = shard.all_columns(manifest.columns)
                return _row(
                    columns, rows.start + 2 * (trial - block.start) + (names[0] != block.first)
                )
    if last < 0:
        raise PegboardError(f"{quoted(names[0])} and {quoted(names[1])} did not meet.")
    raise PegboardError(f"no trial {trial}. The trials of that pairing run from 0 to {last}.")


def recorded_cast(
    manifest: Manifest, folder: Path, names: tuple[str, str], plugins: Iterable[object]
) -> Cast:
    """Find two players' strategies again: among `plugins`, or where the manifest says they were."""
    given = plugin_sources(plugins)
    moved = {one.name: one for one in given if isinstance(one, PluginFile)}
    config, sources, entrants = manifest.config, list[Source](), {}
    for number, record in enumerate(config.players, start=1):
        if record.name in names:
            with located(record.name):
                entrants[record.name] = _entrant(number, record, sources, folder, moved)
    entered = {one.plugin for one in config.players if one.file}
    files = {file.name: file for one in config.plugins if (file := _find(one, folder))}
    files |= {name: file for name, file in moved.items() if name in files or name not in entered}
    objects = [Parcel(one) for one in given if not isinstance(one, PluginFile)]
    found: tuple[Source, ...] = (*files.values(), *objects)
    missing = {
        Path(one.path).stem: one for one in config.plugins if Path(one.path).stem not in files
    }
    for record in config.players:
        if record.name in names and not record.file and record.plugin in missing:
            raise _gone(missing[record.plugin])
        if record.name in names and record.plugin == OBJECTS and not objects:
            raise PegboardError(
                f"{record.name} was a Python object, which the folder does not hold. "
                "Pass it, marked with @pegboard.strategy, as replay(..., plugins=[it])."
            )
    setup = Setup(config.game, config.rules, config.timeout, found)
    return replace(setup, sources=tuple(sources)), entrants


def _entrant(
    number: int,
    record: Entrant,
    sources: list[Source],
    folder: Path,
    moved: Mapping[str, PluginFile],
) -> Entrant:
    spec = replace(parse_spec(record.spec.removeprefix(f"{record.plugin}:")), plugin=record.plugin)
    entrant = replace(with_spec(record, spec), number=number)
    if record.file is None:
        return entrant
    file = moved.get(record.plugin) or _find(record.file, folder)
    if file is None:
        raise _gone(record.file)
    sources.append(file)
    return replace(entrant, source=len(sources) - 1)


def _find(record: FileRecord, folder: Path) -> PluginFile | None:
    places = (folder / record.relative, Path(record.path))
    return next((plugin_files(place)[0] for place in places if place.is_file()), None)


def _gone(record: FileRecord) -> PegboardError:
    return PegboardError(f"{record.path} is no longer there. Say where it is with --plugin.")
