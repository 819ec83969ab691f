"""Choosing a discard."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.chance import derive, uniform
from pegboard.games.cribbage import DEALT, KEPT, SPLITS
from pegboard_strategies.cribbage.common.rank_sets import hand_of, set_index
from pegboard_strategies.cribbage.common.splits import arrange
from pegboard_strategies.cribbage.common.terms import DEALER, PONE, Codes, Record
from pegboard_strategies.cribbage.principles.aims import pegging_term
from pegboard_strategies.cribbage.principles.board_position import aim_for_discard
from pegboard_strategies.cribbage.principles.end_game import NO_END, Race, chance_in_race, find_race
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


@pegboard.kernel
def discard_all(
    rows: NDArray[Any], memories: Memory, on: Switches, learned: Learned
) -> NDArray[np.int64]:
    """The two cards to throw in each row."""
    thrown, appraisals = np.empty((len(rows), 2), np.int64), np.empty(len(SPLITS), APPRAISAL)
    for at, row in enumerate(rows):
        if on.game_theory:
            learn(row, memories[at])
        appraise_row(row, on, learned, appraisals)
        best = best_split(appraisals)
        thrown[at, 0], thrown[at, 1] = (
            row.hand[SPLITS[best, KEPT]],
            row.hand[SPLITS[best, KEPT + 1]],
        )
    return thrown


@pegboard.kernel
def appraise_row(row: Record, on: Switches, learned: Learned, into: Appraisals) -> tuple[int, int]:
    """Appraise the 15 discards of a row. Returns the aim, and the end being raced for."""
    role = DEALER if row.is_dealer else PONE
    need, opponent_need = row.goal - row.score, row.goal - row.opponent_score
    aim = aim_for_discard(on, learned, role, need, opponent_need)
    race = find_race(on, learned, role, need, opponent_need)
    cards = np.empty(DEALT, np.int16)
    for split in range(len(SPLITS)):
        arrange(row.hand, split, cards)
        appraise(cards, on, learned, aim, race, into[split])
        thrown = 1 << cards[KEPT] | 1 << cards[KEPT + 1]
        into[split].worth += JITTER * uniform(derive(row.key, thrown))  # ties fall at random
    return aim, race.end


@pegboard.kernel(inline="always")
def appraise(cards: Codes, on: Switches, learned: Learned, aim: int, race: Race, into: Any) -> None:
    """Appraise keeping the first four of `cards` and throwing the last two."""
    role = race.role
    hand, crib = (
        expectation(cards, learned.crib[role]) if on.expectation else without_expectation(cards)
    )
    into.hand, into.crib, into.pegging = hand, crib if role == DEALER else 0 - crib, 0.0
    if aim != NO_AIM:
        into.pegging = pegging_term(aim, learned.pegging[role, aim, set_index(hand_of(cards))])
    into.worth = into.total = into.hand + into.crib + into.pegging
    if race.end != NO_END:
        into.chance = chance_in_race(on, learned, race, cards, crib)
        into.worth = into.chance + POINT_IN_A_RACE * into.total


@pegboard.kernel
def best_split(appraisals: Appraisals) -> int:
    """The number of the discard that is worth most."""
    best = 0
    for split in range(len(appraisals)):
        if appraisals[split].worth > appraisals[best].worth:
            best = split
    return best
