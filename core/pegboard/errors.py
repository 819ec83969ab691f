"""The errors that pegboard raises on purpose."""

import difflib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

MOST_CHOICES_LISTED = 20
LONGEST_QUOTE = 80


class PegboardError(ValueError):
    """Bad input. The message says what happened, where, and what to do."""


class InvalidCombination(PegboardError):
    """Raised by a strategy whose arguments do not go together, or do not suit the rules."""


class GameError(PegboardError):
    """A mistake in a game's own code, for which no player may be blamed."""


class StrategyFault(Exception):
    """A strategy faulted in a run with `on_fault = "stop"`."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put `where` (a file, a key) before the message of any PegboardError raised inside."""
    try:
        yield
    except PegboardError as error:
        if where:
            error.args = (f"{where}: {error}",)
        raise


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path with its `~` expanded. Unlike pathlib, it leaves `~nobody` as the name that it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def quoted(text: object) -> str:
    """A user's text in quotes, cut short if it would swamp a message."""
    shown = str(text)
    return f'"{shown}"' if len(shown) <= LONGEST_QUOTE else f'"{shown[:LONGEST_QUOTE]}..."'


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest valid choice, or else lists the choices."""
    by_folded = {choice.casefold(): choice for choice in sorted(choices)}
    nearest = difflib.get_close_matches(word[:LONGEST_QUOTE].casefold(), by_folded, n=1)
    if nearest:
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    if not by_folded:
        return "There are none."
    listed = list(by_folded.values())
    more = ", ..." if len(listed) > MOST_CHOICES_LISTED else "."
    return f"Choose from: {', '.join(listed[:MOST_CHOICES_LISTED])}{more}"
