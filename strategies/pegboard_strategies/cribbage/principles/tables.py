"""The shipped tables, and what is worked out from them on loading."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import KEPT
from pegboard_strategies.cribbage.common.rank_sets import (
    SETS_OF,
    SLOT_BITS,
    all_hands,
    repeats_in,
    set_index,
    slots_of,
)
from pegboard_strategies.cribbage.common.terms import RANKS, SUITS, Floats
from pegboard_strategies.cribbage.principles.piles import Moves, move_table

FILE = Path(__file__).with_name("tables.npz")

OWN, OPPONENT = range(2)
OPTIMIZE, ATTACK, DEFEND = range(3)
AIMS = 3
NO_AIM = -1
MOST_PEGGED = 15
MOST_COUNTED = 29

COMPLETION = np.dtype(
    [
        ("hand", np.uint16),
        ("kept", np.int16),
        ("place", np.uint16),
        ("left", np.uint16),
        ("repeats", np.int16),
        ("symmetry", np.float32),
        ("liking", np.float32),
    ]
)
"""The cards that may be left of a kept hand.

`kept` numbers the whole rank set, and `left` that of these cards; `place` is this record's own
index; `repeats` counts, for each slot, the earlier slots of its rank; `symmetry` is one over the
orders of equal ranks; `liking` is how often the set is kept, for each way of holding it.
"""
SEQUEL = np.dtype([("key", np.int64), ("pegs", np.uint8, (int(SETS_OF[KEPT - 1]), 2))], align=True)
"""The play-outs so far from one of our later cards, against each rank set that may be left."""
SEQUEL_BITS = 16


class Learned(NamedTuple):
    """What `rebuild` makes. The first index is the role, but in `crib_counts`."""

    crib: Floats
    """For each of the 91 thrown pairs, the mean crib."""
    kept: Floats
    """For each of the 1,820 rank sets, how often it is kept."""
    pegging: Floats
    """For each aim and rank set, the mean points pegged by its holder and by the opponent."""
    pegs_at_least: Floats
    """For each rank set, the chance of k or more: for its holder attacking, and against it
    defending."""
    usual_pegs_at_least: Floats
    """The chance that the role pegs k or more, whatever it holds."""
    hand_at_least: Floats
    """The chance that its hand counts k or more."""
    deal_at_least: Floats
    """The chance that it makes k or more in a whole deal."""
    discard_aims: NDArray[np.uint8]
    """For the holes that each side needs, the aims from best to worst, two bits each."""
    play_aims: NDArray[np.uint8]
    """The same, for each count of the hand held."""
    winning: Floats
    """For the holes that each side needs, 0 if it is out, the chance of winning before a deal."""
    crib_counts: Floats
    """The chance of each count of a crib."""


class Lookups(NamedTuple):
    """What the look-ahead reads in the play."""

    moves: Moves
    completions: NDArray[Any]
    """For each role, the completions of each set of played cards, the likeliest first."""
    openings: NDArray[np.uint8]
    """Play-outs from a first card, filled in when first needed. See `look_ahead.remembered`."""
    sequels: NDArray[Any]
    """The same from later cards. There are too many to keep, so a new one evicts an old one."""


COMPLETIONS_OF = SETS_OF[::-1].copy()
FIRST_COMPLETION = np.cumsum([0, *(COMPLETIONS_OF * SETS_OF)])


@functools.cache
def shipped_learned() -> Learned:
    """The tables in the package, which are all that a discard needs."""
    with pegboard.preparing(), np.load(FILE) as file:
        return Learned(*(file[name] for name in Learned._fields))


@functools.cache
def shipped() -> tuple[Learned, Lookups]:
    """The same, with the look-ups for the play."""
    with pegboard.preparing():
        return shipped_learned(), lookups_for(shipped_learned().kept)


def lookups_for(kept: Floats) -> Lookups:
    """The look-ups for opponents who keep each rank set as often as `kept` says."""
    whole = _describe(all_hands(KEPT))
    ways = whole["symmetry"] * (SUITS - slots_of(whole["repeats"])).prod(axis=-1)
    blocks = []
    for played in range(KEPT + 1):
        left = all_hands(KEPT - played)
        sets = set_indexes(all_hands(played)[:, None] << SLOT_BITS * (KEPT - played) | left)
        order = np.lexsort(np.broadcast_arrays(left, -kept[:, sets]), axis=-1)
        block = _describe(left)[order]
        block["kept"] = np.take_along_axis(sets[None], order, axis=-1)
        block["liking"] = np.take_along_axis((kept / ways)[:, sets], order, axis=-1)
        blocks.append(block.reshape(len(kept), -1))
    table = np.concatenate(blocks, axis=1)
    table["place"] = np.arange(table.shape[1])
    openings = np.zeros((2, RANKS, COMPLETIONS_OF[1], FIRST_COMPLETION[2], 2), np.uint8)
    return Lookups(move_table(), table, openings, np.zeros(1 << SEQUEL_BITS, SEQUEL))


@pegboard.kernel
def completions(lookups: Lookups, role: int, played: int, size: int) -> NDArray[Any]:
    """The hands that may be left to a `role` that has played the hand `played`, of `size` cards."""
    first = FIRST_COMPLETION[size] + set_index(played) * COMPLETIONS_OF[size]
    found: NDArray[Any] = lookups.completions[role, first : first + COMPLETIONS_OF[size]]
    return found


@pegboard.kernel
def set_indexes(hands: NDArray[np.int64]) -> NDArray[np.int64]:
    """`set_index` for a table of hands."""
    indexes = np.empty(hands.shape, np.int64)
    for row in range(hands.shape[0]):
        for column in range(hands.shape[1]):
            indexes[row, column] = set_index(hands[row, column])
    return indexes


def _describe(hands: NDArray[np.int64]) -> NDArray[Any]:
    described = np.zeros(len(hands), COMPLETION)
    described["repeats"], orders = repeats_in(hands)
    described["left"] = np.arange(len(hands))
    described["hand"], described["symmetry"] = hands, 1 / orders
    return described
