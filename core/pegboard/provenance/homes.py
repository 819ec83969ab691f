"""A plugin's home: where its code came from, the modules beside it, and what it has read.

A plugin file's folder stays off `sys.path`. Libraries try optional imports, and an entry that
happened to be named coverage.py or yaml.py would answer them and break the run for everybody.
The modules beside it are in `sys.modules` only while its code runs, so each plugin has its own.
"""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pegboard.provenance.sources import find_module

if TYPE_CHECKING:
    from pegboard.provenance.values import Value


class Reading(NamedTuple):
    """A file or folder that was read."""

    path: Path
    relative: bool = False
    """Whether it was asked for by its path from the working folder."""


@dataclass
class Inputs:
    """What some code has been seen to use while it ran."""

    files: dict[Reading, str] = field(default_factory=dict)
    """Each with the digest that it had then."""
    modules: set[Path] = field(default_factory=set)
    helpers: dict[tuple[str, str | None, str], Any] = field(default_factory=dict)
    """By game, plugin and name: the strategy that `pegboard.player` found, or None.

    The name is empty for one that did not come from the run's own plugins.
    """


class Home:
    """That of a file's `path` and `source`, of an entry point's `module`, or of a `value`."""

    active: ClassVar[Home]
    """The one whose code runs, or ran last."""
    _outer: ClassVar[Path]

    def __init__(
        self,
        path: Path | None = None,
        source: bytes = b"",
        *,
        module: str | None = None,
        value: Value | None = None,
        at_home: bool = False,
    ) -> None:
        self.path, self.source, self.folder = path, source, path.parent if path else None
        self.module, self.value = module, value
        self.working = self.folder if at_home else None
        """The working folder while its code runs, if that is to be its own."""
        self.inputs = Inputs()
        self.neighbours: dict[str, ModuleType | None] = {}

    def enter(self) -> None:
        """Put this home's neighbours in `sys.modules`, in place of the active home's."""
        if self.working != Home.active.working:
            Home._outer = Home.outer_folder()
            os.chdir(self.working or Home._outer)
        leaving, Home.active = Home.active.neighbours, self
        for name in leaving:
            leaving[name] = sys.modules.pop(name, None)
        for name, module in list(self.neighbours.items()):
            if module is None or sys.modules.setdefault(name, module) is not module:
                del self.neighbours[name]

    @staticmethod
    def outer_folder() -> Path:
        """The working folder, but for any home's."""
        return Home._outer if Home.active.working else Path.cwd()

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Be the active home for a while."""
        before = Home.active
        self.enter()
        try:
            yield
        finally:
            before.enter()

    def loader(self, name: str, file: str) -> SourceFileLoader:
        """The loader that marks a module as this home's, and lets it import the neighbours."""
        if _finder not in sys.meta_path:
            sys.meta_path.insert(0, _finder)
        loader = SourceFileLoader(name, file)
        vars(loader)["home"] = self
        return loader

    def __reduce__(self) -> tuple[Any, ...]:
        return Home, ()  # an object that travels has a new home where it arrives


Home.active = NOWHERE = Home()


def home_of(frame: FrameType) -> Home | None:
    """The home of the plugin file or neighbour whose code a frame runs."""
    return getattr(frame.f_globals.get("__loader__"), "home", None)


class _Finder:
    """Finds a neighbour for a plugin's own import, unless something else answers to the name."""

    serves_homes = True

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        home = _importer()
        if home is None or home.folder is None:
            return None
        if path is not None and name.partition(".")[0] not in Home.active.neighbours:
            return None
        spec = PathFinder.find_spec(name, path or [str(home.folder)])
        if spec is None:
            return None
        if path is None and (other := find_module(name, None)) and other.origin != spec.origin:
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = home.loader(name, spec.loader.path)
        Home.active.neighbours[name] = None
        return spec


def _importer() -> Home | None:
    frame = inspect.currentframe()
    while frame and not (home := home_of(frame)):
        if frame.f_code.co_name == "<module>":  # a library, importing for itself
            return None
        frame = frame.f_back
    return home if frame else None


_finder = _Finder()
