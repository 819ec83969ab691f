"""Learning the outlooks by self-play, and tallying how each keep pegs."""

from typing import NamedTuple

import numpy as np

import pegboard
from pegboard.chance import below, derive, uniform
from pegboard.games.cribbage import KEPT
from pegboard_strategies.cribbage.champion.habits import EVEN, best_move, list_odds
from pegboard_strategies.cribbage.champion.hands import ANY_KEEP, FIRST_KEEP
from pegboard_strategies.cribbage.champion.styles import SOUND, UPRIGHT
from pegboard_strategies.cribbage.champion.tables import FINISH, OPENING, Arrays
from pegboard_strategies.cribbage.champion.terms import OUTLOOK_UNIT, PASS, PEG_SCORES, RACE
from pegboard_strategies.cribbage.common.rank_sets import KEEPS, slot
from pegboard_strategies.cribbage.common.terms import (
    DEALER,
    PONE,
    ROLES,
    SUITS,
    Codes,
    Floats,
    Record,
    Records,
    wide,
)

ODD_HANDS = 0.1
ODD_MOVES = 0.15
"""How often the learner takes any hand, and any card, so as to meet rare positions too."""
FORGETTING = 0.5
"""What is left of the weight of earlier rounds after each, since they met a weaker player."""
LONGEST_RACE = 32

ESTIMATE = np.dtype([("own", np.float32), ("opponent", np.float32), ("weight", np.float32)])


class Table(NamedTuple):
    """The play of one deal, seen from above by the learner."""

    situation: int
    own_hand: int
    opposing_hand: int
    own: int
    opponent: int


def first_estimates(count: int) -> Records:
    """Outlooks that know nothing yet."""
    estimates = np.zeros(count, ESTIMATE)
    estimates["weight"] = 1
    return estimates


def learn_outlooks(
    tables: Record, deals: Records, key: np.uint64, plays: int, estimates: Records
) -> Arrays:
    """Improve `estimates`, and the outlooks in `tables` with them, over one round of plays."""
    estimates["weight"] = np.maximum(FORGETTING * estimates["weight"], 1)
    _learn(tables, deals["hand"].copy(), key, plays, estimates)
    return {f"outlook_{side}": tables["outlooks"][side].copy() for side in ("own", "opponent")}


def tabulate_pegging(tables: Record, deals: Records, key: np.uint64, plays: int) -> Arrays:
    """For each role and keep, what the two sides peg in `plays` plays, and who gets there first."""
    counts = np.zeros((len(ROLES), KEEPS + 1, PEG_SCORES, PEG_SCORES), np.int64)
    firsts = np.zeros((len(ROLES), KEEPS + 1, RACE, RACE), np.int64)
    _tally(tables, deals["hand"].copy(), key, plays, counts, firsts)
    reaching = counts[..., ::-1, ::-1].cumsum(-1).cumsum(-2)[..., ::-1, ::-1]
    both = reaching[..., 1 : RACE + 1, 1 : RACE + 1]
    dealers_gain = np.arange(PEG_SCORES) - np.arange(PEG_SCORES)[:, None]
    gain = (counts * dealers_gain).sum(axis=(-2, -1)) / plays
    gain[PONE] *= -1
    return {
        "pegging": counts.astype(np.uint16),
        "dealer_out_first": np.rint(255 * (firsts + 0.5) / (both + 1)).astype(np.uint8),
        "mean_pegging": gain.astype(np.float32),
    }


@pegboard.kernel
def race(tables: Record, pone_hand: int, dealer_hand: int, pone_had: Codes) -> tuple[int, int]:
    """What pone and dealer peg. `pone_had[n]` gets pone's points when the dealer reached n."""
    table = Table(OPENING, pone_hand, dealer_hand, 0, 0)
    while table.situation != FINISH:
        ours = tables.situations[table.situation].turn == PONE
        hand, before = table.own_hand if ours else table.opposing_hand, table.opponent
        table = _make(tables, table, ours, best_move(tables, table.situation, hand, EVEN))
        for reached in range(before + 1, table.opponent + 1):
            pone_had[min(reached, LONGEST_RACE - 1)] = table.own
    return table.own, table.opponent


@pegboard.kernel
def _make(tables: Record, table: Table, ours: bool, move: int) -> Table:
    step = tables.moves[table.situation, move]
    points = wide(step.points if ours else -step.points)
    return Table(
        wide(step.leads_to),
        wide(tables.hands[table.own_hand].minus[move if ours else PASS]),
        wide(tables.hands[table.opposing_hand].minus[PASS if ours else move]),
        table.own + max(points, 0),
        table.opponent + max(-points, 0),
    )


