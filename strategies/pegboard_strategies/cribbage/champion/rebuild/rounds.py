"""The whole build: rounds in which discarding and pegging each learn from the other."""

from collections.abc import Callable

import numpy as np

from pegboard.chance import derive
from pegboard.games.cribbage import pegging_situations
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
from pegboard_strategies.cribbage.champion.rebuild.winning import tabulate_winning
from pegboard_strategies.cribbage.champion.tables import Arrays, assemble, place_outlooks
from pegboard_strategies.cribbage.champion.terms import GOAL, MOVES, PEG_SCORES, RACE, SHOW_SCORES
from pegboard_strategies.cribbage.common.rank_sets import KEEPS, PAIRS
from pegboard_strategies.cribbage.common.terms import SUITS

SEED = 121
ROUNDS = (1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
"""The size of each round, as a share of the last."""
DEALS, LAST_DEALS = 4_000_000, 1_000_000
LEARNING_PLAYS = 40_000_000
PLAYS_OF_EACH_KEEP = 30_000
"""Twice this must fit in the 16 bits of a count."""


def build(effort: float = 1.0, on_round: Callable[[float], object] = lambda _: None) -> Arrays:
    """Every stored array. `effort` scales the samples; `on_round` is told each round's size."""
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
        on_round(size)
    return stored | tabulate_winning(tables, dealt) | last_throws(stored, effort)


def last_throws(stored: Arrays, effort: float) -> Arrays:
    """What other cards do to the throws of a player who has all the other tables."""
    tables, deals = assemble(stored), max(round(effort * LAST_DEALS), KEEPS)
    return tabulate_throws_without(tables, deal(tables, derive(SEED, len(ROUNDS)), deals))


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
        "outlook_own": np.zeros(outlooks, np.uint8),
        "outlook_opponent": np.zeros(outlooks, np.uint8),
        "pegging": np.ones((2, KEEPS + 1, PEG_SCORES, PEG_SCORES), np.uint16),
        "dealer_out_first": np.zeros((2, KEEPS + 1, RACE, RACE), np.uint8),
    }
