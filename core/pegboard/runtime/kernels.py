"""Numba kernels with a cache on disk that cannot go stale.

Numba's own cache watches only the file of a function, and writes its index before its data. Ours
keeps each signature in one file, with a hash of all that was compiled into it. The private parts
of Numba that it uses are listed in docs/architecture.md.
"""

import contextlib
import functools
import hashlib
import itertools
import os
import pickle
import re
import secrets
import sys
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba.core import event

from pegboard.errors import PegboardError
from pegboard.provenance.inputs import watcher
from pegboard.provenance.libraries import checksum, library_at
from pegboard.provenance.sources import Code, file_digest, syntax_of
from pegboard.provenance.values import Value, value_of
from pegboard.runtime.callees import divert_calls
from pegboard.runtime.pulse import Activity, pulse
from pegboard.terminal import note

F = TypeVar("F", bound=Callable[..., Any])
Extensions = Callable[[str], list[object]]

NO_CACHE_NOTICE = (
    f"Warning: pegboard cannot cache kernels with Numba {numba.__version__}, so it compiles them "
    "afresh in every run. Upgrade pegboard, or install an earlier Numba."
)
EXTENDS_NUMBA = re.compile(r"numba\.(extending|core|experimental)|\bextending\b")
LAYOUT = 2
"""That of a file in the cache."""
UNRESOLVED = ".numba.unresolved$"
"""Marks a call among kernels that call each other. Loading such code aborts the process."""
SEAL_BYTES = hashlib.sha256().digest_size
PATIENCE_SECONDS = 300
"""How long to wait for another process to compile a kernel."""

_reached: dict[Path, dict[Path, str]] = {}


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """`numba.njit`, cached until the function or anything that it uses changes."""
    if function is None:
        return functools.partial(kernel, **options)
    check_compiler()
    compiled = numba.njit(**options | {"cache": False})(function)
    try:
        divert_calls(compiled, functools.partial(_KernelCache, original=_KernelCache(compiled)))
    except RuntimeError:  # it has no file, or no folder is writable
        pass
    except (AttributeError, ImportError, TypeError):
        _say_once(NO_CACHE_NOTICE)
    return compiled


def check_compiler() -> None:
    """Refuse to go on with Numba switched off, since our kernels are not valid plain Python."""
    if numba.config.DISABLE_JIT:
        raise PegboardError(
            "NUMBA_DISABLE_JIT is set, and pegboard's games must be compiled. Unset it. "
            "To step through a kernel of your own, call its `py_func`."
        )


@functools.cache
def _say_once(text: str) -> None:
    note(text)


@functools.cache
def _part_symbols() -> None:
    """Keep two versions of a kernel, compiled in two processes, from sharing a linker's name."""
    from numba.core.bytecode import FunctionIdentity

    first = next(FunctionIdentity._unique_ids) + (secrets.randbits(40) << 20)
    FunctionIdentity._unique_ids = itertools.count(first)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_part_symbols.__wrapped__)


