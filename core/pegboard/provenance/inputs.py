"""Watching which files, modules and helpers plugins use, through Python's audit events.

What is used counts for every plugin and own module on the stack, since any of them may keep it.
"""

import contextlib
import functools
import inspect
import os
import sys
import threading
from collections.abc import Callable, Iterator
from importlib.util import source_from_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

from pegboard.provenance.homes import Home, Inputs, Reading, home_of
from pegboard.provenance.libraries import library_at
from pegboard.provenance.sources import UNKNOWN, file_digest

T = TypeVar("T")

READING_EVENTS = frozenset({"open", "os.listdir", "os.scandir", "sqlite3.connect", "ctypes.dlopen"})
MACHINERY = (
    *("importlib._bootstrap", "importlib.metadata", "importlib_metadata", "_frozen_importlib"),
    *("zipimport", "linecache", "tempfile", "numba.", "pegboard.provenance."),
)
"""Modules that open files for ends of their own."""
NOT_FILES = ("/dev/", "/proc/", "/sys/")
WRITES = os.O_WRONLY | os.O_TRUNC | os.O_EXCL


class _Watcher:
    def __init__(self) -> None:
        self.by_file: dict[Path, Inputs] = {}
        """The inputs of own modules that belong to no plugin file, and so outlive a run."""
        self.loaded: dict[Path, bytes] = {}
        """The source of each own module, as it was when it was imported."""
        self.changes = 0
        """Grows with whatever is noted."""
        self.depth = self.run = 0
        self._busy = threading.local()
        self.begin_run()

    def begin_run(self) -> None:
        """Forget what the files held in an earlier run."""
        self.run += 1
        self.written: dict[Path, bool] = {}
        """Files that were written, each with whether all of it was."""
        self._digests: dict[Path, tuple[object, str]] = {}

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(args[0], str) and args[0].endswith(".pyc"):
            return _refuse_stale_bytecode(args[0])
        if getattr(self._busy, "now", False):
            return None
        self._busy.now = True
        try:
            if event == "exec":
                self._imported(args[0])
            elif self.depth and not isinstance(args[0], int):
                self._opened(os.fsdecode(args[0] or "."), args[2] if event == "open" else 0)
        except (OSError, TypeError, ValueError):  # the call itself is about to fail
            pass
        finally:
            self._busy.now = False
        return None

    def _imported(self, code: object) -> None:
        if (
            not isinstance(code, CodeType)
            or code.co_name != "<module>"
            or library_at(code.co_filename)
        ):
            return
        frames = list(_frames())
        by_import = any(frame.f_code.co_name == "exec_module" for frame in frames[:2])
        if not by_import:
            return
        path = Path(code.co_filename)
        self.loaded[path] = path.read_bytes()
        self.changes += 1
        # A hook that imports one game's strategies does not make them part of the other games'.
        running = [one for one in frames if one.f_code.co_name != "pegboard_strategies"]
        for inputs in self._users(running) if self.depth else ():
            inputs.modules.add(path)

    def _opened(self, name: str, flags: int) -> None:
        for frame in _frames():
            if str(frame.f_globals.get("__name__")).startswith(MACHINERY):
                return
            if not library_at(frame.f_code.co_filename):
                break
        path = Path(os.path.abspath(name))  # noqa: PTH100  (links stay as they were named)
        if str(path).startswith(NOT_FILES) or library_at(str(path)):
            return
        if flags & WRITES:
            self.changes += path not in self.written
            self.written.setdefault(path, bool(flags & (os.O_TRUNC | os.O_EXCL)))
        elif not self.written.get(path):
            reading, digest = Reading(path, not Path(name).is_absolute()), self.digest(path)
            for inputs in self._users(list(_frames())):
                self._note(inputs.files, reading, digest)

    def digest(self, path: Path) -> str:
        """The hash of a file or folder; UNKNOWN if it has changed during the run."""
        stamp = None
        with contextlib.suppress(OSError, ValueError):
            status = path.stat()
            stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        was, digest = self._digests.get(path) or (stamp, file_digest(path))
        if stamp != was and digest != UNKNOWN and digest != file_digest(path):
            digest = UNKNOWN
        self._digests[path] = stamp, digest
        return digest

    def helper(self, key: tuple[str, str | None, str], strategy: object) -> None:
        """Note that the running code has looked a strategy up."""
        for inputs in self._users(list(_frames())) if self.depth else ():
            self._note(inputs.helpers, key, strategy)

    def _note(self, notes: dict[Any, Any], key: object, value: object) -> None:
        self.changes += key not in notes or notes[key] != value
        notes[key] = value

    def _users(self, frames: list[FrameType]) -> Iterator[Inputs]:
        yield Home.active.inputs
        for frame in frames:
            if home := home_of(frame):
                yield home.inputs
            elif not library_at(file := frame.f_code.co_filename):
                yield self.by_file.setdefault(Path(file), Inputs())


watcher = _Watcher()


def watched(call: Callable[..., T], *args: Any) -> T:
    """Call a function that loads or runs plugins, and note what they use."""
    _listen()
    watcher.depth += 1
    try:
        return call(*args)
    finally:
        watcher.depth -= 1


@functools.cache
def _listen() -> None:
    events = READING_EVENTS | {"exec"}
    sys.addaudithook(lambda event, args: watcher.audit(event, args) if event in events else None)


def _frames() -> Iterator[FrameType]:
    """The stack from the code that we heard from, out to the first call of `watched`."""
    frame, depth = inspect.currentframe(), watcher.depth
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    while frame and not (frame.f_code is watched.__code__ and (depth := depth - 1) <= 0):
        yield frame
        frame = frame.f_back


def _refuse_stale_bytecode(file: str) -> None:
    """Python trusts bytecode after an edit within the second that keeps the size. We cannot."""
    if not watcher.depth or library_at(file):
        return
    try:
        source, cached = Path(source_from_cache(file)).stat(), Path(file).stat()
    except (OSError, ValueError):
        return
    if max(source.st_mtime_ns, source.st_ctime_ns) >= cached.st_mtime_ns:
        raise OSError(f"{file} is older than its source")  # so the import reads the source
