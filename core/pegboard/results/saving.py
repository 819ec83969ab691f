"""Saving a file that a command was asked for, at no cost to what is already there."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from pegboard.errors import PegboardError
from pegboard.results.manifest import MANIFEST
from pegboard.results.shards import GAMES
from pegboard.results.store import UNFINISHED_SUFFIX
from pegboard.results.tables import ENTRANTS, PLAYERS, SUMMARIES


@contextlib.contextmanager
def saving(file: Path) -> Iterator[Path]:
    """A draft to write in, which then takes the place of `file`."""
    check_place(file)
    target = file.resolve()
    if file.exists() and not file.is_file():  # such as /dev/stdout
        yield file
        return
    draft = target.with_name(f".{target.name}{UNFINISHED_SUFFIX}")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def check_place(file: Path) -> None:
    """Refuse a path that cannot be saved to, before any work is done."""
    target = file.resolve()
    nearest = next(one for one in (target, *target.parents) if one.exists())
    if file.is_dir():
        raise PegboardError(f"{file} is a folder. Give the name of a file.")
    if _is_a_runs(target):
        raise PegboardError(f"writing {file} would spoil a result folder. Choose another place.")
    if not (file.exists() or nearest.is_dir()):
        raise PegboardError(f"cannot write {file}: {nearest} is not a folder.")
    if not os.access(file if file.exists() else nearest, os.W_OK):
        raise PegboardError(f"cannot write {file}: permission denied. Choose another place.")


def save_text(file: Path, text: str) -> None:
    """Create or replace a text file."""
    with saving(file) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")


def _is_a_runs(file: Path) -> bool:
    """Whether it is one of a result folder's own files, or would be a stray among its games."""
    own = file.name in (MANIFEST, PLAYERS, ENTRANTS, *SUMMARIES)
    folder = file.parent.parent if file.parent.name == GAMES else file.parent
    return (own or folder != file.parent) and (folder / MANIFEST).exists()
