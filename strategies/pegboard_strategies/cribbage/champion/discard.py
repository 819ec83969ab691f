"""The chance of winning the game after each discard."""

from typing import NamedTuple

import numpy as np

import pegboard
from pegboard.games.cribbage import DEALT, KEPT, SPLITS, hand_points, mean_hand_points
from pegboard_strategies.cribbage.champion import cribs
from pegboard_strategies.cribbage.champion.board import POINT, Holes, add_over_cribs, holes_of
from pegboard_strategies.cribbage.champion.hands import ANY_KEEP, FIRST_KEEP, FIRST_PAIR, hand_of
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.champion.terms import GOAL, MOVES, PEG_SCORES, RACE, SHOW_SCORES
from pegboard_strategies.cribbage.common.rank_sets import FULL_STOCK, one_of, slot
from pegboard_strategies.cribbage.common.splits import arrange
from pegboard_strategies.cribbage.common.terms import (
    CARDS,
    DEALER,
    HEELS,
    JACK,
    RANKS,
    SUITS,
    Codes,
    Floats,
    Record,
    Records,
    wide,
)
from pegboard_strategies.cribbage.common.unseen import is_unseen, stock_of, unseen_in

CHOICES = len(SPLITS)
STARTERS = CARDS - DEALT
SUIT_BONUSES = 7
"""Suits add from 0 to 6 to a hand: a flush, its fifth card, and nobs."""
PONES_PEGGING = 11
"""Pone seldom pegs more than 10, so unless it goes out that counts as 10."""
SAFE = 0.9995
"""If the discard with the most points has this chance, no other is weighed."""
CONTENDING = np.interp(np.arange(GOAL), (45, 75, 90, 109, 110), (0.5, 0.7, 2, 3.5, 100))
"""By the leader's hole: a discard that is more points than this behind the best is not weighed."""

DESK = np.dtype(
    [
        ("unseen", np.int64),
        ("throws", cribs.THROWS, (MOVES,)),  # by the starter's rank
        ("counts", np.float32, (SHOW_SCORES,)),
        ("extras", cribs.EXTRAS, (SUIT_BONUSES,)),
        ("cribs", np.float32, (SHOW_SCORES,)),
        ("chance", np.float32, (2, PONES_PEGGING, PEG_SCORES)),  # without and with heels
        ("points", np.float64, (CHOICES,)),
        ("cards", np.int16, (DEALT,)),  # the four kept, then the two thrown
    ],
    align=True,
)


class Places(NamedTuple):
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
        behind = np.inf if every else CONTENDING[max(holes.own, holes.opponent)]
        enough = desk.points[best] - behind
        contenders = 0
        for points in desk.points:
            contenders += points >= enough
        if contenders == 1:
            chances[index, best] = 1
            continue
        _look_at_the_deal(tables, row, uses.crib, desk)
        for step in range(CHOICES):
            split = (best + step) % CHOICES
            if desk.points[split] >= enough and (every or chances[index, best] < SAFE):
                arrange(row.hand, split, desk.cards)
                chance = _chance_of_winning(tables, _places(role, holes), uses, desk)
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
def _places(role: int, holes: Holes) -> Places:
    if role == DEALER:
        return Places(role, holes.opponent, holes.own)
    return Places(role, holes.own, holes.opponent)


@pegboard.kernel
def _look_at_the_deal(tables: Record, row: Record, knows_cards: bool, desk: Record) -> None:
    """Find what is unseen, and with each starter what the opponent may throw."""
    desk.unseen = unseen_in(row)
    throwable = stock_of(desk.unseen) if knows_cards else FULL_STOCK
    for starter in range(1, RANKS + 1):
        if slot(desk.unseen, starter):
            stock = throwable - one_of(starter)
            cribs.weigh_throws(tables, 1 - row.is_dealer, stock, wide(0), desk.throws[starter])


@pegboard.kernel
def _chance_of_winning(tables: Record, places: Places, uses: Techniques, desk: Record) -> float:
    """Our chance with the split in `desk.cards`, over every starter, crib, hand and pegging."""
    desk.chance.fill(0)
    for starter in range(1, RANKS + 1):
        if slot(desk.unseen, starter):
            _add_starter(tables, places, starter, uses.crib, desk)
    keep = hand_of(tables, desk.cards[:KEPT]) - FIRST_KEEP if uses.pegging else ANY_KEEP
    jacks = slot(stock_of(desk.unseen), JACK)
    heels = Places(places.role, places.pone, places.dealer + HEELS)
    dealers = _over_pegging(tables, places, keep, desk.chance[0], STARTERS - jacks)
    dealers += _over_pegging(tables, heels, keep, desk.chance[1], jacks)
    return dealers / STARTERS if places.role == DEALER else 1 - dealers / STARTERS


@pegboard.kernel
def _add_starter(tables: Record, places: Places, starter: int, suits: bool, desk: Record) -> None:
    """For each amount pegged, add the dealer's chance with each unseen starter of one rank."""
    thrown, throws = desk.cards[KEPT:], desk.throws[starter]
    cribs.count_ranks(tables, hand_of(tables, thrown), starter, throws, desk.counts)
    for extras in desk.extras:
        cribs.clear(extras)
    on_ranks = tables.shows[starter, hand_of(tables, desk.cards[:KEPT]) - FIRST_KEEP]
    for suit in range(SUITS):
        if is_unseen(desk.unseen, starter, suit):
            card = SUITS * (starter - 1) + suit
            bonus = hand_points(desk.cards, card, False) - on_ranks
            cribs.add_starter(desk.extras[bonus], thrown, card, desk.unseen, throws)
    heels = starter == JACK
    chance = tables.before_opposing_show[places.role, starter]
    for bonus in range(SUIT_BONUSES):
        if desk.extras[bonus].starters:
            if not suits:
                desk.extras[bonus].flushes = 0
            cribs.count_crib(desk.counts, desk.extras[bonus], desk.cribs)
            pone, dealer = places.pone, places.dealer + HEELS * heels
            if places.role == DEALER:
                dealer += on_ranks + bonus
            else:
                pone += on_ranks + bonus
            add_over_cribs(desk.chance[wide(heels)], chance, pone, dealer, desk.cribs)


@pegboard.kernel
def _over_pegging(
    tables: Record, places: Places, keep: int, chance: Floats, starters: int
) -> float:
    """The dealer's chance summed over `starters`. Whoever pegs out first wins before the show."""
    pone_need, dealer_need = GOAL - places.pone, GOAL - places.dealer
    if dealer_need <= 0:
        return float(starters)
    race = tables.dealer_out_first[places.role, keep]
    dealer_first = race[min(pone_need, RACE) - 1, min(dealer_need, RACE) - 1] / 255
    total = 0.0
    for pone in range(PEG_SCORES):
        for dealer in range(PEG_SCORES):
            if dealer >= dealer_need:
                wins = starters * (dealer_first if pone >= pone_need else 1.0)
            else:
                wins = 0.0 if pone >= pone_need else chance[min(pone, PONES_PEGGING - 1), dealer]
            total += tables.pegging[places.role, keep, pone, dealer] * wins
    return total
