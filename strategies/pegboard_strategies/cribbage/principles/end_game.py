"""Potency and latency: discarding when the game, or a skunk, will be settled in this deal."""

from typing import NamedTuple

import pegboard
from pegboard.games.cribbage import DEALT, hand_points
from pegboard_strategies.cribbage.common.rank_sets import hand_of, set_index
from pegboard_strategies.cribbage.common.terms import DEALER, PONE, RANKS, SUITS, Codes, Floats
from pegboard_strategies.cribbage.principles.switches import Switches
from pegboard_strategies.cribbage.principles.tables import MOST_PEGGED, OPPONENT, OWN, Learned

NO_END, WINNING, ESCAPING_SKUNK, SKUNKING = range(4)
SKUNK_LINE = 30
"""A loser who needs more holes than this is skunked."""
WILL_GO_OUT = 0.6
WITHIN_REACH = 0.01


class Race(NamedTuple):
    """The end that a discard is for, and the holes that each side needs to reach its line."""

    end: int
    role: int
    need: int
    opponent_need: int


@pegboard.kernel
def find_race(on: Switches, learned: Learned, role: int, need: int, opponent_need: int) -> Race:
    """Potency takes over when the opponent is about to go out, and latency when we are."""
    ours, theirs = _goes_out(learned, role, need), _goes_out(learned, 1 - role, opponent_need)
    if on.potency and theirs >= WILL_GO_OUT:
        # Pone counts first, so a dealer who is far from home wins only if pone falls short.
        hope = ours * (1 - theirs) if role == DEALER and need > MOST_PEGGED else ours
        if hope >= WITHIN_REACH:
            return Race(WINNING, role, need, opponent_need)
        if need > SKUNK_LINE and _goes_out(learned, role, need - SKUNK_LINE) >= WITHIN_REACH:
            return Race(ESCAPING_SKUNK, role, need - SKUNK_LINE, opponent_need)
    if on.latency and ours >= WILL_GO_OUT:
        if opponent_need > SKUNK_LINE:
            return Race(SKUNKING, role, need, opponent_need - SKUNK_LINE)
        return Race(WINNING, role, need, opponent_need)
    return Race(NO_END, role, need, opponent_need)


@pegboard.kernel
def potency(on: Switches, learned: Learned, role: int, kept: int) -> Floats:
    """For each k, the chance that we peg k or more with this hand; if off, with the usual one."""
    if on.potency:
        return learned.pegs_at_least[role, kept, OWN]  # type: ignore[no-any-return]
    return learned.usual_pegs_at_least[role]  # type: ignore[no-any-return]


@pegboard.kernel
def latency(on: Switches, learned: Learned, role: int, kept: int) -> Floats:
    """The same for what this hand lets the opponent peg."""
    if on.latency:
        return learned.pegs_at_least[role, kept, OPPONENT]  # type: ignore[no-any-return]
    return learned.usual_pegs_at_least[1 - role]  # type: ignore[no-any-return]


@pegboard.kernel
def chance_in_race(on: Switches, learned: Learned, race: Race, cards: Codes, crib: float) -> float:
    """The chance of reaching our line first, in this deal, with the first four of `cards`.

    `crib` is its mean count, which only the dealer reads.
    """
    kept = set_index(hand_of(cards))
    ours, theirs = potency(on, learned, race.role, kept), latency(on, learned, race.role, kept)
    we_peg_out, they_peg_out = _at_least(ours, race.need), _at_least(theirs, race.opponent_need)
    # Where both would peg out, either may be first.
    by_pegging = we_peg_out * (1 - they_peg_out / 2)
    if race.role == DEALER:
        shown = 1 - _pone_counts_out(learned, theirs, race.opponent_need)
        by_show = _by_show(ours, race.need - round(crib), cards)
    else:
        shown, by_show = 1 - they_peg_out, _by_show(ours, race.need, cards)
    return by_pegging + (by_show - we_peg_out) * shown


@pegboard.kernel
def _by_show(pegs: Floats, need: int, cards: Codes) -> float:
    """The chance that pegging and hand together make `need`."""
    dealt, total = 0, 0.0
    for card in cards:
        dealt |= 1 << card
    for starter in range(RANKS * SUITS):
        if not dealt >> starter & 1:
            total += _at_least(pegs, need - hand_points(cards, starter, False))
    return total / (RANKS * SUITS - DEALT)


@pegboard.kernel
def _pone_counts_out(learned: Learned, pegs: Floats, need: int) -> float:
    chance = 0.0
    for pegged in range(MOST_PEGGED + 1):
        exactly = _at_least(pegs, pegged) - _at_least(pegs, pegged + 1)
        chance += exactly * _at_least(learned.hand_at_least[PONE], need - pegged)
    return chance


@pegboard.kernel
def _goes_out(learned: Learned, role: int, need: int) -> float:
    return _at_least(learned.deal_at_least[role], need)


@pegboard.kernel
def _at_least(chances: Floats, points: int) -> float:
    return float(chances[max(points, 0)]) if points < len(chances) else 0.0
