"""Places in the tree as real positions: with suits, discards and a starter, set up by the rules."""

import numpy as np

from pegboard import kernel
from pegboard.chance import below, derive
from pegboard.games.cribbage.cards import KEPT, THROWN, USUAL_GOAL
from pegboard.games.cribbage.pegging.terms import DEALER, LAST_CARDS, MOVES, PONE, Array, Record
from pegboard.games.cribbage.play import rules
from pegboard.games.cribbage.play.lockstep import observe
from pegboard.games.cribbage.play.rules import DECK_SIZE, STATE, Phase
from pegboard.games.cribbage.scoring import card_rank

HIDDEN = DECK_SIZE
"""Stands for a card that the opponent has not shown. It counts 10, so it suits every go."""
BY_SUIT, BY_CHANCE = range(2)

SAMPLE = np.dtype(
    [
        ("key", np.uint64),
        ("keep", np.int8, (KEPT,)),
        ("order", np.int8, (2, DECK_SIZE)),  # in which cards are taken for hands, and for the rest
    ]
)
LINE = np.dtype(
    [
        ("sample", np.int32),
        ("node", np.int32),
        ("weight", np.float32),
        ("hand", np.int16),
        ("length", np.int8),
        ("ranks", np.int8, (2 * KEPT - LAST_CARDS,)),  # played so far, the opponent's negative
        ("stock", np.int8, (MOVES,)),  # what the opponent may still show
    ]
)


def draw_samples(keeps: Array, generator: np.random.Generator) -> Array:
    """For each row of ranks, all the luck of one deal."""
    samples = np.zeros(len(keeps), SAMPLE)
    samples["keep"], samples["key"] = keeps, generator.integers(2**63, size=len(keeps))
    samples["order"] = generator.random(samples["order"].shape).argsort(axis=-1)
    return samples


def rows_of(samples: Array, lines: Array, role: int) -> Array:
    """What the seat in `role` sees at the end of each line, in a game's first deal."""
    states = np.zeros(len(lines), STATE)
    _set_up(samples, lines, role, states)
    return observe(states, np.arange(len(lines)), role)


@kernel
def _set_up(samples: Array, lines: Array, role: int, states: Array) -> None:
    cards = np.empty(2 * KEPT, np.int64)
    for index in range(len(lines)):
        line, state = lines[index], states[index]
        sample = samples[line.sample]
        state.goal, state.deals, state.phase = USUAL_GOAL, 1, Phase.PLAY.value
        state.dealer, state.turn, state.seat_keys[role] = DEALER, PONE, sample.key
        state.holding[PONE] = state.holding[DEALER] = KEPT
        used = _deal_hands(sample, line, role, state, cards)
        for place in range(THROWN):
            state.crib[THROWN * role + place] = card = _take(sample.order[BY_CHANCE], 0, used)
            used |= 1 << card
        state.starter = _take(sample.order[BY_CHANCE], 0, used)
        for move in range(line.length):
            rules.play(state, cards[move])


@kernel
def _deal_hands(sample: Record, line: Record, role: int, state: Record, cards: Array) -> int:
    """Fill both hands, and `cards` with those played. Returns a bit for each card dealt."""
    used, held = 0, state.held[role]
    for place in range(KEPT):
        card = _take(sample.order[BY_SUIT], sample.keep[place], used)
        other = below(derive(~sample.key, place), place + 1)  # hands are dealt in no order
        held[place] = held[other]
        held[other], state.held[1 - role, place] = card, HIDDEN
        used |= 1 << card
    unplayed, shown = used, 0
    for move in range(line.length):
        rank = line.ranks[move]
        if rank > 0:
            cards[move] = _take(sample.order[BY_SUIT], rank, ~unplayed)
            unplayed &= ~(1 << cards[move])
        else:
            cards[move] = state.held[1 - role, shown] = _take(sample.order[BY_SUIT], -rank, used)
            used, shown = used | 1 << cards[move], shown + 1
    return used


@kernel(inline="always")
def _take(order: Array, rank: int, used: int) -> int:
    """The first card in `order` that is not used, of `rank` unless that is 0."""
    place = 0
    while used >> order[place] & 1 or (rank and card_rank(order[place]) != rank):
        place += 1
    return int(order[place])
