"""Game theory: do not be predictable about the lead, and punish an opponent who is."""

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.chance import derive, uniform
from pegboard.games.cribbage import KEPT, card_rank
from pegboard_strategies.cribbage.common.rank_sets import SLOT_BITS, copies, size_of, slot
from pegboard_strategies.cribbage.common.terms import DEALER, PONE, Record
from pegboard_strategies.cribbage.principles.aims import Outlook, optimization
from pegboard_strategies.cribbage.principles.position import Belief, Position
from pegboard_strategies.cribbage.principles.switches import Settings
from pegboard_strategies.cribbage.principles.tables import ATTACK, DEFEND

Memory = NDArray[np.float64]

COULD_LEAD_FROM_PAIR, LED_FROM_PAIR, COULD_PAIR_LEAD, PAIRED_LEAD = range(4)
MEMORY_SIZE = 4
CHANCES_TO_SHOW_A_HABIT = 8
LAPSES_IN_A_HABIT = 0.1
CLEARLY_BETTER = 0.2
EVERY_SLOT = (1 << KEPT) - 1
COIN = 100
"""The number of the key for mixing. Those below it break ties."""


@pegboard.kernel
def mix(row: Record, position: Position, aim: int, settings: Settings) -> int:
    """A bit for each slot that our first card may come from, once the coin has been tossed."""
    if position.role == PONE and aim == DEFEND:
        chance = settings.lead_from_pair
    elif position.role == DEALER and aim == ATTACK:
        chance = settings.pair_the_lead
    else:
        return EVERY_SLOT
    pairing = pairing_slots(position)
    return pairing if uniform(derive(row.key, COIN)) < chance else EVERY_SLOT - pairing


@pegboard.kernel
def pairing_slots(position: Position) -> int:
    """For a first card, a bit for each slot that leads from a pair or that pairs the lead."""
    slots = 0
    for index in range(KEPT):
        rank = slot(position.held, index)
        if position.role == PONE:
            slots |= (copies(position.held, rank) > 1) << index
        else:
            slots |= (rank == slot(position.opponent_played, 0)) << index
    return slots


@pegboard.kernel
def learn(row: Record, memory: Memory) -> None:
    """Count what the opponent did about the lead in the deal before, if it had a choice."""
    theirs = 0
    for turn, card in enumerate(row.previous_history):
        if card >= 0 and not row.previous_history_mine[turn]:
            theirs = theirs << SLOT_BITS | card_rank(card)
    if size_of(theirs) < KEPT:
        return
    lead = card_rank(row.previous_history[0])
    if row.previous_history_mine[0]:
        if 0 < copies(theirs, lead) < KEPT:
            memory[COULD_PAIR_LEAD] += 1
            memory[PAIRED_LEAD] += card_rank(row.previous_history[1]) == lead
    elif 0 < _singles(theirs) < KEPT:
        memory[COULD_LEAD_FROM_PAIR] += 1
        memory[LED_FROM_PAIR] += copies(theirs, lead) > 1


@pegboard.kernel
def knows_a_habit(position: Position, memory: Memory) -> bool:
    """Whether this pone all but always leads from a pair, or this dealer lets every lead go."""
    if position.role == DEALER:
        chances = memory[COULD_LEAD_FROM_PAIR]
        lapses = chances - memory[LED_FROM_PAIR]
    else:
        chances, lapses = memory[COULD_PAIR_LEAD], memory[PAIRED_LEAD]
    return bool(chances >= CHANCES_TO_SHOW_A_HABIT and lapses <= LAPSES_IN_A_HABIT * chances)


@pegboard.kernel
def punish(at: Outlook, slots: int) -> int:
    """Let the lead go, or lead a single card, unless the pairing side is clearly better still.

    It is where the twin cannot be held, say, or where the only single card is a five.
    """
    pairing, with_pairing, without = pairing_slots(at.position), -np.inf, -np.inf
    for index in range(KEPT):
        if (slots & pairing) >> index & 1:
            with_pairing = max(with_pairing, optimization(at, index))
        elif slots >> index & 1:
            without = max(without, optimization(at, index))
    return slots & (pairing if with_pairing > without + CLEARLY_BETTER else ~pairing)


@pegboard.kernel
def expect_the_twin(position: Position, belief: Belief, memory: Memory) -> None:
    """Weigh each hand by the chance that a pone with this one's habit would make its lead."""
    habit = (memory[LED_FROM_PAIR] + 1) / (memory[COULD_LEAD_FROM_PAIR] + 2)
    played = position.opponent_played
    lead = slot(played, 0)
    for holding in belief:
        kept = holding.hand << SLOT_BITS * size_of(played) | played
        singles, twins = _singles(kept), copies(kept, lead)
        if singles in (0, KEPT):
            holding.weight *= twins / KEPT
        else:
            holding.weight *= habit if twins > 1 else (1 - habit) / singles


@pegboard.kernel
def _singles(hand: int) -> int:
    singles = 0
    for index in range(KEPT):
        singles += copies(hand, slot(hand, index)) == 1
    return singles
