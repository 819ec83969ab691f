"""The chance of winning the game after each discard."""

from typing import NamedTuple

import numpy as np

import pegboard
from pegboard.games.cribbage import SPLITS, hand_points, mean_hand_points
from pegboard_strategies.cribbage.champion import cribs
from pegboard_strategies.cribbage.champion.board import POINT, Holes, add_over_cribs, holes_of
from pegboard_strategies.cribbage.champion.hands import ANY_KEEP, FIRST_KEEP, FIRST_PAIR, hand_of
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.common.splits import arrange
from pegboard_strategies.cribbage.common.terms import (
    CARDS,
    DEALER,
    DEALT,
    GOAL,
    HEELS,
    JACK,
    KEPT,
    MOVES,
    PEG_SCORES,
    RACE,
    RANKS,
    SHOW_SCORES,
    SUITS,
    Codes,
    Floats,
    Record,
    Records,
    wide,
)

CHOICES = len(SPLITS)
STARTERS = CARDS - DEALT
SUIT_BONUSES = 7
"""Suits add from 0 to 6 to a hand: a flush, its fifth card, and nobs."""
NEAR_THE_END = GOAL - 21
CONTENDING = 1.1
"""Until either side reaches that hole, a discard this many points behind is not weighed."""

DESK = np.dtype(
    [
        ("unseen", cribs.UNSEEN),
        ("throwable", np.int64, (MOVES,)),  # the cards of each rank that the opponent may throw
        ("throws", cribs.THROWS, (MOVES,)),  # by the starter's rank
        ("counts", np.float32, (SHOW_SCORES,)),
        ("extras", cribs.EXTRAS, (SUIT_BONUSES,)),
        ("cribs", np.float32, (SHOW_SCORES,)),
        ("chance", np.float32, (2, PEG_SCORES, PEG_SCORES)),  # without and with heels
        ("points", np.float64, (CHOICES,)),
        ("cards", np.int16, (DEALT,)),  # the four kept, then the two thrown
    ],
    align=True,
)


class Seating(NamedTuple):
    """Our role, and the holes of the two roles."""

    role: int
    pone: int
    dealer: int


@pegboard.kernel
def weigh_discards(
    tables: Record, rows: Records, uses: Techniques, desk: Record, every: bool
) -> Floats:
    """For each row and split, the chance of winning; unless `every`, only enough to choose."""
    chances = np.full((len(rows), CHOICES), -np.inf)
    for index in range(len(rows)):
        row, role = rows[index], wide(rows[index].is_dealer)
        holes = holes_of(row, uses.board)
        best = rank_by_points(tables, row.hand, role, uses.pegging, desk)
        near_the_end = max(holes.own, holes.opponent) >= NEAR_THE_END
        enough = -np.inf if every or near_the_end else desk.points[best] - CONTENDING
        contenders = 0
        for points in desk.points:
            contenders += points >= enough
        if contenders == 1:
            chances[index, best] = 1
            continue
        _look_at_the_deal(tables, row, uses.crib, desk)
        for split in range(CHOICES):
            if desk.points[split] >= enough:
                arrange(row.hand, split, desk.cards)
                chance = _chance_of_winning(tables, _seating(role, holes), uses, desk)
                chances[index, split] = chance + POINT * (desk.points[split] - desk.points[best])
    return chances


@pegboard.kernel
def rank_by_points(tables: Record, dealt: Codes, role: int, pegging: bool, desk: Record) -> int:
    """Note each split's mean gain in points over the deal, and return the best split."""
    best, cards = 0, desk.cards
    for split in range(CHOICES):
        arrange(dealt, split, cards)
        crib = tables.mean_crib[role, hand_of(tables, cards[KEPT:]) - FIRST_PAIR]
        points = mean_hand_points(cards) + (crib if role == DEALER else -crib)
        if pegging:
            points += tables.mean_pegging[role, hand_of(tables, cards[:KEPT]) - FIRST_KEEP]
        desk.points[split] = points
        if points > desk.points[best]:
            best = split
    return best


@pegboard.kernel
def _seating(role: int, holes: Holes) -> Seating:
    if role == DEALER:
        return Seating(role, holes.opponent, holes.own)
    return Seating(role, holes.own, holes.opponent)