class _KernelCache:
    """Stands in a dispatcher where Numba's `FunctionCache` would.

    A callee's has the cache of its `original`, which vouches for what either has compiled.
    """

    def __init__(self, compiled: Any, original: "_KernelCache | None" = None) -> None:
        from numba.core.caching import FunctionCache
        from numba.core.serialize import dumps

        _part_symbols()
        function = compiled.py_func
        theirs = FunctionCache(function)
        self.cache_path = theirs.cache_path
        self._freeze, self._thaw = theirs._impl.reduce, theirs._impl.rebuild
        self._can_freeze, self._dumps = theirs._impl.check_cachable, dumps
        self._compiled, self._built_from = compiled, set[str | None]()
        name = f"{Path(function.__code__.co_filename).stem}.{function.__name__}"
        self._name = re.sub(r"[^\w.]", "", name)
        if original:
            self._compiled, self._built_from = original._compiled, original._built_from
            self._name += ".callee"
        self._pending: dict[Any, tuple[Path, bytes] | None] = {}
        self._claims: list[Any] = []
        compiled._cache, _ = self, compiled._cache  # the second fails if Numba has none

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled code for `signature`, if the cache can prove it current.

        If another process is compiling it, this waits. Otherwise the others will wait for this.
        """
        with pulse.doing(Activity.PREPARING):
            try:
                entry = self._pending[signature] = self._entry(signature, context.codegen())
            except AttributeError:
                _say_once(NO_CACHE_NOTICE)
                entry = None
            found = entry and self._load(entry, context)
            if found is None:
                self._claims.append(entry and _claim(entry[0]))
                if (found := entry and self._load(entry, context)) is not None:
                    self.release()
        return found

    def _load(self, entry: tuple[Path, bytes], context: Any) -> Any:
        with contextlib.suppress(Exception):  # absent, or it names a module that has gone
            file, key = entry
            contents = file.read_bytes()
            if contents[:SEAL_BYTES] == _seal(key, contents[SEAL_BYTES:]):
                symbols, frozen = pickle.loads(contents[SEAL_BYTES:])
                _provide(symbols, context)
                return self._thaw(context, frozen)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        """Keep what was compiled after `load_overload` found nothing."""
        try:
            entry, extensions = self._pending.pop(signature, None), functools.cache(_extensions)
            if entry and all(
                _is_current(one, extensions) for one in self._value(extensions).compiled
            ):
                self._save(*entry, result)
        finally:
            self.release()

    def _save(self, file: Path, key: bytes, result: Any) -> None:
        draft = file.with_suffix(f".{secrets.token_hex(8)}")
        with contextlib.suppress(Exception):  # a full disk costs only time
            try:
                symbols = _symbols_of(result)
                is_whole = not any(name.startswith(UNRESOLVED) for name in symbols or ())
                if is_whole and self._can_freeze(result):
                    contents = self._dumps((symbols, self._freeze(result)))
                    draft.write_bytes(_seal(key, contents) + contents)
                    draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)

    def release(self) -> None:
        """Let others have the signature that this process last began to compile."""
        if self._claims and (claim := self._claims.pop()):
            claim.release()

    def flush(self) -> None:
        """Numba calls this before it compiles everything again."""
        self._built_from.clear()

    def _value(self, extensions: Extensions) -> Value:
        file = self._compiled.py_func.__code__.co_filename
        return value_of(self._compiled, extensions(file), into_pegboard=True)

    def _entry(self, signature: Any, codegen: Any) -> tuple[Path, bytes] | None:
        """The file for a signature, and the key that it must have. None if there is no telling."""
        code = self._value(_extensions).digest
        self._built_from.add(code)
        types = value_of(signature, into_pegboard=True).digest
        if code is None or types is None:
            return None
        machine = LAYOUT, sys.version, numba.__version__, codegen.magic_tuple()
        function = self._compiled.py_func
        slot = checksum(function.__qualname__, types, machine, function.__closure__ and code)
        file = Path(self.cache_path, f"{self._name}.{slot[:16]}.nbc")
        return file, checksum(code, types, machine).encode()


def _claim(file: Path) -> Any:
    """A lock on compiling the code for `file`, once it is free; or None if none can be had."""
    from filelock import FileLock, Timeout

    lock = FileLock(file.with_suffix(".lock"))
    with contextlib.suppress(OSError, NotImplementedError, RuntimeError):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            with _compiling():
                lock.acquire(PATIENCE_SECONDS)
        return lock
    return None


def _symbols_of(result: Any) -> list[str] | None:
    """The names that compiled code needs from outside itself, or None if there is no telling."""
    try:
        module = result.library._final_module
        declared = [
            one for one in (*module.functions, *module.global_variables) if one.is_declaration
        ]
    except AttributeError:
        return None
    return [one.name for one in declared if not one.name.startswith("llvm.")]


def _provide(symbols: list[str] | None, context: Any) -> None:
    """Load as little of Numba as defines `symbols`. All of it takes longer than its import."""
    from llvmlite.binding import address_of_symbol

    with contextlib.suppress(ImportError, AttributeError, TypeError):
        if symbols is not None and not all(map(address_of_symbol, symbols)):
            from numba.core.runtime import rtsys

            rtsys.initialize(context)
    if symbols is None or not all(map(address_of_symbol, symbols)):
        context.refresh()


def _is_current(compiled: Any, extensions: Extensions) -> bool:
    """False if its constants have changed since it was compiled, or Numba's own cache had it."""
    cache = getattr(compiled, "_cache", None)
    if isinstance(cache, _KernelCache):
        return cache._built_from <= {cache._value(extensions).digest}
    return not compiled.stats.cache_hits


def _extensions(own_file: str) -> list[object]:
    """The own modules that may extend Numba for a file's kernels, as `@overload` does, unnamed."""
    found: list[tuple[Path, str, object]] = []
    for module in () if library_at(own_file) else sys.modules.copy().values():
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and not library_at(file) and (digest := _extension(file)):
            held = [item for item in vars(module).items() if not item[0].startswith("__")]
            found.append((Path(file), digest, held))
    if found and Path(own_file).is_file():  # only those that its file's imports lead to
        reached = _reached_from(Path(own_file))
        found = [one for one in found if one[0] in reached]
    return [one[1:] for one in sorted(found, key=lambda one: one[1])]


def _reached_from(file: Path) -> Collection[Path]:
    """The files that its imports lead to. They are followed again only once one has changed."""
    known = _reached.get(file)
    if known is None or any(file_digest(path) != digest for path, digest in known.items()):
        (code := Code(file.parent)).add_file(file)
        known = _reached[file] = {path: one.digest for path, one in code.files.items()}
    return known


def _extension(file: str) -> str | None:
    """The digest of a source file, if it uses Numba's means of extension."""
    try:
        source = watcher.loaded.get(Path(file)) or Path(file).read_bytes()
    except OSError:
        return None
    mentioned = b"numba" in source and EXTENDS_NUMBA.search(source.decode(errors="replace"))
    return syntax_of(source).digest if mentioned else None


def _seal(key: bytes, contents: bytes) -> bytes:
    return hashlib.sha256(key + contents).digest()


@functools.cache
def _sign() -> Any:
    from pegboard.progress import Compiling

    return Compiling()


@contextlib.contextmanager
def _compiling(is_shown: bool = True) -> Iterator[None]:
    """Allow the time that compiling gets. A worker leaves it to its supervisor to say so."""
    token, is_shown = object(), is_shown and not pulse.supervised
    with pulse.doing(Activity.COMPILING), pulse.excusing():
        try:
            if is_shown:
                _sign().report(token, True)
            yield
        finally:
            if is_shown:
                _sign().report(token, False)


class _CompilingIsNoHang(event.Listener):  # type: ignore[misc]
    """Gives any Numba function, a plugin's too, time to compile."""

    def __init__(self) -> None:
        self.under_way: list[contextlib.ExitStack] = []

    def on_start(self, started: Any) -> None:
        self.under_way.append(contextlib.ExitStack())
        self.under_way[-1].enter_context(_compiling(_cache_of(started) is not None))

    def on_end(self, ended: Any) -> None:
        self.under_way.pop().close()
        # The event's own `is_failed` is true of a success too.
        if sys.exception() and (cache := _cache_of(ended)):
            cache.release()


def _cache_of(compiling: Any) -> _KernelCache | None:
    cache = getattr(compiling.data["dispatcher"], "_cache", None)
    return cache if isinstance(cache, _KernelCache) else None


event.register("numba:compile", _CompilingIsNoHang())
