"""The dealer's chance of winning from every pair of holes, worked back from the goal."""

import numpy as np

import pegboard
from pegboard_strategies.cribbage.champion.rebuild.learning import LONGEST_RACE, race
from pegboard_strategies.cribbage.champion.tables import Arrays
from pegboard_strategies.cribbage.champion.terms import GOAL
from pegboard_strategies.cribbage.common.terms import (
    DEALER,
    HEELS,
    JACK,
    PONE,
    Floats,
    Record,
    Records,
    wide,
)

MOST_GAIN = 64


def tabulate_winning(tables: Record, deals: Records) -> Arrays:
    """The dealer's chance before a deal, by the holes of pone and dealer."""
    gains, steals = np.zeros((2, GOAL + 1, GOAL + 1))
    _tally_deals(tables, deals, gains, steals)
    gains, steals = gains[:MOST_GAIN, :MOST_GAIN] / len(deals), steals / len(deals)
    chance = np.zeros((GOAL, GOAL))
    # After a deal, by the holes of its pone and dealer. Pone counts first.
    after = np.zeros((GOAL + MOST_GAIN, GOAL + MOST_GAIN))
    after[:GOAL, GOAL:] = 1
    # The dealer always pegs, so a deal leads only to holes that add up to more.
    for pone, dealer in sorted(np.ndindex(GOAL, GOAL), key=sum, reverse=True):
        ahead = after[pone : pone + MOST_GAIN, dealer : dealer + MOST_GAIN]
        chance[pone, dealer] = (gains * ahead).sum() + steals[GOAL - pone, GOAL - dealer]
        after[dealer, pone] = 1 - chance[pone, dealer]
    return {"winning": chance.astype(np.float32)}


@pegboard.kernel
def _tally_deals(tables: Record, deals: Records, gains: Floats, steals: Floats) -> None:
    """Count each pair of gains; and, by the points needed, wins that the dealer pegs out first."""
    pone_had = np.zeros(LONGEST_RACE, np.int64)
    for deal in deals:
        pone, dealer = race(tables, wide(deal.hand[PONE]), wide(deal.hand[DEALER]), pone_had)
        heels = HEELS * (deal.starter == JACK)
        pone_gain = pone + deal.show[PONE]
        dealer_gain = heels + dealer + deal.show[DEALER] + deal.crib
        gains[min(pone_gain, MOST_GAIN - 1), min(dealer_gain, MOST_GAIN - 1)] += 1
        for need in range(1, heels + min(dealer, LONGEST_RACE - 1) + 1):
            had = pone_had[need - heels] if need > heels else 0
            for pone_need in range(had + 1, pone_gain + 1):
                steals[pone_need, need] += 1
