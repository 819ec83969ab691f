"""Choosing a discard."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.chance import derive, uniform
from pegboard.games.cribbage import DEALT, KEPT, NO_CARD, SPLITS
from pegboard_strategies.cribbage.common.rank_sets import hand_of, set_index
from pegboard_strategies.cribbage.common.splits import arrange
from pegboard_strategies.cribbage.common.terms import DEALER, PONE, Codes, Record
from pegboard_strategies.cribbage.principles.aims import pegging_term
from pegboard_strategies.cribbage.principles.board_position import aim_for_discard
from pegboard_strategies.cribbage.principles.end_game import NO_END, chance_in_race, find_race
from pegboard_strategies.cribbage.principles.expectation import expectation, without_expectation
from pegboard_strategies.cribbage.principles.game_theory import Memory, learn
from pegboard_strategies.cribbage.principles.switches import Switches
from pegboard_strategies.cribbage.principles.tables import NO_AIM, Learned

Appraisals = NDArray[Any]

APPRAISAL = np.dtype(
    [(name, np.float64) for name in ("hand", "crib", "pegging", "total", "chance", "worth")]
)
POINT_IN_A_RACE = 0.001
"""What a point is worth beside a chance: enough to part chances that are all but equal."""
JITTER = 1e-9


def discard_all(
    rows: NDArray[Any], memories: Memory, on: Switches, learned: Learned
) -> NDArray[np.int64]:
    """The two cards to throw in each row."""
    if on.game_theory and (rows["previous_history"][:, 0] != NO_CARD).any():
        _learn_all(rows, memories)
    best = appraise_all(rows, on, learned)[0]["worth"].argmax(axis=1)
    return np.take_along_axis(rows["hand"], SPLITS[best, KEPT:], axis=1).astype(np.int64)


def appraise_one(rows: NDArray[Any], on: Switches, learned: Learned) -> tuple[Appraisals, int, int]:
    """`appraise_all` for a batch of one."""
    appraisals, aims, ends = appraise_all(rows, on, learned)
    return appraisals[0], int(aims[0]), int(ends[0])


def appraise_all(
    rows: NDArray[Any], on: Switches, learned: Learned
) -> tuple[Appraisals, Codes, Codes]:
    """For each row: its 15 discards appraised, the aim, and the end being raced for."""
    appraisals = np.zeros((len(rows), len(SPLITS)), APPRAISAL)
    aims, ends = np.empty((2, len(rows)), np.int64)
    cards = np.empty(DEALT, np.int16)
    _appraise_rows(rows, on, learned, cards, appraisals, aims, ends)
    if (ends != NO_END).any():  # apart, so that advice far from the end need not compile it
        _weigh_races(rows, on, learned, cards, appraisals)
    return appraisals, aims, ends


@pegboard.kernel
def _learn_all(rows: NDArray[Any], memories: Memory) -> None:
    for at in range(len(rows)):
        learn(rows[at], memories[at])


@pegboard.kernel
def _appraise_rows(
    rows: NDArray[Any],
    on: Switches,
    learned: Learned,
    cards: Codes,
    into: Appraisals,
    aims: Codes,
    ends: Codes,
) -> None:
    for at in range(len(rows)):
        row = rows[at]
        role, need, opponent_need = _standing(row)
        aims[at] = aim = aim_for_discard(on, learned, role, need, opponent_need)
        ends[at] = find_race(on, learned, role, need, opponent_need).end
        for split in range(len(SPLITS)):
            arrange(row.hand, split, cards)
            appraise(cards, on, learned, aim, role, into[at, split])
            into[at, split].worth += _jitter(row, cards)


@pegboard.kernel
def _weigh_races(
    rows: NDArray[Any], on: Switches, learned: Learned, cards: Codes, into: Appraisals
) -> None:
    """Where an end is raced for, make the chance of reaching it the discard's worth."""
    for at in range(len(rows)):
        role, need, opponent_need = _standing(rows[at])
        race = find_race(on, learned, role, need, opponent_need)
        for split in range(len(SPLITS) * (race.end != NO_END)):
            arrange(rows[at].hand, split, cards)
            one = into[at, split]
            one.chance = chance_in_race(on, learned, race, cards, one.crib)
            one.worth = one.chance + POINT_IN_A_RACE * one.total + _jitter(rows[at], cards)


@pegboard.kernel
def _standing(row: Record) -> tuple[int, int, int]:
    """The role, and the holes that each side needs."""
    return DEALER if row.is_dealer else PONE, row.goal - row.score, row.goal - row.opponent_score


@pegboard.kernel
def _jitter(row: Record, cards: Codes) -> float:
    """Makes ties fall at random."""
    return JITTER * uniform(derive(row.key, 1 << cards[KEPT] | 1 << cards[KEPT + 1]))


@pegboard.kernel(forceinline=True)
def appraise(cards: Codes, on: Switches, learned: Learned, aim: int, role: int, into: Any) -> None:
    """Appraise keeping the first four of `cards` and throwing the last two, by points."""
    hand, crib = (
        expectation(cards, learned.crib[role]) if on.expectation else without_expectation(cards)
    )
    into.hand, into.crib, into.pegging = hand, crib if role == DEALER else 0 - crib, 0.0
    if aim != NO_AIM:
        into.pegging = pegging_term(aim, learned.pegging[role, aim, set_index(hand_of(cards))])
    into.worth = into.total = into.hand + into.crib + into.pegging


@pegboard.kernel
def best_split(appraisals: Appraisals) -> int:
    """The number of the discard that is worth most."""
    best = 0
    for split in range(len(appraisals)):
        if appraisals[split].worth > appraisals[best].worth:
            best = split
    return best
