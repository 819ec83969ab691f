"""How the keeps change near the goal, where a hand may matter less than its pegging."""

from itertools import pairwise, product

import numpy as np

from pegboard.games.cribbage import KEPT, SPLITS
from pegboard_strategies.cribbage.champion.board import BANDS, STAGES, stage_of
from pegboard_strategies.cribbage.champion.discard import DESK, weigh_discards
from pegboard_strategies.cribbage.champion.hands import EMPTY, FIRST_KEEP, ways_to_hold
from pegboard_strategies.cribbage.champion.rebuild.positions import frozen, rows_holding
from pegboard_strategies.cribbage.champion.tables import Arrays
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.champion.terms import GOAL
from pegboard_strategies.cribbage.common.rank_sets import FULL_STOCK, KEEPS
from pegboard_strategies.cribbage.common.terms import ROLES, SUITS, Codes, Record, Records

FURTHEST_BEHIND = 85
"""A game with one player near the goal and the other further back than this is all but over."""
BY_CHANCE = 0.05


def tabulate_late_keeps(tables: Record, deals: Records, generator: np.random.Generator) -> Arrays:
    """By stage, role and keep: how many times as often it is kept as at the start of a game."""
    kept = np.zeros((STAGES, len(ROLES), KEEPS))
    bands = list(pairwise((FURTHEST_BEHIND, *BANDS[1:], GOAL)))
    for (pones, dealers), role in product(product(bands, bands), ROLES):
        stage, rows = (
            stage_of(pones[0], dealers[0]),
            rows_holding(deals["cards"][:, role], role, generator),
        )
        if stage:
            holes = [generator.integers(low, high, len(rows)) for low, high in (pones, dealers)]
            rows["score"], rows["opponent_score"] = holes[role], holes[1 - role]
        kept[stage, role] = np.bincount(_keeps(tables, rows), minlength=KEEPS)
    ways = np.array([ways_to_hold(hand, FULL_STOCK) for hand in tables["hands"][FIRST_KEEP:]])
    kept += BY_CHANCE * len(deals) * ways / ways.sum()
    return {"late_keeps": (kept / kept[0]).astype(np.float32)}


def _keeps(tables: Record, rows: Records) -> Codes:
    chances = weigh_discards(tables, frozen(rows), Techniques(), np.zeros(1, DESK)[0], False)
    hands = np.full(len(rows), EMPTY)
    for cards in np.take_along_axis(rows["hand"], SPLITS[chances.argmax(axis=1), :KEPT], 1).T:
        hands = tables["hands"]["plus"][hands, cards // SUITS + 1]
    return np.asarray(hands - FIRST_KEEP)
