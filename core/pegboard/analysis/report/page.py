"""The report as HTML: a page that needs nothing else, or a fragment for a notebook."""

import re
from collections.abc import Sequence
from importlib import resources

from pegboard.analysis.report.opponents import RESULTS
from pegboard.analysis.report.parts import Directory, Listing, Part, Rendered, Section
from pegboard.analysis.report.ranking import MOST_SHOWN_WHOLE
from pegboard.analysis.wording import width_of
from pegboard.pages.document import document, templates
from pegboard.pages.drawing import drawing

FEWEST_FOR_CONTENTS = 4
PIXELS_A_CHARACTER, PIXELS_A_COLUMN, CHARACTERS_OF_WORDS = 8.5, 14, 14
STACKING = ((328, ""), (728, "stack"), (832, "stack sooner"))
"""A table's class, by the pixels that it needs. Beyond the last it is stacked on any screen."""


def page(sections: Sequence[Section]) -> str:
    """A whole document, whose title is the first section's heading."""
    contents = sections[1:] if len(sections) > FEWEST_FOR_CONTENTS else []
    searched = any(isinstance(part, Directory) for one in sections for part in one.parts)
    return document(
        sections[0].heading,
        _render("page.html", sections=sections, contents=contents),
        style=_source("report.css"),
        script=_source("directory.js") if searched else "",
    )


def fragment(heading: str, parts: Sequence[Part]) -> str:
    """Parts without styles, which take on a notebook's own."""
    return _render("fragment.html", heading=heading, parts=parts)


def rendered(part: Part) -> Rendered:
    """The part with its drawing done."""
    return Rendered(_render("part.html", part=part))


def _source(name: str) -> str:
    return (resources.files("pegboard.analysis.report") / "templates" / name).read_text("utf-8")


def _render(name: str, **values: object) -> str:
    template = templates("pegboard.analysis.report").get_template(name)
    return template.render(
        **values,
        kind_of=lambda part: type(part).__name__,
        anchor_of=lambda section: "-".join(re.findall(r"\w+", section.heading.casefold())),
        stacking=_stacking,
        drawing=drawing,
        RESULTS=RESULTS,
        MOST_SHOWN_WHOLE=MOST_SHOWN_WHOLE,
    )


def _stacking(listing: Listing) -> str:
    """On a screen too narrow for a table, its rows wrap, so that no figure is out of sight."""
    needed = 0.0
    for name, cells in listing.cells.items():
        widest = max(map(width_of, cells), default=0)
        unbroken = str(name).split()
        if name in listing.words:
            widest, unbroken = min(widest, CHARACTERS_OF_WORDS), " ".join([name, *cells]).split()
        needed += PIXELS_A_CHARACTER * max(widest, *map(width_of, unbroken), 0) + PIXELS_A_COLUMN
    return next((kind for most, kind in STACKING if needed <= most), "stack always")
