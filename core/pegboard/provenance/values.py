"""A hash of objects in memory, for code that no file fixes: a notebook's, or a kernel's constants.

It follows pickle's protocol, so it has all of an object or it fails. Unlike a pickle, it is the
same in every process, and it reads own functions and classes rather than naming them.
"""

import contextlib
import dis
import functools
import hashlib
import sys
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from pegboard.provenance.libraries import library_of, release
from pegboard.provenance.sources import is_file_name

PICKLE_PROTOCOL = 4
MADE_AT_RUN_TIME = 1 << 9
"""The flag of a heap type."""
ATOMS = frozenset({type(None), type(...), type(NotImplemented), bool, float, complex})
CODE_FIELDS = tuple(
    name
    for name in dir(CodeType)
    if name.startswith("co_")
    and not any(word in name for word in ("filename", "line", "lnotab", "positions", "branches"))
)
"""All of a function's code but where it stands."""
BOOKKEEPING = frozenset(
    {"__annotate_func__", "__annotations__", "__annotations_cache__", "__firstlineno__"}
    | {"__module__", "__slotnames__", "_abc_impl"}
)
"""What a class holds that has no bearing on what it does, and differs between processes."""
READS_ANY_GLOBAL = frozenset({"eval", "exec", "globals"})


@dataclass
class Value:
    """What hashing some objects found."""

    digest: str | None = None
    """None if some part of them could not be read, so that nothing may be taken as unchanged."""
    modules: set[str] = field(default_factory=set)
    """Those that their own code comes from or imports."""
    files: set[Path] = field(default_factory=set)
    """Those that their own code was compiled from, or the like for a notebook's cells."""
    file_names: set[str] = field(default_factory=set)
    compiled: list[Any] = field(default_factory=list)
    """The Numba functions among them."""


def value_of(*things: object, into_pegboard: bool = False) -> Value:
    """Hash `things`. With `into_pegboard`, our code is read like own code."""
    walk = _Walk(into_pegboard)
    with contextlib.suppress(Exception):
        walk.add(things)
        walk.add_members_of_modules()
        walk.found.digest = walk.hash.hexdigest()
    return walk.found


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _is_fixed(kind: type) -> bool:
    """Whether a class is built in or found under its name, and not made on someone's behalf."""
    found: object = sys.modules.get(kind.__module__)
    for name in kind.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is kind or not kind.__flags__ & MADE_AT_RUN_TIME


