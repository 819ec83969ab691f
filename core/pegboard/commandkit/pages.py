"""Writing a page that opens offline, in the look of the report."""

import os

from pegboard.errors import user_path
from pegboard.pages.colours import COLOURS
from pegboard.pages.document import document
from pegboard.pages.drawing import drawing
from pegboard.pages.fonts import plain_text
from pegboard.results.saving import save_text

__all__ = ["COLOURS", "drawing", "plain_text", "write_page"]


def write_page(file: str | os.PathLike[str], title: str, body: str, *, style: str = "") -> None:
    """Write a page around the HTML in `body`, which starts with an `h1`. `style` is more CSS."""
    save_text(user_path(file), document(title, body, style=style))
