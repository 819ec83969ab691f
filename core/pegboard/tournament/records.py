"""Describing a run for its manifest."""

import os
from dataclasses import replace
from pathlib import Path

from pegboard.plugins.files import PluginFile
from pegboard.results.entrant import FileRecord
from pegboard.results.manifest import (
    Manifest,
    RunConfig,
    current_versions,
)
from pegboard.tournament.entries import Entries
from pegboard.tournament.field import Field


def new_manifest(entries: Entries, folder: Path | None) -> Manifest:
    """The manifest of a run whose field is not yet known."""
    config, game = entries.config, entries.game
    files = [one for one in entries.setup.plugins if isinstance(one, PluginFile)]
    resolved = RunConfig(
        game=game.name,
        rules=game.settings(),
        games=2 * config.trials,
        seed=config.seed,
        series=config.series,
        timeout=config.timeout,
        on_fault=config.on_fault,
        plugins=[_file_record(file.path, folder) for file in files],
    )
    manifest = Manifest(
        config=resolved,
        game_version=game.version,
        columns=list(game.columns),
        versions=current_versions(),
    )
    return Manifest.model_validate_json(manifest.model_dump_json())  # as it will read back


def record_field(manifest: Manifest, field: Field, folder: Path | None) -> None:
    """Bring `manifest` up to date with who is playing."""
    manifest.config.players = [
        replace(
            one,
            file=one.file and _file_record(Path(one.file.path), folder),
            ingredients=dict(field.fingerprints[name].ingredients),
        )
        for name, one in field.entrants.items()
    ]
    manifest.config.against = [name for name, one in field.entrants.items() if one.in_against]
    manifest.fingerprints = {name: field.fingerprints[name].digest for name in field.entrants}
    manifest.withdrawn = list(field.withdrawn)


def _file_record(file: Path, folder: Path | None) -> FileRecord:
    try:
        relative = Path(os.path.relpath(file, (folder or Path()).resolve()))
    except ValueError:  # on another drive
        relative = file
    return FileRecord(
        *(one.as_posix().encode(errors="replace").decode() for one in (file, relative))
    )
