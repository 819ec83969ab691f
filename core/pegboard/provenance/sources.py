"""Source files, known by their syntax trees, and the files that their imports lead to."""

import ast
import codecs
import contextlib
import functools
import hashlib
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from pegboard.provenance.libraries import checksum, library_at, release

ABSENT, UNKNOWN = "absent", "unknown"
"""In place of a hash. What is unknown counts as changed."""
FILE_NAME = re.compile(r"[^\0\n<>|?*{}]{0,250}\w\.[A-Za-z]\w{0,15}")


class Syntax(NamedTuple):
    """What a source file says, whatever its comments and layout."""

    digest: str
    imports: frozenset[str]
    """Every module that it may import, anywhere in it. A relative one starts with dots."""
    file_names: frozenset[str]
    """Its strings that look like the name of a file."""


def source_text(source: bytes) -> str:
    """Source as Python reads it, or else as Windows editors save it."""
    try:
        return decode_source(source)
    except (SyntaxError, UnicodeDecodeError):
        marked = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return source.decode("utf-16" if marked else "cp1252").replace("\r\n", "\n")


@functools.lru_cache(maxsize=1024)
def syntax_of(source: bytes) -> Syntax:
    """Parse `source`. What is not Python is known by its bytes."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source_text(source))
        digest = checksum(ast.dump(tree))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Syntax(hashlib.sha256(source).hexdigest(), frozenset(), frozenset())
    imports, file_names = set[str](), set[str]()
    for node in (node for top in tree.body if _can_play(top) for node in ast.walk(top)):
        if isinstance(node, ast.Import):
            imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + f"{node.module}." * bool(node.module)
            imports.update(module + alias.name for alias in node.names)
        elif isinstance(node, ast.Constant) and is_file_name(node.value):
            file_names.add(str(node.value))
    return Syntax(digest, frozenset(imports), frozenset(file_names))


def is_file_name(value: object) -> bool:
    """Whether `value` is text that ends like the name of a file."""
    return isinstance(value, str) and FILE_NAME.fullmatch(value) is not None


def _can_play(node: ast.stmt) -> bool:
    """False for the parts of a plugin that start a run or follow one, and name its files."""
    if isinstance(node, ast.If) and not node.orelse:
        return ast.unparse(node.test) != "__name__ == '__main__'"
    return getattr(node, "name", None) != "pegboard_run_finished"


def file_digest(path: Path) -> str:
    """A hash of a file's contents, or of a folder's listing; or ABSENT."""
    try:
        if path.is_dir():
            names = (item.name for item in path.iterdir())
            return checksum(sorted(name for name in names if not is_litter(name)))
        if not path.is_file():
            return ABSENT
        if path.suffix == ".py":
            return syntax_of(path.read_bytes()).digest
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except (OSError, ValueError):
        return ABSENT


def is_litter(name: str) -> bool:
    """Whether a file or folder is hidden, or a cache of Python's."""
    return name.startswith((".", "__pycache__"))


def find_module(name: str, folder: Path | None) -> ModuleSpec | None:
    """Where a top-level import leads, without running it. `folder` is the last resort."""
    spec: ModuleSpec | None = getattr(sys.modules.get(name), "__spec__", None)
    if spec and spec.origin and not hasattr(spec.loader, "home"):
        return spec
    for finder in sys.meta_path:
        if not hasattr(finder, "serves_homes") and (spec := finder.find_spec(name, None)):
            return spec
    return PathFinder.find_spec(name, [str(folder)]) if folder else None


@dataclass
class Code:
    """Some own source files with all that they may import, as the disk has them now."""

    folder: Path | None
    """Where the neighbours of a plugin file are."""
    files: dict[Path, Syntax] = field(default_factory=dict)
    libraries: set[str] = field(default_factory=set)
    packages: dict[str, Path] = field(default_factory=dict)
    """The folder of each own package."""

    @property
    def digest(self) -> str:
        """A hash of it all, wherever it lies."""
        files = sorted((path.name, one.digest) for path, one in self.files.items())
        return checksum(files, sorted(map(release, self.libraries)))

    def add_file(self, path: Path, source: bytes | None = None) -> None:
        """Take in a file, which holds `source` if that is given."""
        if path in self.files:
            return
        with contextlib.suppress(OSError):  # no import can read it either
            self.files[path] = syntax_of(path.read_bytes() if source is None else source)
            for name in self.files[path].imports:
                dots = len(name) - len(name.lstrip("."))
                if not dots:
                    self.add_module(name)
                elif dots <= len(path.parents):
                    self._add_within([str(path.parents[dots - 1])], name[dots:].split("."))

    def add_module(self, name: str) -> None:
        """Take in a module and its packages. The end of `name` may be a member of one."""
        top, *inner = name.split(".")
        spec = None if top == "__main__" else find_module(top, self.folder)
        if spec is None:
            return
        places = list(spec.submodule_search_locations or ())
        origin = spec.origin if spec.has_location else next(iter(places), "<frozen>")
        if library := library_at(str(origin)):
            self.libraries.add(library)
            return
        if places:
            self.packages[top] = Path(places[0])
        if spec.has_location:
            self.add_file(Path(str(origin)))
        self._add_within(places, inner)

    def _add_within(self, places: Sequence[str], names: Sequence[str]) -> None:
        for file in _files_within(places, names):
            self.add_file(file)


def _files_within(places: Sequence[str], names: Sequence[str]) -> Iterator[Path]:
    """The files of the package in `places` on the way to its module `names`."""
    for name in names:
        if name == "*":  # which imports any modules that `__all__` lists
            yield from (file for place in places for file in sorted(Path(place).glob("*.py")))
        spec = PathFinder.find_spec(name, places) if places else None
        if spec is None:
            return
        if spec.has_location:
            yield Path(str(spec.origin))
        places = [str(Path(place, name)) for place in places if Path(place, name).is_dir()]
