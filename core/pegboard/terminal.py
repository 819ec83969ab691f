"""Writing to a terminal: tables to standard output, notes to standard error.

Users' text passes through `printable`, so it can neither style nor steer the terminal.
"""

from __future__ import annotations

import io
import math
import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from numbers import Real
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    import pandas as pd

UNPRINTABLE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
GUTTER = "  "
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


def print_table(
    frame: pd.DataFrame | Mapping[str, Sequence[Any]], formats: Mapping[str, str] | None = None
) -> None:
    """Print a table whole, from a DataFrame or from columns by name.

    `formats` maps columns to format specs. Those and the columns of numbers align right.
    """
    columns = [_column(name, values, (formats or {}).get(name)) for name, values in frame.items()]
    print("\n".join(GUTTER.join(cells).rstrip() for cells in zip(*columns, strict=True)))


def _column(name: Any, values: Any, spec: str | None) -> list[str]:
    """A heading and its cells, all as wide as the widest."""
    from rich.cells import cell_len

    if hasattr(values, "isna"):
        is_numeric = values.dtype.kind in "iuf"
        values = [None if gone else one for one, gone in zip(values, values.isna(), strict=True)]
    else:
        is_numeric = all(map(_is_number, (one for one in values if one is not None)))
    cells = [_cell(str(name), None), *(_cell(value, spec) for value in values)]
    widths = [cell_len(cell) for cell in cells]
    widest, aligns_right = max(widths), is_numeric or spec is not None
    gaps = zip(cells, (" " * (widest - width) for width in widths), strict=True)
    return [gap + cell if aligns_right else cell + gap for cell, gap in gaps]


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _cell(value: Any, spec: str | None) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if spec is None:
        spec = ".2f" if isinstance(value, float) else ""
    return printable(format(value, spec)).replace("\n", " ")
