"""Deals in which both players discard for the most points, and what they keep and throw."""

import math
from itertools import product

import numpy as np

import pegboard
from pegboard.chance import below, derive
from pegboard.games.cribbage import DEALT, KEPT, card_rank, card_suit, hand_points, rank_points
from pegboard_strategies.cribbage.champion.discard import DESK, rank_by_points
from pegboard_strategies.cribbage.champion.hands import (
    FIRST_KEEP,
    FIRST_PAIR,
    hand_of,
    list_hands,
    ways_to_hold,
)
from pegboard_strategies.cribbage.champion.tables import Arrays
from pegboard_strategies.cribbage.champion.terms import MOVES, SHOW_SCORES
from pegboard_strategies.cribbage.common.rank_sets import FULL_STOCK, KEEPS, PAIRS
from pegboard_strategies.cribbage.common.splits import arrange
from pegboard_strategies.cribbage.common.terms import (
    CARDS,
    JACK,
    RANKS,
    ROLES,
    SUITS,
    Floats,
    Record,
    Records,
)

ODD_PLAYERS = 0.03
"""The share of discards put down to chance, so that no hand is thought impossible."""

DEAL = np.dtype(
    [
        ("hand", np.uint16, (2,)),  # each of these by role
        ("thrown", np.uint16, (2,)),
        ("flush", np.uint8, (2,)),
        ("show", np.uint8, (2,)),
        ("crib", np.uint8),
        ("starter", np.uint8),  # its rank
        ("starter_card", np.int8),
        ("cards", np.int8, (2, DEALT)),  # the four kept, then the two thrown
    ]
)


def tabulate_shows() -> Arrays:
    """The fifteens, pairs and runs of each keep with each rank of starter."""
    shows = np.zeros((MOVES, KEEPS), np.uint8)
    for keep, ranks in enumerate(list_hands()["ranks"][FIRST_KEEP:].tolist()):
        for starter in range(1, RANKS + 1):
            if ranks.count(starter) < SUITS:
                shows[starter, keep] = rank_points(ranks[0], ranks[1], ranks[2], ranks[3], starter)
    return {"shows": shows}


def deal(tables: Record, key: np.uint64, count: int) -> Records:
    """Shuffle, discard and count the show `count` times."""
    deals = np.zeros(count, DEAL)
    _deal_all(tables, key, deals, np.zeros(1, DESK)[0])
    return deals


def tabulate_discards(tables: Record, deals: Records) -> Arrays:
    """How readily each role keeps and throws any one set of cards, and what that counts."""
    hands = tables["hands"]
    ways = np.array([ways_to_hold(hand, FULL_STOCK) for hand in hands])
    keep_ways, pair_ways = ways[FIRST_KEEP:], ways[FIRST_PAIR : FIRST_PAIR + PAIRS]
    flush_ways = SUITS * (hands["repeats"][FIRST_KEEP:] == 0)
    found: dict[str, list[Floats]] = {}
    for role in ROLES:
        keep, thrown = deals["hand"][:, role] - FIRST_KEEP, deals["thrown"][:, role] - FIRST_PAIR
        flush = deals["flush"][:, role]
        times_thrown = np.bincount(thrown, minlength=PAIRS)
        shows = np.zeros((MOVES, SHOW_SCORES))
        np.add.at(shows, (deals["starter"], deals["show"][:, role]), 1)
        figures = {
            "keeps": _readiness(
                np.bincount(keep, 1 - flush, KEEPS) / len(deals),
                keep_ways - flush_ways,
                keep_ways.sum(),
            ),
            "flush_keeps": _readiness(
                np.bincount(keep, flush, KEEPS) / len(deals), flush_ways, keep_ways.sum()
            ),
            "throws": _readiness(times_thrown / len(deals), pair_ways, pair_ways.sum()),
            "opposing_shows": shows / np.maximum(shows.sum(axis=1, keepdims=True), 1),
        }
        for name, figure in figures.items():
            found.setdefault(name, []).append(figure)
    arrays: Arrays = {name: np.array(by_role, np.float32) for name, by_role in found.items()}
    return arrays | {"mean_crib": _mean_cribs(tables, arrays["throws"] * pair_ways)}


def tabulate_throws_without(tables: Record, deals: Records) -> Arrays:
    """By role, rank and how many of it are elsewhere: what is left of each pair's readiness.

    A pair is thrown from some hands and not from others, and those hands need cards too.
    """
    left = np.ones((len(ROLES), MOVES, SUITS + 1, PAIRS), np.float32)
    ways = np.array([[math.comb(n, k) for k in range(SUITS + 1)] for n in range(SUITS + 1)])
    for role, rank in product(ROLES, range(1, MOVES)):
        copies = (tables["hands"]["ranks"] == rank).sum(axis=1)
        thrown, kept = deals["thrown"][:, role], deals["hand"][:, role]
        free = SUITS - copies[thrown]
        for elsewhere in range(1, SUITS + 1):
            missed = ways[free - copies[kept], elsewhere] / ways[free, elsewhere].clip(1)
            sums = (np.bincount(thrown - FIRST_PAIR, one, PAIRS) for one in (missed, None))
            left[role, rank, elsewhere] = (next(sums) + 1) / (next(sums) + 1)
    return {"throws_without": left}


def _readiness(share: Floats, ways: Floats, all_ways: float) -> Floats:
    """How often each set of cards is chosen, where 1 is as often as by chance."""
    return (1 - ODD_PLAYERS) * share * all_ways / np.maximum(ways, 1) + ODD_PLAYERS


def _mean_cribs(tables: Record, throws: Floats) -> Floats:
    """For each role and pair, the mean crib on ranks alone, and a quarter for a jack."""
    pairs = tables["hands"]["ranks"][FIRST_PAIR : FIRST_PAIR + PAIRS, :2]
    cribs = tables["shows"][1:].mean(axis=0)[tables["joined"]]
    means = [(cribs * throws[1 - role]).sum(axis=1) / throws[1 - role].sum() for role in ROLES]
    return np.asarray(means + (pairs == JACK).sum(axis=1) / SUITS, np.float32)


@pegboard.kernel
def _deal_all(tables: Record, key: np.uint64, deals: Records, desk: Record) -> None:
    deck, crib = np.arange(CARDS).astype(np.int16), np.empty(KEPT, np.int16)
    for index in range(len(deals)):
        record, luck = deals[index], derive(key, index)
        for place in range(2 * DEALT + 1):
            other = place + below(derive(luck, place), CARDS - place)
            deck[place], deck[other] = deck[other], deck[place]
        starter, cards = deck[2 * DEALT], desk.cards
        for role in ROLES:
            dealt = deck[role * DEALT : (role + 1) * DEALT]
            arrange(dealt, rank_by_points(tables, dealt, role, True, desk), cards)
            record.hand[role] = hand_of(tables, cards[:KEPT])
            record.thrown[role] = hand_of(tables, cards[KEPT:])
            record.flush[role] = (
                card_suit(cards[0])
                == card_suit(cards[1])
                == card_suit(cards[2])
                == card_suit(cards[3])
            )
            for place in range(DEALT):
                record.cards[role, place] = cards[place]
            record.show[role] = hand_points(cards, starter, False)
            crib[2 * role], crib[2 * role + 1] = cards[KEPT], cards[KEPT + 1]
        record.crib, record.starter = hand_points(crib, starter, True), card_rank(starter)
        record.starter_card = starter
