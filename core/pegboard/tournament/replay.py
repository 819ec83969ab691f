"""Playing one stored game again, move by move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pegboard.errors import PegboardError, located, quoted, suggest
from pegboard.execution.blocks import fault_rows
from pegboard.execution.process import PlayerLost
from pegboard.execution.session import InProcess, Processes
from pegboard.execution.stage import Setup, Source, Stage
from pegboard.gamekit.columns import Columns
from pegboard.gamekit.event import Event
from pegboard.gamekit.outcome import blaming_game
from pegboard.gamekit.seating import Seating
from pegboard.plugins.files import PluginFile
from pegboard.plugins.lookup import plugin_sources
from pegboard.plugins.parcels import Parcel
from pegboard.plugins.roster import Roster
from pegboard.results.blocks import FaultRow, lineup_of, rotations, word_for
from pegboard.results.entrant import Entrant
from pegboard.results.manifest import Manifest, RunConfig
from pegboard.results.shards import Shard
from pegboard.runtime.generators import Drawn

Cast = tuple[Setup, Mapping[str, Entrant]]
"""A setup, and entrants by name."""


@dataclass(frozen=True)
class Replay:
    """A game played again."""

    events: list[Event]
    row: dict[str, int]
    fault: FaultRow | None
    story: list[str]
    """The game's own telling of it."""


def replay(
    cast: Cast, config: RunConfig, stored: Mapping[str, int], names: tuple[str, ...], trial: int
) -> Replay:
    """Play the game, and check that it ends as `stored` says."""
    setup, entrants = cast
    try:
        seated = [entrants[one] for one in names]
        apart = any(one.isolated and not one.command for one in seated)
        with Processes(setup, 1) if apart else InProcess(setup, quiet=True) as session:
            again = session.submit(_play, config, seated, trial)()
    except PlayerLost as lost:
        raise PegboardError(f"a player can no longer play: {lost.fault.message}") from None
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
    seating.events, seating.apart = events, Drawn.BOTH
    fault = next((row for row in fault_rows(seating.play()) if row.trial == trial), None)
    with blaming_game(type(stage.game), "its `narrate`"):
        story = list(map(str, stage.game.narrate(events, tuple(one.name for one in entrants))))
    return Replay(events, _row(seating.columns, -1), fault, story)


def _row(columns: Columns, index: int) -> dict[str, int]:
    return {name: int(column[index]) for name, column in columns.items()}


def stored_row(
    manifest: Manifest, shards: Iterable[Shard], names: tuple[str, ...], trial: int
) -> dict[str, int]:
    """The row of one game, in the form that the engine gives."""
    for name in names:
        if name not in manifest.fingerprints:
            raise PegboardError(f"no player {quoted(name)}. {suggest(name, manifest.fingerprints)}")
    last = -1
    for shard in shards:
        for block, rows in shard.ledger.slices():
            if block.lineup != lineup_of(names):
                continue
            last = max(last, block.stop - 1)
            if block.start <= trial < block.stop:
                columns = shard.all_columns(manifest.columns)
                rotation = rotations(block.lineup).index(names)
                return _row(columns, rows.start + len(names) * (trial - block.start) + rotation)
    if last < 0:
        raise PegboardError(
            f"{' and '.join(map(quoted, names))} did not meet{' in that order' * (len(names) > 2)}."
        )
    raise PegboardError(
        f"no trial {trial}. The trials of that {word_for(names)} run from 0 to {last}."
    )


def recorded_cast(
    manifest: Manifest, folder: Path, names: tuple[str, ...], plugins: Iterable[object]
) -> Cast:
    """Find two players' strategies again: among `plugins`, or where the manifest says they were."""
    given = plugin_sources(plugins)
    moved = {one.name: one for one in given if isinstance(one, PluginFile)}
    roster, config = Roster(folder, manifest.config), manifest.config
    objects = [Parcel(one) for one in given if not isinstance(one, PluginFile)]
    sources, entrants = list[Source](), {}
    for number, name in enumerate(names, start=1):
        with located(name):
            entrant, source = roster.find(name, moved, bool(objects))
        entrants[name] = replace(entrant, number=number, source=len(sources) if source else None)
        sources += [source] if source else []
    entered = {one.plugin for one in config.players if one.file}
    files = roster.plugins()
    files |= {name: file for name, file in moved.items() if name in files or name not in entered}
    plugins = (*files.values(), *objects)
    setup = Setup(config.game, config.rules, config.timeout, plugins, tuple(sources))
    return replace(setup, has_entrants=any(one.isolated for one in entrants.values())), entrants
