"""Rows as the engine would give them, for putting made-up positions to the player's own kernels."""

import numpy as np

from pegboard.games.cribbage import KEPT, NO_CARD, play_view
from pegboard_strategies.cribbage.champion.pegging import DESK, weigh_plays
from pegboard_strategies.cribbage.champion.player import Champion
from pegboard_strategies.cribbage.champion.styles import STYLE_COUNT
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.common.terms import Codes, Floats, Record, Records

CONVINCED = 100
"""Evidence for a style that outweighs any prior."""


def rows_holding(cards: Codes, role: int, generator: np.random.Generator) -> Records:
    """A row for each hand, at 0 to 0 with nothing played."""
    rows = np.repeat(Champion().batch_of(play_view("A 2 3 4")).rows, len(cards))
    rows["hand"], rows["legal"], rows["is_dealer"] = NO_CARD, NO_CARD, role
    rows["hand"][:, : cards.shape[1]] = cards
    rows["key"] = generator.integers(2**63, size=len(rows))
    return rows


def rows_after_the_cut(
    cards: Codes, starters: Codes, role: int, generator: np.random.Generator
) -> Records:
    """The same for hands of six, of which the last two have been thrown."""
    rows = rows_holding(cards[:, :KEPT], role, generator)
    rows["discards"], rows["starter"] = cards[:, KEPT:], starters
    return rows


def frozen(rows: Records) -> Records:
    """A read-only copy, for which the kernels are already compiled."""
    rows = rows.copy()
    rows.flags.writeable = False
    return rows


def searched(tables: Record, rows: Records, style: int, uses: Techniques, every: bool) -> Floats:
    """The chance after each rank, against an opponent of one style."""
    evidence = np.zeros((len(rows), STYLE_COUNT))
    evidence[:, style] = CONVINCED
    return weigh_plays(tables, frozen(rows), evidence, uses, np.zeros(1, DESK)[0], every)
