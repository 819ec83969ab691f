"""Watching the search play itself: which cards it likes, and what each keep then really pegs."""

from typing import NamedTuple

import numpy as np

from pegboard.games.cribbage import GO, KEPT, NO_CARD
from pegboard_strategies.cribbage.champion.hands import FIRST_KEEP
from pegboard_strategies.cribbage.champion.rebuild.learning import LONGEST_RACE, race
from pegboard_strategies.cribbage.champion.rebuild.positions import rows_after_the_cut, searched
from pegboard_strategies.cribbage.champion.styles import EXPERT, SOUND, UPRIGHT
from pegboard_strategies.cribbage.champion.tables import FINISH, OPENING, Arrays
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.champion.terms import LIKING_UNIT, PASS, PEG_SCORES
from pegboard_strategies.cribbage.common.rank_sets import KEEPS
from pegboard_strategies.cribbage.common.terms import (
    DEALER,
    PONE,
    ROLES,
    SUITS,
    Codes,
    Floats,
    Record,
    Records,
)

DEALS_AT_ONCE = 20_000
FURTHEST_START, WIDEST_LEAD = 45, 25
FITTING_STEPS, DAMPING = 12, 0.6
SHRINKAGE = 0.3
"""How strongly a liking is drawn to 0, against the evidence of one even choice at a quarter."""
DEALS_TO_BELIEVE = 100
"""A keep that was seen so often has its mean pegging moved half way to what was seen."""

CHOICE = np.dtype([("situation", np.int32), ("hand", np.uint16), ("move", np.uint8)])


class Seen(NamedTuple):
    """What came of some deals."""

    choices: Records
    dealers_gain: Codes


