"""A page that is one file, loads nothing, and suits a light screen, a dark one and paper."""

import base64
import functools
import hashlib

import jinja2
from markupsafe import Markup

from pegboard.pages.colours import COLOURS
from pegboard.terminal import printable


def document(title: str, body: str, *, style: str = "", script: str = "", footer: str = "") -> str:
    """A whole page around the HTML in `body`, which should start with an `h1`.

    `style` follows the shared stylesheet. `script` runs last, and no other script can.
    """
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        templates("pegboard.pages")
        .get_template("document.html")
        .render(
            title=title,
            body=Markup(body),
            style=Markup(style),
            script=Markup(script),
            digest=Markup(digest),
            footer=footer,
            colours=COLOURS,
        )
    )


@functools.cache
def templates(package: str) -> jinja2.Environment:
    """The `templates` folder of a package. Whatever is put into them stays text."""
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _shown(value: object) -> object:
    plain = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if plain and not str(value).isprintable() else value
