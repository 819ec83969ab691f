"""Far from the goal a point is a point, so a sound opponent is met with pegging solved for points.

The book is the equilibrium of the pegging game, leaning against one who pegs as the search does.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import NO_CARD, Batch, load_pegging
from pegboard_strategies.cribbage.champion.belief import evidence_in, likeliest_style
from pegboard_strategies.cribbage.champion.board import holes_of
from pegboard_strategies.cribbage.champion.styles import SOUND
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.common.terms import Codes, Floats, Record, Records

BOOK = Path(__file__).with_name("book.npz")
LAST_HOLE = 90
"""Once either side is past it, the board matters more than the book's accuracy."""


def from_the_book(tables: Record, batch: Batch, uses: Techniques) -> Codes:
    """For each row the book's card, or NO_CARD where it is for the search to choose."""
    cards, applies = (
        np.full(len(batch), NO_CARD),
        _applies(tables, batch.rows, evidence_in(batch), uses),
    )
    if applies.any():
        cards[applies] = load_pegging(BOOK).play_batch(part_of(batch, applies))
    return cards


def odds_by_the_book(tables: Record, batch: Batch, uses: Techniques) -> Floats:
    """For each row the book's chance of each card of `legal`, or zeros."""
    odds, applies = (
        np.zeros(batch.legal.shape),
        _applies(tables, batch.rows, evidence_in(batch), uses),
    )
    if applies.any():
        odds[applies] = load_pegging(BOOK).play_odds(part_of(batch, applies))
    return odds


def part_of(batch: Batch, wanted: NDArray[np.bool_]) -> Batch:
    """Some of a batch's rows, with a copy of their memory."""
    rows = batch.rows.compress(wanted)
    rows.flags.writeable = False  # as the engine's are, or each kernel would be compiled twice
    return Batch(rows, batch.memory[wanted])


@pegboard.kernel
def _applies(
    tables: Record, rows: Records, evidence: Floats, uses: Techniques
) -> NDArray[np.bool_]:
    applies = np.empty(len(rows), np.bool_)
    for index in range(len(rows)):
        holes = holes_of(rows[index], uses.board)
        sound = not uses.styles or likeliest_style(tables, evidence[index]) == SOUND
        applies[index] = uses.book and sound and max(holes.own, holes.opponent) <= LAST_HOLE
    return applies
