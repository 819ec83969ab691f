"""A Matplotlib figure as part of a page."""

from __future__ import annotations

import io
import re
import warnings
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from pegboard.pages.colours import COLOURS
from pegboard.terminal import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTHS = {"wide": 8.0, "narrow": 3.7}
"""In inches. A phone gets its own drawing of each plot, since a shrunken one is illegible."""
PIXELS_AN_INCH = 96
VARIABLES = {colour.light: f"var(--{name})" for name, colour in COLOURS.items()}
TAG, COLOUR = re.compile(r"<[^>]*>"), re.compile(r"#[0-9a-f]{6}\b")
FONTS = re.compile(r"(font(?:-family)?:[^;'\"]*)'[^;\"]*")
SVG = Markup('<svg class="{}" role="img" aria-label="{}" width="{}" viewBox="{}">{}</svg>')


def drawing(draw: Callable[[float], Figure], description: str) -> Markup:
    """A `figure` element. `draw` takes a width in inches, and is called for each size of screen.

    The light colours of `COLOURS` follow the theme, and any others stay as they are.
    """
    sizes = (_svg(draw, size, printable(description)) for size in WIDTHS)
    return Markup("<figure>{}</figure>").format(Markup().join(sizes))


def _svg(draw: Callable[[float], Figure], size: str, description: str) -> Markup:
    import matplotlib

    # The browser draws the text, so names in any script show. The salt makes a page repeatable,
    # and keeps one drawing's clipping paths apart from another's.
    salt = str(zlib.crc32(f"{size} {description}".encode()))
    settings: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": salt}
    file = io.StringIO()
    with warnings.catch_warnings(), matplotlib.rc_context(settings):
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        draw(WIDTHS[size]).savefig(file, format="svg")
    found = re.search(r'viewBox="([^"]*)".*?(<g id="figure_1">.*)</svg>', file.getvalue(), re.S)
    assert found is not None
    box, shapes = found[1], re.sub(r">\n *<", "><", TAG.sub(_themed, found[2]))
    width = round(WIDTHS[size] * PIXELS_AN_INCH)
    return SVG.format(size, description, width, box, Markup(shapes))


def _themed(tag: re.Match[str]) -> str:
    text = re.sub(r'^<g id="[^"]*"', "<g", tag[0])  # these would repeat from drawing to drawing
    text = FONTS.sub(r"\1var(--plot-font)", text)
    return COLOUR.sub(lambda colour: VARIABLES.get(colour[0], colour[0]), text)
