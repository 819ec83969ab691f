"""The report in a terminal."""

import textwrap
from collections.abc import Iterable

from pegboard.analysis.report.parts import Items, Key, Listing, Paragraph, Part, Section, Verbatim
from pegboard.terminal import print_table, say

WIDTH = 100
GUTTER = "  "
PRINTED = (Paragraph, Items, Key, Listing, Verbatim)


def print_sections(sections: Iterable[Section]) -> None:
    """Print each under its heading, unless it is all for the page."""
    shown = (one for one in sections if any(isinstance(part, PRINTED) for part in one.parts))
    for number, section in enumerate(shown):
        say("\n" * (number > 0) + f"{section.heading}\n{'-' * len(section.heading)}")
        print_parts(section.parts)


def print_parts(parts: Iterable[Part]) -> None:
    """Print the text and the tables, with a blank line on each side of a table or a list."""
    previous = None
    for part in parts:
        if not isinstance(part, PRINTED):
            continue
        if previous and {Listing, Items} & {type(previous), type(part)}:
            say()
        if isinstance(part, Paragraph):
            _print_wrapped(part.text)
        elif isinstance(part, Items):
            for text in part.texts:
                _print_wrapped(f"- {text}", GUTTER)
        elif isinstance(part, Key):
            for term, meaning in part.meanings.items():
                _print_wrapped(f"{term}: {meaning}", GUTTER)
        elif isinstance(part, Verbatim):
            say(textwrap.indent(part.text, "    "))
        else:
            _print_listing(part)
        previous = part


def _print_wrapped(text: str, indent: str = "") -> None:
    lines = textwrap.wrap(
        text, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    say("\n".join(lines))


def _print_listing(listing: Listing) -> None:
    """Long names go last and whole: they are what other commands take, and may run on."""
    cells, long = listing.cells, listing.long
    widths = [max(map(len, [name, *cells[name]])) + len(GUTTER) for name in cells.columns]
    if sum(widths) > WIDTH + len(GUTTER):
        cells = cells.drop(columns=list(listing.spare))
    numbers = {name: "" for name in cells.columns if name not in listing.words}
    print_table(cells[[*cells.columns.drop(long), *long]], numbers)