@pegboard.kernel
def _look_at_the_deal(tables: Record, row: Record, knows_cards: bool, desk: Record) -> None:
    """Find what is unseen, and with each starter what the opponent may throw."""
    cribs.see_nothing(desk.unseen)
    for card in row.hand:
        cribs.see(desk.unseen, card)
    for rank in range(MOVES):
        desk.throwable[rank] = desk.unseen.of_rank[rank] if knows_cards else SUITS
    for starter in range(1, RANKS + 1):
        if desk.unseen.of_rank[starter]:
            desk.throwable[starter] -= 1
            cribs.weigh_throws(tables, 1 - row.is_dealer, desk.throwable, desk.throws[starter])
            desk.throwable[starter] += 1


@pegboard.kernel
def _chance_of_winning(tables: Record, seating: Seating, uses: Techniques, desk: Record) -> float:
    """Our chance with the split in `desk.cards`, over every starter, crib, hand and pegging."""
    desk.chance.fill(0)
    for starter in range(1, RANKS + 1):
        if desk.unseen.of_rank[starter]:
            _add_starter(tables, seating, starter, uses.crib, desk)
    keep = hand_of(tables, desk.cards[:KEPT]) - FIRST_KEEP if uses.pegging else ANY_KEEP
    jacks = desk.unseen.of_rank[JACK]
    heels = Seating(seating.role, seating.pone, seating.dealer + HEELS)
    dealers = _over_pegging(tables, seating, keep, desk.chance[0], STARTERS - jacks)
    dealers += _over_pegging(tables, heels, keep, desk.chance[1], jacks)
    return dealers / STARTERS if seating.role == DEALER else 1 - dealers / STARTERS


@pegboard.kernel
def _add_starter(tables: Record, seating: Seating, starter: int, suits: bool, desk: Record) -> None:
    """For each amount pegged, add the dealer's chance with each unseen starter of one rank."""
    thrown, throws = desk.cards[KEPT:], desk.throws[starter]
    cribs.count_ranks(tables, hand_of(tables, thrown), starter, throws, desk.counts)
    for extras in desk.extras:
        cribs.clear(extras)
    on_ranks = tables.shows[starter, hand_of(tables, desk.cards[:KEPT]) - FIRST_KEEP]
    for suit in range(SUITS):
        if cribs.is_unseen(desk.unseen, starter, suit):
            card = SUITS * (starter - 1) + suit
            bonus = hand_points(desk.cards, card, False) - on_ranks
            cribs.add_starter(desk.extras[bonus], thrown, card, desk.unseen, throws)
    heels = starter == JACK
    chance = tables.before_opposing_show[seating.role, starter]
    for bonus in range(SUIT_BONUSES):
        if desk.extras[bonus].starters:
            if not suits:
                desk.extras[bonus].flushes = 0
            cribs.count_crib(desk.counts, desk.extras[bonus], desk.cribs)
            pone, dealer = seating.pone, seating.dealer + HEELS * heels
            if seating.role == DEALER:
                dealer += on_ranks + bonus
            else:
                pone += on_ranks + bonus
            add_over_cribs(desk.chance[wide(heels)], chance, pone, dealer, desk.cribs)


@pegboard.kernel
def _over_pegging(
    tables: Record, seating: Seating, keep: int, chance: Floats, starters: int
) -> float:
    """The dealer's chance summed over `starters`. Whoever pegs out first wins before the show."""
    pone_need, dealer_need = GOAL - seating.pone, GOAL - seating.dealer
    if dealer_need <= 0:
        return float(starters)
    race = tables.dealer_out_first[seating.role, keep]
    dealer_first = race[min(pone_need, RACE) - 1, min(dealer_need, RACE) - 1] / 255
    total = 0.0
    for pone in range(PEG_SCORES):
        for dealer in range(PEG_SCORES):
            if dealer >= dealer_need:
                wins = starters * (dealer_first if pone >= pone_need else 1.0)
            else:
                wins = 0.0 if pone >= pone_need else chance[pone, dealer]
            total += tables.pegging[seating.role, keep, pone, dealer] * wins
    return total
