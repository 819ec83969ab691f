"""`command`: a program in any language, and the files that it is made of."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pegboard.errors import PegboardError, quoted
from pegboard.provenance.libraries import checksum
from pegboard.provenance.sources import file_digest, is_litter
from pegboard.results.store import LOCK

INTERPRETERS = {".js": "node", ".mjs": "node", ".cjs": "node"}
LARGEST_SEARCHED = 5_000_000
WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Program:
    """A command, and the folder that it starts in."""

    command: tuple[str, ...]
    folder: Path

    @property
    def line(self) -> list[str]:
        """The command, with its first word as a full path."""
        first, *rest = self.command
        found = (None if _is_path(first) else shutil.which(first)) or shutil.which(
            self.folder / first
        )
        if found is None:
            raise PegboardError(
                f"cannot start {quoted(first)}: it is no program on the PATH or in {self.folder}. "
                'Install it, or put its interpreter first, like command = ["node", "bot.js"].'
            )
        return [os.path.abspath(found), *rest]  # noqa: PTH100

    def digest(self) -> str:
        """A hash of the command, and of each file that it may use."""
        files = sorted(set(self._files()))
        return checksum(self.command, sorted((one.name, file_digest(one)) for one in files))

    def _files(self) -> Iterator[Path]:
        """With no way to see what it opens: whatever is named in its command, or in those files."""
        paths = (self.folder / word for word in self.command)
        waiting = [path for path in paths if _is_file(path) and not _is_installed(path, self)]
        waiting += _named_in(" ".join(self.command), [self.folder])
        seen: set[Path] = set()
        while waiting:
            if (file := waiting.pop()) not in seen:
                seen.add(file)
                yield file
                if file.stat().st_size <= LARGEST_SEARCHED:
                    text = file.read_bytes().decode(errors="ignore")
                    waiting += _named_in(text, {file.parent, self.folder})


def _is_installed(path: Path, program: Program) -> bool:
    return str(path) == program.command[0] and not path.is_relative_to(program.folder)


def _named_in(text: str, folders: Sequence[Path] | set[Path]) -> list[Path]:
    """The files in `folders` whose stem is a word of `text`, and all in such subfolders."""
    words, found = set(WORD.findall(text)), list[Path]()
    for item in (item for folder in folders for item in folder.iterdir()):
        stem = WORD.findall(item.name.partition(".")[0])
        is_config = item.suffix == ".toml" and item.name not in text
        if stem and words.issuperset(stem) and not is_config:
            found += _files_under(item)
    return found


def _files_under(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, inner, names in os.walk(path):
        inner[:] = [one for one in inner if not is_litter(one) and LOCK not in names]
        files = (Path(folder, name) for name in names if not is_litter(name) and LOCK not in names)
        yield from (file for file in files if file.is_file())


def typed_command(text: str) -> list[str] | None:
    """The command that a player typed at a shell stands for: `bot.js`, or `"ruby bot.rb"`."""
    if _is_file(text):
        if interpreter := INTERPRETERS.get(Path(text).suffix.lower()):
            return [interpreter, text]
        runs_itself = _is_path(text) and os.access(text, os.X_OK)
        return [text] if runs_itself and not text.lower().endswith(".py") else None
    try:
        words = shlex.split(text, posix=os.name == "posix")
    except ValueError:
        return None
    return words if any(map(_is_file, words[1:])) and shutil.which(words[0]) else None


def _is_file(path: str | Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path raises on text that is too long for a name)


def _is_path(word: str) -> bool:
    return os.sep in word or "/" in word
