"""Describing a run for its manifest."""

import os
from pathlib import Path

from pegboard.plugins.files import PluginFile
from pegboard.results.manifest import (
    FileRecord,
    Manifest,
    PlayerRecord,
    RunConfig,
    current_versions,
)
from pegboard.tournament.entries import Entries
from pegboard.tournament.field import Field, Member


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
        plugins=[_file_record(file, folder) for file in files],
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
    members = field.members
    manifest.config.players = [_player_record(member, folder) for member in members.values()]
    manifest.config.against = [name for name, one in members.items() if one.candidate.in_against]
    manifest.fingerprints = {name: field.fingerprints[name].digest for name in members}
    for record in manifest.config.players:
        record.ingredients = dict(field.fingerprints[record.name].ingredients)
    manifest.withdrawn = list(field.withdrawn)


def _player_record(member: Member, folder: Path | None) -> PlayerRecord:
    spec, file = member.entrant.spec, member.candidate.file
    return PlayerRecord(
        name=member.entrant.name,
        strategy=spec.name,
        plugin=spec.plugin or "",
        spec=str(spec),
        file=_file_record(file, folder) if file else None,
        parameters=member.profile.parameters,
        swept=list(member.candidate.swept),
        how=member.profile.how,
        sample=member.profile.sample,
    )


def _file_record(file: PluginFile, folder: Path | None) -> FileRecord:
    try:
        relative = Path(os.path.relpath(file.path, (folder or Path()).resolve()))
    except ValueError:  # on another drive
        relative = file.path
    texts = (
        str(path.as_posix()).encode(errors="replace").decode() for path in (file.path, relative)
    )
    return FileRecord(**dict(zip(("path", "relative"), texts, strict=True)))
