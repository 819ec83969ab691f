"""What a report is made of. Each form of the report shows the parts in its own way."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDEST_WORDS = 44
FIGURE = re.compile(r"[-+]?[\d,.]+%?")


@dataclass(frozen=True)
class Paragraph:
    """Plain text."""

    text: str
    warning: bool = False


@dataclass(frozen=True)
class Items:
    """A list of sentences."""

    texts: Sequence[str]


@dataclass(frozen=True)
class Key:
    """Terms, with what they mean."""

    meanings: Mapping[str, str]


@dataclass(frozen=True)
class Listing:
    """A table whose cells are already text."""

    cells: pd.DataFrame
    words: tuple[str, ...]
    """The columns that align left. The others hold numbers."""
    spare: tuple[str, ...] = ()
    """The columns that a terminal leaves out if the table is too wide."""
    links: Mapping[str, str] = field(default_factory=dict)
    """For names in the first column of words, the places on the page that they lead to."""

    @classmethod
    def of(cls, cells: pd.DataFrame) -> Listing:
        """One in which the columns that mostly hold figures align right."""
        figures = cells.map(lambda text: bool(FIGURE.fullmatch(text))).mean() >= 0.5
        return cls(cells, tuple(dict.fromkeys([*cells.columns[:1], *cells.columns[~figures]])))

    @property
    def long(self) -> list[str]:
        """The columns of words that are too wide to stand among the numbers."""
        cells = self.cells
        return [name for name in self.words if any(len(one) > WIDEST_WORDS for one in cells[name])]


@dataclass(frozen=True)
class Verbatim:
    """Text whose lines must be kept."""

    text: str


@dataclass(frozen=True)
class Plot:
    """A figure, drawn only if it is shown."""

    description: str
    draw: Callable[[float], Figure]
    """Takes the width in inches."""
    caption: str = ""


@dataclass(frozen=True)
class Fold:
    """Something long, which a page shows on a click and a terminal leaves out."""

    summary: str
    make: Callable[[], Part]


class Record(NamedTuple):
    """One player's results against its opponents."""

    name: str
    anchor: str
    summary: str
    opponents: Listing
    packed: str = ""
    """Where the listing is cut short: all its rows, in a form for the page's script."""


@dataclass(frozen=True)
class Directory:
    """Every player's record, to be searched. A terminal leaves it out."""

    introduction: str
    make: Callable[[], list[Record]]


@dataclass(frozen=True)
class Rendered:
    """Another part as HTML, made in the process that could draw it."""

    html: str


Part = Paragraph | Items | Key | Listing | Verbatim | Plot | Fold | Directory | Rendered


@dataclass(frozen=True)
class Section:
    """Parts under a heading."""

    heading: str
    parts: list[Part]
