"""Playing on from a card against one hand of the opponent's, and the mean over a belief.

After the card in question both sides play as the plain player of `piles`, so neither makes use of
the other's hidden cards.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.chance import below, derive
from pegboard.games.cribbage import KEPT
from pegboard_strategies.cribbage.common.rank_sets import SETS_OF, emptied, set_index, size_of, slot
from pegboard_strategies.cribbage.common.terms import wide
from pegboard_strategies.cribbage.principles.piles import (
    EMPTY_PILE,
    NO_MOVE,
    Moves,
    pile_after,
    plain_choice,
    points_of,
)
from pegboard_strategies.cribbage.principles.position import Belief, Position
from pegboard_strategies.cribbage.principles.restriction import may_count_on
from pegboard_strategies.cribbage.principles.tables import OPPONENT, OWN, Lookups

KEY_PART_BITS = 8
PEGGING_OUT = 12
"""The points that reaching the goal in the play is reckoned as, beside the holes that it takes."""


class Model(NamedTuple):
    """What the look-ahead takes the opponent to be like."""

    restriction: bool
    shuns_pairing: bool
    """It will not pair the card in question if it has another."""


TRUE_MODEL = Model(restriction=True, shuns_pairing=False)


class Pegs(NamedTuple):
    """Mean points, ours and the opponent's."""

    own: float
    opponent: float


@pegboard.kernel(inline="always")
def play_out(
    moves: Moves, position: Position, index: int, theirs: int, model: Model
) -> tuple[int, int]:
    """What each side pegs from our card in slot `index` until the play or the game ends."""
    move, ours = moves[position.pile, slot(position.held, index)], emptied(position.held, index)
    own, opponent, pile = points_of(move), 0, pile_after(move)
    choices = _first_choices(theirs, slot(position.held, index), model)
    we_played_last, reckoned = True, True
    while ours | theirs and own < position.need:
        reckoned = may_count_on(moves, pile, theirs, model.restriction)
        move, index = plain_choice(moves, pile, choices)
        if move != NO_MOVE:
            opponent += points_of(move)
            pile, theirs, we_played_last = pile_after(move), emptied(theirs, index), False
        elif not we_played_last and pile != EMPTY_PILE:
            opponent, pile = opponent + 1, EMPTY_PILE
        if opponent >= position.opponent_need:
            return own, opponent
        move, index = plain_choice(moves, pile, ours)
        if move != NO_MOVE:
            own += points_of(move) * reckoned
            pile, ours, we_played_last = pile_after(move), emptied(ours, index), True
        elif we_played_last and pile != EMPTY_PILE:
            own, pile = own + reckoned, EMPTY_PILE
        choices = theirs
    last_card = pile != EMPTY_PILE and own < position.need
    return own + (last_card and we_played_last), opponent + (last_card and not we_played_last)


@pegboard.kernel(inline="always")
def _first_choices(theirs: int, rank: int, model: Model) -> int:
    choices = theirs
    if model.shuns_pairing:
        for index in range(KEPT):
            if slot(theirs, index) == rank:
                choices = emptied(choices, index)
    return choices if choices else theirs


@pegboard.kernel
def play_out_all(
    lookups: Lookups, position: Position, index: int, belief: Belief, model: Model
) -> NDArray[np.int64]:
    """`play_out` against each hand of a belief: a row of our points and the opponent's."""
    moves, known = lookups.moves, remembered(lookups, position, index, model)
    pegs = np.empty((len(belief), 2), np.int64)
    is_opening = size_of(position.held) == KEPT
    for at in range(len(belief)):
        holding, own, opponent = belief[at], -1, -1
        place = holding.place if is_opening else holding.left
        if len(known):
            own, opponent = known[place, OWN] - 1, known[place, OPPONENT] - 1
        # The goal cuts a play short, so only plays that stay clear of it can be shared.
        if own < 0 or own >= position.need or opponent >= position.opponent_need:
            own, opponent = play_out(moves, position, index, wide(holding.hand), model)
            if len(known) and own < position.need and opponent < position.opponent_need:
                known[place, OWN], known[place, OPPONENT] = own + 1, opponent + 1
        pegs[at, OWN], pegs[at, OPPONENT] = own, opponent
    return pegs


@pegboard.kernel
def remembered(lookups: Lookups, position: Position, index: int, model: Model) -> NDArray[np.uint8]:
    """A card's play-outs so far against each hand, plus one, or 0; or else an empty table.

    How a card plays out depends on ranks alone, so the same few come up again and again.
    """
    rank, ours = slot(position.held, index), emptied(position.held, index)
    is_opening, played = size_of(position.held) == KEPT, size_of(position.opponent_played)
    if model.shuns_pairing or not (is_opening or played):
        return lookups.openings[0, 0, 0, :0]
    if is_opening:
        known: NDArray[np.uint8] = lookups.openings[
            int(model.restriction), rank - 1, set_index(ours)
        ]
        return known
    move = lookups.moves[position.pile, rank]
    key = pile_after(move)
    for part in (points_of(move), size_of(ours), set_index(ours), played, wide(model.restriction)):
        key = key << KEY_PART_BITS | part
    sequel = lookups.sequels[below(derive(key, 0), len(lookups.sequels))]
    known = sequel.pegs[:]
    if sequel.key != key:
        sequel.key = key
        for left in range(SETS_OF[KEPT - played]):
            known[left, OWN] = 0
    return known  # type: ignore[no-any-return]


@pegboard.kernel
def rest_of_play(
    lookups: Lookups, position: Position, index: int, belief: Belief, model: Model
) -> Pegs:
    """The mean of `play_out`."""
    pegs = play_out_all(lookups, position, index, belief, model)
    own = opponent = total = 0.0
    for at in range(len(belief)):
        holding = belief[at]
        own += holding.weight * _worth(pegs[at, OWN], position.need)
        opponent += holding.weight * _worth(pegs[at, OPPONENT], position.opponent_need)
        total += holding.weight
    return Pegs(own / total, opponent / total)


@pegboard.kernel
def this_turn(moves: Moves, position: Position, index: int, belief: Belief, model: Model) -> Pegs:
    """The means of what we peg before the opponent next plays a card, and of its reply."""
    rank = slot(position.held, index)
    points, pile = points_of(moves[position.pile, rank]), pile_after(moves[position.pile, rank])
    after_go = _playing_alone(moves, pile, emptied(position.held, index))
    go = reply = total = 0.0
    for holding in belief:
        move, _ = plain_choice(moves, pile, _first_choices(wide(holding.hand), rank, model))
        if move == NO_MOVE and may_count_on(moves, pile, wide(holding.hand), model.restriction):
            go += holding.weight
        reply += holding.weight * _worth(points_of(move), position.opponent_need)
        total += holding.weight
    return Pegs(points + after_go * go / total, reply / total)


@pegboard.kernel
def _playing_alone(moves: Moves, pile: int, ours: int) -> int:
    """What we peg on `pile` after the opponent's go, the go point included."""
    points = 0
    while pile != EMPTY_PILE:
        move, index = plain_choice(moves, pile, ours)
        if move == NO_MOVE:
            return points + 1
        points, pile, ours = points + points_of(move), pile_after(move), emptied(ours, index)
    return points


@pegboard.kernel
def _worth(points: int, need: int) -> int:
    return points if points < need else need + PEGGING_OUT
