"""How figures and names are written, wherever they are shown."""

from __future__ import annotations

import math
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable
from statistics import median
from typing import TYPE_CHECKING

from pegboard.terminal import printable, some_of

if TYPE_CHECKING:
    import pandas as pd

MOST_DECIMALS = 6
UNFINISHED = "This run is unfinished, so the figures cover only the games played so far."


def decimals(widths: Iterable[float], fewest: int) -> int:
    """Enough decimals to tell apart the two ends of a typical interval, given the widths."""
    typical = median([width for width in widths if width > 0] or [1.0])
    return min(max(fewest, math.ceil(-math.log10(typical / 2))), MOST_DECIMALS)


def percent_decimals(widths: Iterable[float]) -> int:
    """`decimals`, for shares that are shown as percentages."""
    return decimals((100 * width for width in widths), 1)


def rate_with_interval(rate: float, low: float, high: float, kind: str = "95% interval") -> str:
    """Like `53.1% (95% interval 52.2% to 54.0%)`."""
    # An end that clears a half must not be rounded onto it.
    clearance = max(low - 0.5, 0.5 - high)
    widths = [high - low] if clearance <= 0 else [min(high - low, 4 * clearance)]
    spec = f".{percent_decimals(widths)}%"
    return f"{rate:{spec}} ({kind} {low:{spec}} to {high:{spec}})"


def in_points(changes: pd.DataFrame) -> pd.DataFrame:
    """The `effect`, `low` and `high` of some changes in win rate, as signed points in text."""
    spec = f"+z.{percent_decimals(changes['high'] - changes['low'])}f"
    return changes[["effect", "low", "high"]].map(lambda share: format(100 * share, spec))


def some_names(names: Iterable[object]) -> str:
    """Like `Ada, Ben and Cy`, or for many, the first few and how many more."""
    return some_of([one_line(name) for name in names])


def counted(number: int, noun: str) -> str:
    """Like `1 game` and `2,000 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def replay_command(folder: object, *game: object) -> str:
    """The command that shows a game, given the names by seat and the trial, quoted for a shell."""
    words = [str(word) for word in (folder, *game)]
    dashes = ["--"] * any(word.startswith("-") for word in words)
    join = _for_windows if sys.platform == "win32" else shlex.join
    return join(["pegboard", "replay", *dashes, *words])


def _for_windows(words: list[str]) -> str:
    """Double quotes, which cmd.exe and PowerShell both take, around all but the plainest words."""
    escaped = (re.sub(r'(\\*)("|$)', lambda end: 2 * end[1] + 2 * end[2], word) for word in words)
    return " ".join(
        word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{inner}"'
        for word, inner in zip(words, escaped, strict=True)
    )


def one_line(text: object) -> str:
    """A user's text with nothing in it that could break or steer a line."""
    return printable(str(text)).replace("\n", " ")


def width_of(text: str) -> int:
    """Its length, with the wide characters of Chinese, Japanese and Korean counted twice."""
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(one) in "WF" for one in text)


def shortened(text: object, most: int) -> str:
    """`one_line`, less its middle if it is longer than `most` characters."""
    line = one_line(text)
    if len(line) <= most:
        return line
    return f"{line[: (most - 1) // 2]}…{line[-(most // 2) :]}"
