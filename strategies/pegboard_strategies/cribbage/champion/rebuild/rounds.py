"""The whole build: rounds in which discarding and pegging learn from each other, then studies."""

from collections.abc import Callable

import numpy as np

from pegboard.chance import derive
from pegboard.games.cribbage import KEPT, pegging_situations
from pegboard_strategies.cribbage.champion.board import STAGES
from pegboard_strategies.cribbage.champion.rebuild.book import tabulate_book
from pegboard_strategies.cribbage.champion.rebuild.dealing import (
    deal,
    tabulate_discards,
    tabulate_shows,
    tabulate_throws_without,
)
from pegboard_strategies.cribbage.champion.rebuild.learning import (
    first_estimates,
    learn_outlooks,
    tabulate_pegging,
)
from pegboard_strategies.cribbage.champion.rebuild.stages import tabulate_late_keeps
from pegboard_strategies.cribbage.champion.rebuild.watching import (
    correct_pegging,
    tabulate_likings,
    watch,
)
from pegboard_strategies.cribbage.champion.rebuild.winning import tabulate_winning
from pegboard_strategies.cribbage.champion.tables import Arrays, assemble, place_outlooks
from pegboard_strategies.cribbage.champion.terms import GOAL, MOVES, PEG_SCORES, RACE, SHOW_SCORES
from pegboard_strategies.cribbage.common.rank_sets import KEEPS, PAIRS
from pegboard_strategies.cribbage.common.terms import SUITS, Record, Records

SEED = 121
ROUNDS = (1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
"""The size of each round, as a share of the last."""
STUDIES = WATCHING, LATE_KEEPS, BOOK = 1.3, 0.6, 0.8
"""The time of each later step, likewise."""
DEALS, LAST_DEALS, WATCHED_DEALS, LATE_DEALS = 4_000_000, 1_000_000, 800_000, 16_000
FEWEST_DEALS = 20
BOOK_SEARCHES = 500
LEARNING_PLAYS = 40_000_000
PLAYS_OF_EACH_KEEP = 30_000
"""Twice this must fit in the 16 bits of a count."""


def build(effort: float = 1.0, on_step: Callable[[float], object] = lambda _: None) -> Arrays:
    """Every stored array. `effort` scales the samples; `on_step` is told each step's size."""
    return _study(_learn(effort, on_step), effort, on_step)


def _learn(effort: float, on_step: Callable[[float], object]) -> Arrays:
    """The tables of a player who does not search."""
    stored = pegging_situations() | tabulate_shows()
    outlooks = place_outlooks(stored)[1]
    stored |= _ignorance(outlooks)
    estimates = first_estimates(outlooks)
    for number, size in enumerate(ROUNDS):
        key, tables = derive(SEED, number), assemble(stored)
        deals, plays, each = (
            max(1, round(effort * size * count))
            for count in (DEALS, LEARNING_PLAYS, PLAYS_OF_EACH_KEEP)
        )
        dealt = deal(tables, derive(key, 0), max(deals, KEEPS))
        stored |= tabulate_discards(tables, dealt)
        stored |= learn_outlooks(tables, dealt, derive(key, 1), plays, estimates)
        stored |= tabulate_pegging(tables, dealt, derive(key, 2), each)
        on_step(size)
    return stored | tabulate_winning(tables, dealt)


def _study(stored: Arrays, effort: float, on_step: Callable[[float], object]) -> Arrays:
    """Add what can be learned only from a player who has all the other tables."""
    generator, stored = np.random.default_rng(SEED), dict(stored)

    def fresh(count: int) -> tuple[Record, Records]:
        tables, key = assemble(stored), generator.integers(2**63, dtype=np.uint64)
        return tables, deal(tables, key, max(round(effort * count), FEWEST_DEALS))

    stored |= tabulate_throws_without(*fresh(LAST_DEALS))
    tables, deals = fresh(WATCHED_DEALS)
    seen = watch(tables, deals, generator)
    stored |= tabulate_likings(tables, seen.choices)
    stored |= correct_pegging(tables, stored, deals, seen.dealers_gain)
    on_step(WATCHING)
    stored |= tabulate_late_keeps(*fresh(LATE_DEALS), generator)
    on_step(LATE_KEEPS)
    stored |= tabulate_book(*fresh(LAST_DEALS), effort * BOOK_SEARCHES, generator)
    on_step(BOOK)
    return stored


def _ignorance(outlooks: int) -> Arrays:
    """Tables with which a player keeps the best hand and pegs the most points at once."""
    shapes = {
        "keeps": (2, KEEPS),
        "flush_keeps": (2, KEEPS),
        "throws": (2, PAIRS),
        "throws_without": (2, MOVES, SUITS + 1, PAIRS),
        "opposing_shows": (2, MOVES, SHOW_SCORES),
        "mean_crib": (2, PAIRS),
        "mean_pegging": (2, KEEPS + 1),
        "winning": (GOAL, GOAL),
    }
    return {name: np.zeros(shape, np.float32) for name, shape in shapes.items()} | {
        "late_keeps": np.ones((STAGES, 2, KEEPS), np.float32),
        "book": np.zeros((MOVES, KEEPS, KEPT), np.int8),
        "outlook_liking": np.zeros(outlooks, np.int8),
        "outlook_own": np.zeros(outlooks, np.uint8),
        "outlook_opponent": np.zeros(outlooks, np.uint8),
        "pegging": np.ones((2, KEEPS + 1, PEG_SCORES, PEG_SCORES), np.uint16),
        "dealer_out_first": np.zeros((2, KEEPS + 1, RACE, RACE), np.uint8),
    }
