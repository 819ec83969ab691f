"""Saving a file that a command was asked for, at no cost to what is already there."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from pegboard.errors import PegboardError
from pegboard.results.manifest import MANIFEST
from pegboard.results.shards import GAMES
from pegboard.results.store import UNFINISHED_SUFFIX
from pegboard.results.tables import ENTRANTS, PLAYERS, SUMMARIES


@contextlib.contextmanager
def saving(file: Path) -> Iterator[Path]:
    """A draft to write in, which then takes the place of `file`.

    It is made at once, so that a bad path is refused before any work is done.
    """
    if file.is_dir():
        raise PegboardError(f"{file} is a folder. Give the name of a file.")
    if _is_a_runs(target := file.resolve()):
        raise PegboardError(f"writing {file} would spoil a result folder. Choose another place.")
    if file.exists() and not file.is_file():  # such as /dev/stdout
        yield file
        return
    draft = target.with_name(f".{target.name}{UNFINISHED_SUFFIX}")
    try:
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch()
        except OSError as error:
            raise PegboardError(
                f"cannot write {file}: {error.strerror}. Choose another place."
            ) from None
        yield draft
        draft.replace(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _is_a_runs(file: Path) -> bool:
    """Whether it is one of a result folder's own files, or would be a stray among its games."""
    own = file.name in (MANIFEST, PLAYERS, ENTRANTS, *SUMMARIES)
    folder = file.parent.parent if file.parent.name == GAMES else file.parent
    return (own or folder != file.parent) and (folder / MANIFEST).exists()
