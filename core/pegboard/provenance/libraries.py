"""Telling libraries, which are known by their version, from own code, which must be read.

This is asked in the middle of imports, so it imports nothing, as `importlib.metadata` would.
"""

import contextlib
import functools
import hashlib
import sys
import sysconfig
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
SITE_FOLDERS = frozenset({"site-packages", "dist-packages"})
ALWAYS_LIBRARIES = frozenset({"llvmlite", "numba", "numpy", "pandas", "pyarrow", "scipy"})


def checksum(*parts: object) -> str:
    """A hash of some plain values, by their `repr`."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


@functools.lru_cache(maxsize=4096)
def library_at(file: str) -> str | None:
    """The library that a file belongs to, with its version; None for anyone's own file."""
    path = Path(file)
    if _is_within(path, PACKAGE):
        return "pegboard"
    sites = [depth for depth, part in enumerate(path.parts[:-1]) if part in SITE_FOLDERS]
    if sites:
        depth = sites[-1] + 1
        return _distribution(Path(*path.parts[:depth]), path.parts[depth].partition(".")[0])
    return PYTHON if _is_within(path, STANDARD_LIBRARY) or file.startswith("<frozen") else None


def _is_within(path: Path, folder: Path) -> bool:
    """`is_relative_to`, which is slow enough to show when asked about every import."""
    return path.parts[: len(folder.parts)] == folder.parts


def library_of(module_name: object) -> str | None:
    """`library_at`, for a module that has been imported."""
    top = str(module_name).partition(".")[0]
    for name in (top, str(module_name)) if top != "__main__" else ():
        file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
        if isinstance(file, str):
            return library_at(file)
    return PYTHON if top in sys.stdlib_module_names else None


@functools.cache
def release(library: str) -> str:
    """A library with its version. pegboard's own is a hash, since main changes under one number."""
    if library != "pegboard":
        return library
    files = sorted(PACKAGE.rglob("*.py"), key=Path.as_posix)
    return f"pegboard {checksum([file.read_bytes().splitlines() for file in files])[:12]}"


def platform() -> list[str]:
    """The releases that any game rests on. NumPy's gives `view.rng` its numbers."""
    import numpy

    return [PYTHON, f"NumPy {numpy.__version__}", release("pegboard")]


@functools.cache
def _distribution(site: Path, top: str) -> str | None:
    """A package is own code if it is a plugin, or can be installed again under one version."""
    records = sorted(site.glob("*-info"))
    named = [one for one in records if one.name.partition("-")[0].casefold() == top.casefold()]
    record = next(iter(named), None) or next((one for one in records if top in _tops(one)), None)
    if record is None:
        return top if top in ALWAYS_LIBRARIES else None
    from_a_path = _read(record / "direct_url.json") and "conda" not in _read(record / "INSTALLER")
    is_own = from_a_path or "[pegboard]" in _read(record / "entry_points.txt")
    if is_own and top not in ALWAYS_LIBRARIES:
        return None
    return " ".join(record.stem.casefold().split("-")[:2])


@functools.cache
def _tops(record: Path) -> set[str]:
    """The top-level modules that a distribution installed."""
    lines = (_read(record / "RECORD") or _read(record / "top_level.txt")).splitlines()
    return {line.partition("/")[0].partition(".")[0] for line in lines}


def _read(file: Path) -> str:
    with contextlib.suppress(OSError):
        return file.read_bytes().decode(errors="replace")
    return ""
