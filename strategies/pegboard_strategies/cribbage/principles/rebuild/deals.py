"""What a deal gives each side under each aim, recorded from real games."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import DECK, Batch, hand_points, peg_points
from pegboard_strategies.cribbage.common.rank_sets import SLOT_BITS
from pegboard_strategies.cribbage.common.terms import DEALER, HEELS, JACK, MOST_COUNT, PONE, Record
from pegboard_strategies.cribbage.principles.game_theory import MEMORY_SIZE, Memory
from pegboard_strategies.cribbage.principles.strategy import Principles
from pegboard_strategies.cribbage.principles.tables import (
    ATTACK,
    DEFEND,
    OPTIMIZE,
    Learned,
    Lookups,
    lookups_for,
)

Points = NDArray[np.int64]

GOAL = 1_000
CLEAR_OF_THE_END = GOAL - 60
DEALS_IN_A_GAME = 70
SCORE, OPPONENT_SCORE, STARTER = range(MEMORY_SIZE, MEMORY_SIZE + 3)
SHARED = ("inference", "scope", "restriction")
PRINCIPLES_OF = {
    OPTIMIZE: ("optimization", *SHARED),
    ATTACK: ("acquisition", *SHARED),
    DEFEND: ("prevention", *SHARED),
}


class Deals(NamedTuple):
    """One entry a deal, from the side of the player with the aim."""

    role: Points
    own_pegging: Points
    opponent_pegging: Points
    own_hand: Points
    opponent_hand: Points
    crib: Points


def record_deals(learned: Learned, aim: int, seed: int, deals: int) -> Deals:
    """Play about `deals` deals with one aim against an optimizer."""
    tables = learned, lookups_for(learned.kept)
    records: dict[int, tuple[int, ...]] = {}
    # A run also tries each player out against itself, for a time and not for a number of games.
    # Those deals are left out, or the tables would not follow from the seed.
    optimizer_played = False

    class Trainee(Principles):
        def _learned(self) -> Learned:
            return learned

        def _tables(self) -> tuple[Learned, Lookups]:
            return tables

    class Recorder(Trainee):
        """Remembers each deal's first scores and starter, to account for it at the next."""

        memory_size = STARTER + 1

        def __init__(self) -> None:
            super().__init__(*PRINCIPLES_OF[aim])

        def discard_batch(self, batch: Batch) -> Points:
            nonlocal optimizer_played
            counted, optimizer_played = optimizer_played, False
            for row, memory in zip(batch.rows, batch.memory, strict=True):
                if counted and 0 < max(row["score"], row["opponent_score"]) < CLEAR_OF_THE_END:
                    records[int(row["key"])] = _deal_before(row, memory)
            batch.memory[:, SCORE], batch.memory[:, OPPONENT_SCORE] = (
                batch.score,
                batch.opponent_score,
            )
            return super().discard_batch(batch)

        def play_batch(self, batch: Batch) -> Points:
            batch.memory[:, STARTER] = batch.starter
            return super().play_batch(batch)

    class Optimizer(Trainee):
        def __init__(self) -> None:
            super().__init__(*PRINCIPLES_OF[OPTIMIZE])

        def play_batch(self, batch: Batch) -> Points:
            nonlocal optimizer_played
            optimizer_played = True
            return super().play_batch(batch)

    games = 2 * -(-deals // (2 * DEALS_IN_A_GAME))
    rules = {"goal": GOAL}
    results = pegboard.match(
        Recorder,
        Optimizer,
        game="cribbage",
        games=games,
        seed=seed,
        rules=rules,
        workers=0,
        progress=False,
    )
    if len(results.faults):
        raise RuntimeError(f"self-play faulted:\n{results.faults.iloc[0]}")
    return Deals(*np.array([records[key] for key in sorted(records)]).T)


def _deal_before(row: Record, memory: Memory) -> tuple[int, ...]:
    """The fields of Deals for the deal that has just been counted."""
    role, starter = PONE if row["is_dealer"] else DEALER, int(memory[STARTER])
    was_card = row["previous_history"] >= 0
    cards, mine = row["previous_history"][was_card], row["previous_history_mine"][was_card] == 1
    gains = [row["score"] - memory[SCORE], row["opponent_score"] - memory[OPPONENT_SCORE]]
    hands = [hand_points(cards[side], starter, False) for side in (mine, ~mine)]
    pegged = _pegged(cards.tolist())
    pegging = [pegged[mine].sum(), pegged[~mine].sum()]
    pegging[role == PONE] += HEELS * (DECK[starter].rank == JACK)
    return role, *pegging, *hands, int(sum(gains)) - sum(pegging) - sum(hands)


def _pegged(codes: list[int]) -> Points:
    """What each card of a whole play scored, with its go."""
    points, pile, count = np.zeros(len(codes), np.int64), 0, 0
    for turn, card in enumerate(DECK[code] for code in codes):
        # The count restarts only when no card fits, so the next card shows whether it did.
        if count + card.value > MOST_COUNT:
            points[turn - 1] += count < MOST_COUNT
            pile = count = 0
        points[turn] = peg_points(pile, count, card.rank)
        pile, count = pile << SLOT_BITS | card.rank, count + card.value
    points[-1] += count < MOST_COUNT
    return points