@pegboard.kernel
def _draw_opponent(tables: Record, hands: Codes, role: int, own: int, key: np.uint64) -> int:
    """A hand that the other role keeps, as likely as the cards in `own` leave it."""
    while True:
        key = derive(key, 0)
        hand, chance = wide(hands[below(key, len(hands)), 1 - role]), 1.0
        theirs = tables.hands[hand]
        for place in range(KEPT):
            left = SUITS - slot(theirs.repeats, place)
            taken = 0
            for rank in tables.hands[own].ranks:
                taken += rank == theirs.ranks[place]
            chance *= (left - taken) / left
        if uniform(derive(key, 1)) < chance:
            return hand


@pegboard.kernel
def _sound_move(tables: Record, situation: int, hand: int, key: np.uint64, odds: Floats) -> int:
    total = list_odds(tables, situation, hand, tables.styles[SOUND, UPRIGHT], odds)
    if total == 0:
        return PASS
    drawn, passed, choice = total * uniform(key), 0.0, 0
    for place in range(tables.hands[hand].size):
        passed += odds[place]
        choice += passed < drawn
    return wide(tables.hands[hand].distinct[choice])


@pegboard.kernel
def _play_on(tables: Record, role: int, table: Table, key: np.uint64, odds: Floats) -> Table:
    """Finish the play, the learner doing its best against a sound but fallible player."""
    while table.situation != FINISH:
        ours = tables.situations[table.situation].turn == role
        if ours:
            move = best_move(tables, table.situation, table.own_hand, EVEN)
        else:
            key = derive(key, 0)
            move = _sound_move(tables, table.situation, table.opposing_hand, key, odds)
        table = _make(tables, table, ours, move)
    return table


@pegboard.kernel
def _learn(tables: Record, hands: Codes, key: np.uint64, plays: int, estimates: Records) -> None:
    odds = np.zeros(KEPT)
    for play in range(plays):
        luck, role = derive(key, play), play % 2
        own = wide(hands[below(derive(luck, 0), len(hands)), role])
        if uniform(derive(luck, 1)) < ODD_HANDS:
            own = FIRST_KEEP + below(derive(luck, 2), KEEPS)
        table = Table(OPENING, own, _draw_opponent(tables, hands, role, own, derive(luck, 3)), 0, 0)
        while tables.hands[table.own_hand].size > 1:
            luck = derive(luck, 4)
            ours = tables.situations[table.situation].turn == role
            hand = table.own_hand if ours else table.opposing_hand
            move = _sound_move(tables, table.situation, hand, luck, odds)
            if ours and move != PASS:
                choices = _try_each_card(tables, table, derive(luck, 0), odds, estimates)
                if uniform(derive(luck, 1)) < ODD_MOVES:
                    move = wide(tables.hands[hand].distinct[below(derive(luck, 2), choices)])
            table = _make(tables, table, ours, move)


@pegboard.kernel
def _try_each_card(
    tables: Record, table: Table, key: np.uint64, odds: Floats, estimates: Records
) -> int:
    """Play each of the learner's cards out with the same luck, note the results, and count them."""
    situation, choices = tables.situations[table.situation], 0
    for rank in tables.hands[table.own_hand].distinct:
        if rank > situation.highest:
            break
        after = _make(tables, table, True, wide(rank))
        end = _play_on(tables, wide(situation.turn), after, key, odds)
        entry = tables.moves[table.situation, rank].outlooks + after.own_hand
        estimate, outlook = estimates[entry], tables.outlooks[entry]
        estimate.weight += 1
        estimate.own += (end.own - after.own - estimate.own) / estimate.weight
        estimate.opponent += (end.opponent - after.opponent - estimate.opponent) / estimate.weight
        outlook.own = min(int(estimate.own / OUTLOOK_UNIT + 0.5), 255)
        outlook.opponent = min(int(estimate.opponent / OUTLOOK_UNIT + 0.5), 255)
        choices += 1
    return choices


@pegboard.kernel
def _tally(
    tables: Record, hands: Codes, key: np.uint64, plays: int, counts: Codes, firsts: Codes
) -> None:
    pone_had = np.zeros(LONGEST_RACE, np.int64)
    for role in ROLES:
        for keep in range(KEEPS + 1):
            for play in range(plays):
                # Every keep meets much the same hands, which steadies the differences.
                luck, own = derive(key, play), FIRST_KEEP + keep
                if keep == ANY_KEEP:
                    own = wide(hands[below(luck, len(hands)), role])
                other = _draw_opponent(tables, hands, role, own, luck)
                pone_hand, dealer_hand = (other, own) if role == DEALER else (own, other)
                pone, dealer = race(tables, pone_hand, dealer_hand, pone_had)
                counts[role, keep, min(pone, PEG_SCORES - 1), min(dealer, PEG_SCORES - 1)] += 1
                for need in range(1, min(dealer, RACE) + 1):
                    for pone_need in range(pone_had[need] + 1, min(pone, RACE) + 1):
                        firsts[role, keep, pone_need - 1, need - 1] += 1
