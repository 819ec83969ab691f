"""A result folder as a plugin: it offers its players again, under the names in its standings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pegboard.errors import PegboardError
from pegboard.plugins.files import PluginFile, plugin_files
from pegboard.plugins.hand_ins.call import Call
from pegboard.plugins.hand_ins.program import Program
from pegboard.plugins.hand_ins.submissions import HandIn, hand_ins
from pegboard.plugins.specs import OBJECTS, parse_spec
from pegboard.results.entrant import Entrant, FileRecord

if TYPE_CHECKING:  # a worker is spared the import of pydantic
    from pegboard.results.manifest import RunConfig


@dataclass(frozen=True)
class Roster:
    """The players of the run in `folder`."""

    folder: Path
    config: RunConfig
    _hand_ins: dict[tuple[Path, str], list[HandIn]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )
    """Kept, so that a class's zip is unpacked once and not for each player."""

    def __contains__(self, name: object) -> bool:
        return any(one.name == name for one in self.config.players)

    def plugins(self) -> dict[str, PluginFile]:
        """Those of the run's plugin files that are still there, by name."""
        places = filter(None, map(self._place, self.config.plugins))
        return {file.name: file for place in places for file in plugin_files(place)}

    def find(
        self, name: str, moved: Mapping[str, PluginFile] = {}, objects: bool = False
    ) -> tuple[Entrant, PluginFile | Program | None]:
        """A player, and its own file or program. `moved` has files by name that are elsewhere."""
        record = next(one for one in self.config.players if one.name == name)
        if record.command:
            return record, Program(record.command, self._required(record.file))
        spec = parse_spec(record.spec.removeprefix(f"{record.plugin}:"))
        entrant = replace(record, args=spec.args, kwargs=spec.kwargs)
        if record.plugin == OBJECTS and not objects:
            raise PegboardError(
                f"{name} was a Python object, which the folder does not hold. "
                "Pass it, marked with @pegboard.strategy, as plugins=[it]."
            )
        call = Call.parse(record.call) if record.call else None
        if record.file is None:
            for plugin in self.config.plugins:
                if Path(plugin.path).stem == record.plugin and record.plugin not in moved:
                    self._required(plugin)
            return entrant, None
        if record.handed_in and record.plugin not in moved:
            if (key := (self._required(record.file), record.call)) not in self._hand_ins:
                self._hand_ins[key] = hand_ins(key[0], call)
            found = self._hand_ins[key]
            file = next((one.file for one in found if one.name == name and one.file), None)
            if file is None:
                raise PegboardError(f"{record.file.path} no longer has a hand-in from {name}.")
            return entrant, file
        file = moved.get(record.plugin) or plugin_files(self._required(record.file))[0]
        return entrant, replace(file, call=call, at_home=record.isolated)

    def located(self, entrant: Entrant) -> Entrant:
        """`entrant`, with the place where its file is now."""
        place = entrant.file and self._place(entrant.file)
        return replace(entrant, file=FileRecord(str(place))) if place else entrant

    def _place(self, record: FileRecord) -> Path | None:
        places = (self.folder / record.relative, Path(record.path))
        return next((place.resolve() for place in places if place.exists()), None)

    def _required(self, record: FileRecord | None) -> Path:
        if place := record and self._place(record):
            return place
        raise PegboardError(
            f"{record and record.path} is no longer there. Say where it is with --plugin."
        )
