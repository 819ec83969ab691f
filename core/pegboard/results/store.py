"""Where result files live: in a folder, or in memory."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Protocol

from pegboard.errors import PegboardError

UNFINISHED_SUFFIX = ".writing"
LOCK = ".lock"
"""The file by which a run holds its folder."""


class Store(Protocol):
    """Named files, each written whole or not at all."""

    @property
    def path(self) -> Path | None:
        """The folder, if there is one."""

    def names(self, folder: str) -> list[str]:
        """The files in a subfolder, sorted."""

    def stamp(self, name: str) -> object:
        """Something that changes when the file does; None if there is no such file."""

    def source(self, name: str) -> Path | bytes:
        """The file's path, or its contents."""

    def write(self, name: str, contents: bytes) -> None:
        """Create or replace a file."""

    def remove(self, name: str) -> None:
        """Delete a file if it is there."""

    def move(self, name: str, new_name: str) -> None:
        """Give a file another name."""


class Memory:
    """The files of a match."""

    path = None

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def names(self, folder: str) -> list[str]:
        return sorted(name for name in self._files if str(PurePosixPath(name).parent) == folder)

    def stamp(self, name: str) -> object:
        return hash(self._files[name]) if name in self._files else None

    def source(self, name: str) -> bytes:
        return self._files[name]

    def write(self, name: str, contents: bytes) -> None:
        self._files[name] = contents

    def remove(self, name: str) -> None:
        self._files.pop(name, None)

    def move(self, name: str, new_name: str) -> None:
        self._files[new_name] = self._files.pop(name)


class Folder:
    """Files on disk. Each is written under a dot name, which readers skip, and then renamed."""

    def __init__(self, path: Path) -> None:
        self.shown = path
        self.path = path.absolute()

    def names(self, folder: str) -> list[str]:
        return sorted(f"{folder}/{file.name}" for file in (self.path / folder).glob("*"))

    def stamp(self, name: str) -> object:
        try:
            status = (self.path / name).stat()
        except OSError:
            return None
        return status.st_size, status.st_mtime_ns

    def source(self, name: str) -> Path:
        return self.path / name

    def write(self, name: str, contents: bytes) -> None:
        target = self.path / name
        draft = target.with_name(f".{target.name}{UNFINISHED_SUFFIX}")
        try:
            with self._changing(name):
                target.parent.mkdir(exist_ok=True)
                with draft.open("wb") as file:
                    file.write(contents)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(target)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()

    def remove(self, name: str) -> None:
        with self._changing(name):
            (self.path / name).unlink(missing_ok=True)

    def move(self, name: str, new_name: str) -> None:
        with self._changing(name):
            (self.path / new_name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).replace(self.path / new_name)

    @contextlib.contextmanager
    def _changing(self, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise PegboardError(
                f"cannot write {self.shown / name}: {error.strerror}. The games so far are safe. "
                "Make room or mend the folder, and the same command carries on."
            ) from None
