"""The parts of `champion` that can be left out, to measure what each is worth."""

from typing import NamedTuple


class Techniques(NamedTuple):
    """The arguments of the strategy, in a form that a kernel can take."""

    effort: float = 1.0
    """How many tickets to search with, as a multiple of the usual number."""
    board: bool = True
    """Play for the win from the real scores, not as though the game had just begun."""
    search: bool = True
    """Search the rest of the play, rather than go by the outlook of each card."""
    keeps: bool = True
    """Weigh the opponent's hands by how often they are kept."""
    inference: bool = True
    """Weigh them by the cards that the opponent chose, besides those that it could not play."""
    styles: bool = True
    """Learn the opponent's style from earlier deals, rather than take it for an expert."""
    pegging: bool = True
    """Reckon, when discarding, with how the four cards kept will peg."""
    crib: bool = True
    """Reckon, when discarding, with crib flushes and the cards that cannot be thrown to it."""
    book: bool = True
    """Far from the goal, take the first card against a skilled opponent from a deeper search."""
