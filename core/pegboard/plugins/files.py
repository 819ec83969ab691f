"""Plugins that are plain Python files."""

import hashlib
import importlib
import linecache
import sys
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from pegboard.errors import PegboardError, quoted, suggest
from pegboard.plugins.hand_ins.call import Call
from pegboard.provenance.homes import Home
from pegboard.provenance.inputs import watched
from pegboard.provenance.sources import source_text

MODULE_PREFIX = "pegboard_plugin_"

_loading: set[Path] = set()


@dataclass(frozen=True)
class PluginFile:
    """A file as it stood when the run began, so that every worker plays the same code."""

    path: Path
    source: bytes
    call: Call | None = None
    """The plain function to enter, if it has one."""
    at_home: bool = False
    """Whether it runs in its own folder, as an entrant does."""
    shown: str = ""
    """What tracebacks call it, if not its path."""

    @property
    def name(self) -> str:
        """What stands before the colon in `file:strategy`."""
        return self.path.stem.encode(errors="replace").decode()

    def load(self) -> ModuleType:
        """Run the file as a module of its own. It may import the files beside it."""
        name = MODULE_PREFIX + hashlib.blake2b(bytes(self.path), digest_size=8).hexdigest()
        home, file = (
            Home(self.path, self.source, at_home=self.at_home),
            str(self.path.with_suffix(".py")),
        )
        spec = spec_from_file_location(name, file, loader=home.loader(name, file))
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        source = source_text(self.source)
        code = compile(source, shown := self.shown or str(self.path), "exec", dont_inherit=True)
        lines = [line + "\n" for line in source.split("\n")]
        linecache.cache[shown] = (len(source), None, lines, shown)
        _loading.add(self.path)
        try:
            importlib.invalidate_caches()
            with home.entered():
                watched(exec, code, vars(module))
        finally:
            _loading.discard(self.path)
        return module


def plugin_files(path: Path) -> list[PluginFile]:
    """The file at `path`, or the folder's Python files that do not start with `_` or `.`."""
    try:
        refuse_missing(path)
        found = _python_files(path) if path.is_dir() else [path]
        if not found:
            raise PegboardError(f'"{path}" holds no .py file. For subfolders, use `submissions`.')
        if not _is_python(found[0]):
            raise PegboardError(f"{quoted(path.name)} is not a .py file, so it is no plugin.")
        return [_read(file.parent.resolve() / file.name) for file in found]
    except OSError as error:
        raise PegboardError(f'cannot read "{error.filename}": {error.strerror}.') from None


def refuse_missing(path: Path) -> None:
    """Raise an error that suggests a neighbour, unless `path` exists."""
    if not path.exists():
        beside = [item.name for item in path.parent.iterdir()] if path.parent.is_dir() else []
        hint = suggest(path.name, beside) if beside else "Check the path."
        raise PegboardError(f'no file or folder "{path}". {hint}')


@dataclass(frozen=True)
class Listed:
    """A plugin file that is not run until one of its strategies is needed, and their names."""

    file: PluginFile
    game: str
    names: tuple[str, ...]


def _read(path: Path) -> PluginFile:
    if path in _loading:  # every worker would import it, and start more workers
        raise PegboardError(
            f"{path.name} starts a tournament with itself as a plugin whenever it is imported. "
            'Put that call under `if __name__ == "__main__":`.'
        )
    return PluginFile(path, path.read_bytes())


def _python_files(folder: Path) -> list[Path]:
    return sorted(
        item for item in folder.iterdir() if _is_python(item) and item.name[0] not in "._"
    )


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()