def _cell_contents(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # not yet bound
            yield cell.cell_contents


class _Walk:
    def __init__(self, into_pegboard: bool) -> None:
        self.hash, self.found = hashlib.blake2b(digest_size=16), Value()
        self.into_pegboard = into_pegboard
        self.seen: dict[int, tuple[int, object]] = {}
        """Each object's number. The object is held, so that its id is not used again."""
        self.modules: list[ModuleType] = []
        self.names: set[str] = set()

    def write(self, kind: str, contents: bytes = b"") -> None:
        self.hash.update(f"{kind} {len(contents)} ".encode())
        self.hash.update(contents)

    def add(self, thing: Any) -> None:
        kind = type(thing)
        if kind is str:
            self.write("str", thing.encode(errors="surrogatepass"))
            if is_file_name(thing):
                self.found.file_names.add(thing)
        elif kind is bytes or kind is bytearray:
            self.write(kind.__name__, thing)
        elif kind is int or kind in ATOMS:
            self.write(hex(thing) if kind is int else repr(thing))
        elif kind is tuple:
            self.write(f"tuple of {len(thing)}")
            for item in thing:
                self.add(item)
        elif kind is set or kind is frozenset:
            self.write(kind.__name__, b"".join(sorted(map(self._apart, thing))))
        elif id(thing) in self.seen:
            self.write(f"object {self.seen[id(thing)][0]}")
        else:
            if kind is not slice:  # whether equal constants are one object varies
                self.seen[id(thing)] = len(self.seen), thing
            self.add((kind.__name__, self._parts(thing)))

    def _apart(self, item: object) -> bytes:
        """The hash of one item of a set, which owes nothing to the items before it."""
        outer = self.hash, self.seen
        self.hash = hashlib.blake2b(digest_size=16)
        self.seen = self.seen if type(item) in (int, str) else dict(self.seen)
        self.add(item)
        digest, (self.hash, self.seen) = self.hash.digest(), outer
        return digest

    def add_members_of_modules(self) -> None:
        """Add whatever `module.name` can mean, for each own module and each name in the code."""
        done: set[tuple[ModuleType, str]] = set()
        while waiting := [
            (module, name)
            for module in dict.fromkeys(self.modules)
            for name in sorted(self.names)
            if (module, name) not in done
        ]:
            done.update(waiting)
            for module, name in waiting:
                if not name.startswith("__") and hasattr(module, name):
                    self.add((name, getattr(module, name)))

    def _library(self, module_name: object) -> str | None:
        """The release that fixes a module's contents. If there is none, the module is noted."""
        library = library_of(module_name)
        if library is None:
            self.found.modules.add(str(module_name))
        elif not (library == "pegboard" and self.into_pegboard):
            return release(library)
        return None

    def _parts(self, thing: Any) -> object:
        if type(thing) in (list, dict):
            return tuple(thing.items() if isinstance(thing, dict) else thing)
        if isinstance(thing, CodeType):
            return tuple(getattr(thing, name) for name in CODE_FIELDS)
        if isinstance(thing, ModuleType):
            if not (library := self._library(thing.__name__)):
                self.modules.append(thing)
            return library and (library, thing.__name__)
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, type):
            if (library := self._library(thing.__module__)) and _is_fixed(thing):
                return library, thing.__module__, thing.__qualname__
            held = tuple(item for item in vars(thing).items() if item[0] not in BOOKKEEPING)
            return thing.__name__, type(thing), thing.__bases__, held
        if isinstance(thing, functools.cached_property):  # which may hold a lock
            return thing.func
        if isinstance(thing, weakref.ref):
            return thing()
        if str(type(thing).__module__).startswith("numba."):
            return self._of_numba(thing)
        return self._reduced(thing)

    def _function(self, function: FunctionType) -> object:
        code, namespace = function.__code__, function.__globals__
        library = self._library(namespace.get("__name__"))
        if library and namespace.get(function.__qualname__) is function:
            return library, function.__module__, function.__qualname__
        held = function.__defaults__, function.__kwdefaults__, vars(function)
        parts = code, held, tuple(_cell_contents(function))
        if library:
            return library, parts
        names = {name for one in _nested(code) for name in one.co_names}
        self.names |= names
        self.found.files.add(Path(code.co_filename))
        if not self.into_pegboard:  # a kernel imports nothing
            steps = (step for one in _nested(code) for step in dis.get_instructions(one))
            for module in (step.argval for step in steps if step.opname == "IMPORT_NAME"):
                self.found.modules |= {module, *(f"{module}.{name}" for name in names)}
        if names & READS_ANY_GLOBAL:
            names |= {name for name in namespace if not name.startswith("__")}
        return parts, tuple((name, namespace[name]) for name in sorted(names & namespace.keys()))

    def _of_numba(self, thing: Any) -> object:
        """Numba's functions and types pickle with numbers that are new in each process."""
        import numba

        if isinstance(thing, numba.types.Type):
            return type(thing), thing.key
        if numba.extending.is_jitted(thing):
            self.found.compiled.append(thing)
            fixed = (
                () if getattr(thing, "_can_compile", False) else tuple(thing.nopython_signatures)
            )
            return thing.py_func, thing.targetoptions, thing.locals, fixed
        module, name = (getattr(thing, key, None) for key in ("__module__", "__name__"))
        named = getattr(sys.modules.get(str(module)), str(name), None) is thing
        if named and (library := self._library(module)):
            return library, module, name
        return self._reduced(thing)

    def _reduced(self, thing: Any) -> object:
        reducer = cloudpickle.Pickler.dispatch_table.get(type(thing))
        reduced = reducer(thing) if reducer else thing.__reduce_ex__(PICKLE_PROTOCOL)
        if isinstance(reduced, str):  # a global: a built-in function, or a wrapper such as a cache
            module = getattr(thing, "__module__", None) or type(thing).__module__
            return reduced, self._library(module) or getattr(thing, "__wrapped__", None)
        return tuple(tuple(part) if isinstance(part, Iterator) else part for part in reduced)
