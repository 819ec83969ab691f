"""The book: each side's first card, searched many times over against an expert."""

import numpy as np

from pegboard.games.cribbage import DEALT, KEPT
from pegboard_strategies.cribbage.champion.hands import FIRST_KEEP
from pegboard_strategies.cribbage.champion.rebuild.positions import rows_after_the_cut, searched
from pegboard_strategies.cribbage.champion.styles import EXPERT
from pegboard_strategies.cribbage.champion.tables import Arrays
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.champion.terms import BOOK_UNIT, MOVES, NO_RANK, PASS
from pegboard_strategies.cribbage.common.rank_sets import KEEPS
from pegboard_strategies.cribbage.common.terms import (
    CARDS,
    DEALER,
    PONE,
    SUITS,
    Codes,
    Floats,
    Record,
    Records,
)

EFFORT = 3.0
MORE_FOR_LEADS = 5
"""A lead is met more often than the reply to any one card."""
RARE = 1e-5
LEVEL = 8, 16
"""What pone and the dealer usually count in a deal."""


def tabulate_book(
    tables: Record, deals: Records, searches: float, generator: np.random.Generator
) -> Arrays:
    """By the rank led, or PASS, the keep and each of its ranks: its points beyond the outlook's.

    A keep is searched `searches` times the root of its share, with other cards seen each time.
    """
    book = np.zeros((MOVES, KEEPS, KEPT))
    for led in range(MOVES):
        role, more = (PONE, MORE_FOR_LEADS) if led == PASS else (DEALER, 1)
        shares = np.bincount(deals["hand"][:, role] - FIRST_KEEP, minlength=KEEPS) / len(deals)
        times = np.rint(searches * more * np.sqrt(shares + RARE)).astype(int)
        times *= (tables["hands"]["ranks"][FIRST_KEEP:] == led).sum(axis=1) < SUITS
        keeps = np.repeat(np.arange(KEEPS), times)
        np.add.at(book[led], keeps, _beyond_outlook(tables, keeps, led, generator))
        book[led] /= times.clip(1)[:, None]
    limits = np.iinfo(np.int8)
    return {"book": np.rint(book / BOOK_UNIT).clip(limits.min, limits.max).astype(np.int8)}


def _beyond_outlook(
    tables: Record, keeps: Codes, led: int, generator: np.random.Generator
) -> Floats:
    """For each keep and rank, how much better one search finds it than the outlook does."""
    rows = _first_turns(tables["hands"]["ranks"][FIRST_KEEP + keeps], led, generator)
    chances = searched(tables, rows, EXPERT, Techniques(EFFORT, book=False), every=True)
    outlooks = searched(tables, rows, EXPERT, Techniques(search=False, book=False), every=True)
    ranks = tables["hands"]["distinct"][FIRST_KEEP + keeps, :KEPT]
    held = ranks != NO_RANK
    found, hoped = (np.take_along_axis(one.clip(0), ranks * held, 1) for one in (chances, outlooks))
    gaps = found - hoped
    gaps -= gaps.sum(axis=1, keepdims=True) / held.sum(axis=1, keepdims=True)
    pone, dealer = LEVEL
    after = tables["after_deal"]
    return np.asarray(held * gaps / (after[pone, dealer + 1] - after[pone, dealer]))


def _first_turns(ranks: Codes, led: int, generator: np.random.Generator) -> Records:
    """Rows for keeps of these `ranks`. The suits, discards and starter are drawn at random."""
    order = generator.random((len(ranks), CARDS))
    rows, seen = np.arange(len(ranks)), []
    wanted = [*ranks.T, *[np.full(len(ranks), led)] * (led != PASS)]
    for rank in wanted:
        seen.append((order * (np.arange(CARDS) // SUITS + 1 == rank[:, None])).argmax(axis=1))
        order[rows, seen[-1]] = -1
    # What is left of `order` runs low in the ranks that were taken, so it is drawn afresh.
    order = np.where(order < 0, -1, generator.random(order.shape))
    *discards, starters = order.argsort(axis=1)[:, KEPT - DEALT - 1 :].T
    cards = np.column_stack([*seen[:KEPT], *discards])
    found = rows_after_the_cut(cards, starters, PONE if led == PASS else DEALER, generator)
    if led != PASS:
        found["history"][:, 0] = found["opponent_played"][:, 0] = seen[KEPT]
    return found
