"""Users' names in a Matplotlib figure: never read as formulas, and in a font that has them."""

import contextlib
import functools
from typing import Any

USUAL = "DejaVu Sans"
"""It comes with Matplotlib, and has no Chinese, Japanese or Korean."""

_found: dict[str, str] = {}
"""The fonts that have been needed so far, as families by file."""


def plain_text(*texts: str) -> dict[str, Any]:
    """Keywords for a Matplotlib call that shows `texts`."""
    letters = sorted({letter for text in texts for letter in text if not letter.isascii()})
    others = list(dict.fromkeys(filter(None, map(_family_for, letters))))
    families = {"fontfamily": [USUAL, *others]} if others else {}
    return {"parse_math": False, "usetex": False, **families}


@functools.cache
def _family_for(letter: str) -> str | None:
    """An installed font that has the letter, if the usual one does not."""
    from matplotlib import font_manager

    if font_manager.get_font(font_manager.findfont(USUAL)).get_char_index(ord(letter)):
        return None
    for file in (*_found, *_installed()):
        with contextlib.suppress(OSError, RuntimeError):  # FreeType cannot read every font
            font = font_manager.get_font(file)
            if font.scalable and font.get_char_index(ord(letter)):
                if file not in _found:  # Matplotlib's own list may be older than the font
                    font_manager.fontManager.addfont(file)
                return _found.setdefault(file, font.family_name)
    return None


@functools.cache
def _installed() -> list[str]:
    """The font files, with the plain ones first."""
    from matplotlib import font_manager

    def plainness(file: str) -> tuple[bool, bool, str]:
        return "sans" not in file.casefold(), "bold" in file.casefold(), file

    return sorted(font_manager.findSystemFonts(), key=plainness)