def watch(tables: Record, deals: Records, generator: np.random.Generator) -> Seen:
    """Play the deals in the first half of the board, each side taking the other to be sound."""
    parts = np.array_split(deals, -(-len(deals) // DEALS_AT_ONCE))
    seen = [_play(tables, part, generator) for part in parts]
    return Seen(*map(np.concatenate, zip(*seen, strict=True)))


def tabulate_likings(tables: Record, choices: Records) -> Arrays:
    """For each outlook, what to add to an expert's log-odds so that they fit `choices`."""
    ranks = tables["hands"]["distinct"][choices["hand"], :KEPT]
    fits = ranks <= tables["situations"]["highest"][choices["situation"], None]
    choices, ranks, fits = (one[fits.sum(axis=1) > 1] for one in (choices, ranks, fits))
    moves = tables["moves"][choices["situation"][:, None], ranks]
    cells = fits * (moves["outlooks"] + tables["hands"]["minus"][choices["hand"][:, None], ranks])
    outlooks, expert = tables["outlooks"][cells], tables["styles"][EXPERT, UPRIGHT]
    unfitted = fits * expert["by_points"][moves["points"]] * expert["by_own"][outlooks["own"]]
    unfitted *= expert["by_opponent"][outlooks["opponent"]]
    chosen, likings = ranks == choices["move"][:, None], np.zeros(len(tables["outlooks"]))
    for _ in range(FITTING_STEPS):  # Newton's, each liking by itself
        odds = unfitted * np.exp(likings)[cells]
        odds /= odds.sum(axis=1, keepdims=True)
        slope, curve = (
            np.bincount(cells.ravel(), one.ravel(), len(likings))
            for one in (chosen - odds, odds * (1 - odds))
        )
        likings += (DAMPING * (slope - SHRINKAGE * likings) / (curve + SHRINKAGE)).clip(-1, 1)
    return {"outlook_liking": np.rint(likings / LIKING_UNIT).astype(np.int8)}


def correct_pegging(tables: Record, stored: Arrays, deals: Records, dealers_gain: Codes) -> Arrays:
    """The tables of each keep's pegging, tilted by what the search gains beyond the outlooks."""
    pone_had = np.zeros(LONGEST_RACE, np.int64)
    hands = deals["hand"].tolist()
    unsearched = np.array([race(tables, pones, dealers, pone_had) for pones, dealers in hands])
    surprise = dealers_gain - (unsearched[:, DEALER] - unsearched[:, PONE])
    shifts = np.full((len(ROLES), KEEPS + 1), surprise.mean())
    for role in ROLES:
        keep = deals["hand"][:, role] - FIRST_KEEP
        total = np.bincount(keep, surprise - surprise.mean(), KEEPS + 1)
        shifts[role] += total / (np.bincount(keep, minlength=KEEPS + 1) + DEALS_TO_BELIEVE)
    means = stored["mean_pegging"] + shifts * [[-1], [1]]
    return {"pegging": _tilted(stored["pegging"], shifts), "mean_pegging": means.astype(np.float32)}


def _tilted(counts: Codes, shifts: Floats) -> Codes:
    """Counts of each two amounts pegged, weighted so that the dealer's mean gain is shifted."""
    gains, both = np.arange(PEG_SCORES) - np.arange(PEG_SCORES)[:, None], (-2, -1)
    shares = counts / counts.sum(axis=both, keepdims=True)
    apart = gains - (shares * gains).sum(axis=both, keepdims=True)
    variance = (shares * apart**2).sum(axis=both, keepdims=True).clip(1)
    return np.asarray(
        np.rint(counts * np.exp(apart * shifts[..., None, None] / variance)), np.uint16
    )


def _play(tables: Record, deals: Records, generator: np.random.Generator) -> Seen:
    rows = _seated(deals, generator)
    situations, hands = np.full(len(deals), OPENING), deals["hand"].copy()
    choices, dealers_gain = list[Records](), np.zeros(len(deals), np.int64)
    while (going := situations != FINISH).any():
        turns = tables["situations"]["turn"][situations]
        for role in ROLES:
            lanes = np.flatnonzero(going & (turns == role))
            made = np.zeros(len(lanes), CHOICE)
            made["situation"], made["hand"] = situations[lanes], hands[lanes, role]
            made["move"] = _choose(tables, rows[role, lanes], made)
            _note(rows, lanes, role, made["move"], len(choices) // len(ROLES))
            steps = tables["moves"][made["situation"], made["move"]]
            situations[lanes] = steps["leads_to"]
            hands[lanes, role] = tables["hands"]["minus"][made["hand"], made["move"]]
            dealers_gain[lanes] += steps["points"] * (1 if role == DEALER else -1)
            choices.append(made)
    return Seen(np.concatenate(choices), dealers_gain)


def _seated(deals: Records, generator: np.random.Generator) -> Records:
    """By role and deal, the row before the lead."""
    cards, starters = deals["cards"], deals["starter_card"]
    rows = np.stack(
        [rows_after_the_cut(cards[:, role], starters, role, generator) for role in ROLES]
    )
    rows["score"] = generator.integers(WIDEST_LEAD, size=rows.shape)
    rows["score"] += generator.integers(FURTHEST_START, size=len(deals), dtype=np.int32)
    rows["opponent_score"] = rows["score"][::-1]
    return rows


def _choose(tables: Record, rows: Records, asked: Records) -> Codes:
    lowest = tables["hands"]["distinct"][asked["hand"], 0]
    can_play = lowest <= tables["situations"]["highest"][asked["situation"]]
    moves = np.full(len(rows), PASS)
    chances = searched(tables, rows[can_play], SOUND, Techniques(book=False), every=False)
    moves[can_play] = chances.argmax(axis=1)
    return moves


def _note(rows: Records, lanes: Codes, role: int, moves: Codes, step: int) -> None:
    """Put a move of each lane in both roles' rows."""
    rows["history"][:, lanes, step], rows["history_mine"][role, lanes, step] = GO, True
    lanes, ranks = lanes[moves != PASS], moves[moves != PASS]
    places = (rows["hand"][role, lanes] // SUITS + 1 == ranks[:, None]).argmax(axis=1)
    cards, before = rows["hand"][role, lanes, places], rows["played"][role, lanes] != NO_CARD
    rows["hand"][role, lanes, places] = NO_CARD
    rows["history"][:, lanes, step] = rows["played"][role, lanes, before.sum(axis=1)] = cards
    rows["opponent_played"][1 - role, lanes] = rows["played"][role, lanes]
