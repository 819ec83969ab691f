"""Writing to a terminal: tables to standard output, notes to standard error.

Users' text passes through `printable`, so it can neither style nor steer the terminal.
"""

from __future__ import annotations

import io
import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    import pandas as pd

UNPRINTABLE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
UNLIMITED_WIDTH = 10_000
LINES_SHOWN, WIDTH_SHOWN = 10, 200
MOST_NAMED = 6

_notes: ContextVar[TextIO | None] = ContextVar("notes", default=None)


def printable(text: str) -> str:
    """`text` with its control characters, other than line breaks, spelt out."""
    return "".join(ascii(char)[1:-1] if _steers(char) else char for char in text)


def _steers(char: str) -> bool:
    unprintable = unicodedata.category(char) in UNPRINTABLE_CATEGORIES
    return char != "\n" and (unprintable or char in DIRECTION_OVERRIDES)


def say(text: str = "") -> None:
    """Write a line of a result to standard output."""
    print(printable(text))


def note(text: str) -> None:
    """Write a remark or a warning to standard error, above any progress bar."""
    from tqdm import tqdm

    tqdm.write(printable(text), file=notes_stream())


def some_of(names: Sequence[str]) -> str:
    """Like `Ada, Ben and Cy`, or for many, the first few and how many more."""
    shown = (
        [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED:,} more"]
        if names[MOST_NAMED + 1 :]
        else names
    )
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def duration(seconds: float) -> str:
    """Like `40 s`, `12 minutes` or `15 hours`."""
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.2g} s"


class Echo(io.TextIOBase):
    """Takes what strategies print, and shows its first lines on standard error."""

    def __init__(self) -> None:
        self._left, self._line = LINES_SHOWN, ""

    def write(self, text: str) -> int:
        if self._left >= 0:
            *lines, self._line = (self._line[: WIDTH_SHOWN + 1] + text).split("\n")
            for line in lines[: self._left + 1]:
                shown = f"printed: {line[:WIDTH_SHOWN]}{'...' * (len(line) > WIDTH_SHOWN)}"
                note(shown if self._left else "Further printing is hidden.")
                self._left -= 1
        return len(text)

    def end_line(self) -> None:
        """Show a line that was left unfinished."""
        self.write("\n" * bool(self._line))


@contextmanager
def muffled() -> Iterator[None]:
    """Keep what is printed inside, but for notes, from drowning a command's answer."""
    echo = Echo()
    token = _notes.set(_notes.get() or sys.stderr)
    try:
        with redirect_stdout(echo), redirect_stderr(echo):
            yield
        echo.end_line()
    finally:
        _notes.reset(token)


def notes_stream() -> TextIO:
    """Standard error, as it is outside `muffled`."""
    return _notes.get() or sys.stderr


def print_table(frame: pd.DataFrame, formats: Mapping[str, str] | None = None) -> None:
    """Print a table whole. `formats` maps columns to format specs, and those align right."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    formats = formats or {}
    table = Table(box=None, pad_edge=False)
    for name, dtype in frame.dtypes.items():
        numeric = name in formats or dtype.kind in "iuf"
        table.add_column(Text(printable(str(name))), justify="right" if numeric else "left")
    specs = [formats.get(name) for name in frame.columns]
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(_cell(value, spec)) for value, spec in zip(row, specs, strict=True)))
    console = Console(width=UNLIMITED_WIDTH)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _cell(value: Any, spec: str | None) -> str:
    import pandas as pd

    if pd.isna(value) is True:
        return ""
    if spec is None:
        spec = ".2f" if isinstance(value, float) else ""
    return printable(format(value, spec)).replace("\n", " ")
