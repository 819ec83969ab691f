"""Taking a folder for a run: one run at a time, and never at the cost of someone's files."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from pegboard.errors import PegboardError
from pegboard.results.manifest import MANIFEST, Manifest, read_manifest
from pegboard.results.shards import GAMES, SET_ASIDE
from pegboard.results.store import LOCK, UNFINISHED_SUFFIX, Folder, Store
from pegboard.results.tables import ENTRANTS, FAULT_DETAILS, PLAYERS, SUMMARIES
from pegboard.results.writer import UNUSABLE

SUBFOLDERS = (GAMES, FAULT_DETAILS, SET_ASIDE, UNUSABLE)
OWN_FILE = re.compile(r".*/([0-9]{7,}|[0-9a-f]{16}|[0-9]+-[0-9]{7,})\.parquet")


@contextlib.contextmanager
def claim(path: Path, mark: str = MANIFEST) -> Iterator[Folder]:
    """Hold the folder at `path`, which must be new, empty, or ours by the file `mark`."""
    folder, lock = Folder(path), FileLock(path / LOCK, timeout=0)
    try:
        made = [one for one in (path, *path.parents) if not one.exists()]
        if not made:
            _refuse_foreign(folder, mark)
            _refuse_read_only(folder)
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise PegboardError(
            f"{path} is in use by another run. Wait for it, or choose another folder with --out."
        ) from None
    except OSError as error:
        raise PegboardError(
            f"cannot use {path} for results: {error.strerror}. Choose another folder with --out."
        ) from None
    try:
        for place in (".", *SUBFOLDERS):
            for draft in (path / place).glob(f".*{UNFINISHED_SUFFIX}"):
                folder.remove(f"{place}/{draft.name}")
        yield folder
    finally:
        lock.release()
        if folder.stamp(mark) is None:  # refused before it began: leave no trace
            with contextlib.suppress(OSError, PegboardError):
                folder.remove(LOCK)
                for one in made:
                    one.rmdir()


def _refuse_foreign(folder: Folder, mark: str) -> None:
    if folder.stamp(mark) is not None:
        if mark == MANIFEST:
            read_manifest(folder)
    elif any(not item.name.startswith(".") for item in folder.path.iterdir()):
        kind = "result" if mark == MANIFEST else "tuning"
        raise PegboardError(
            f"{folder.shown} is not empty and is not a {kind} folder. "
            "Choose a new or empty folder with --out."
        )


def _refuse_read_only(folder: Folder) -> None:
    for place in (folder.shown / name for name in (".", *SUBFOLDERS)):
        if place.exists() and not os.access(place, os.R_OK | os.W_OK | os.X_OK):
            raise PegboardError(
                f"cannot write in {place}. Make it writable, or choose another folder with --out."
            )


def check_same_contest(old: Manifest, new: Manifest, where: object) -> None:
    """Refuse to mix games whose luck or rules differ."""
    settings = ("game", "seed", "series", "rules")
    compared = [(key, getattr(old.config, key), getattr(new.config, key)) for key in settings]
    compared.append((f"{new.config.game}'s version", old.game_version, new.game_version))
    compared.append((f"{new.config.game}'s columns", old.columns, new.columns))
    for key, was, now in compared:
        if was != now:
            raise PegboardError(
                f"{where} holds games with {key} = {was!r}, not {now!r}. "
                "Choose another folder with --out, or replace those games with --overwrite."
            )


def clear(store: Store) -> None:
    """Remove our own games and tables. The manifest stays, so that the folder is still ours."""
    inside = (name for folder in SUBFOLDERS for name in store.names(folder))
    for name in (*SUMMARIES, PLAYERS, ENTRANTS, *filter(OWN_FILE.fullmatch, inside)):
        store.remove(name)
