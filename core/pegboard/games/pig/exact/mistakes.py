"""A player's mistakes against optimal play, added up by region of the game."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.games.pig.exact.solver import TIE, Contest, turn_length, weigh_turn
from pegboard.games.pig.exact.visits import Visits, follow_turn
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.tabulate.table import HOLD, scores_at

KINDS = ("holds too soon", "rolls too long", "forfeits")
HOLDS_TOO_SOON, ROLLS_TOO_LONG, FORFEITS = range(len(KINDS))
SUMS = np.dtype(
    [(name, np.float64) for name in ("cost", "arises", "worst")]
    + [(name, np.int64) for name in ("turn", "score", "opponent_score", "turn_total")]
)
"""For one kind of mistake in one region: its cost and how often it arises in a game; then the
cost of its costliest position, and that position."""

NEAR_GOAL, CLEAR_LEAD = 0.7, 0.15
"""As shares of the goal."""
CLEAR_LEAD_BY_ROUNDS = 10


def regions(rules: Rules, visits: Visits) -> tuple[list[str], NDArray[np.int64]]:
    """The regions' names, and the region of each turn's start, laid out as a side's visits are."""
    shape = visits.counts[0].shape
    turn, own, other = np.indices(shape, sparse=True)
    lead = own - (shape[1] // 2 if visits.by_lead else other)
    clear = max(round(CLEAR_LEAD * rules.goal), 1) if rules.goal else CLEAR_LEAD_BY_ROUNDS
    standing = (lead > -clear).astype(np.int64) + (lead >= clear)
    standings = [f"it trails by {clear}+", "the scores are close", f"it leads by {clear}+"]
    if rules.goal:
        near = round(NEAR_GOAL * rules.goal)
        ending = (own >= near) + 2 * (other >= near)
        names = [*standings, f"it has {near}+", f"the opponent has {near}+", f"both have {near}+"]
        found = np.where(ending > 0, len(standings) - 1 + ending, standing)
    else:
        names = [*standings, *(f"{one} in its last turn" for one in standings)]
        found = standing + len(standings) * (turn // 2 == (rules.rounds or 0) - 1)
    return names, np.ascontiguousarray(np.broadcast_to(found, shape), np.int64)


@kernel
def add_up_mistakes(
    contest: Contest, visits: Visits, optimal: Contest, region: NDArray[np.int64], sums: Any
) -> None:
    """Fill `sums`, by region and kind, with what side 0 gives up by not playing as `optimal`."""
    counts, best = visits.counts[0], np.empty_like(visits.steps)
    for turn, own, other in np.ndindex(counts[: contest.rules.turns].shape):
        if not counts[turn, own, other]:
            continue
        score, opponent = scores_at(counts.shape, visits.by_lead, own, other)
        follow_turn(contest, visits, 0, turn, score, opponent)
        weigh_turn(optimal, 0, turn, score, opponent, best)
        for total in range(1, turn_length(contest, 0, turn, score, opponent)):
            move, rolled, held = visits.steps[total].move, best[total].rolled, best[total].held
            chosen = move * rolled + (1.0 - move) * held if move >= HOLD else 0.0
            loss = max(rolled, held) - chosen
            reached = counts[turn, own, other] * visits.reached[total]
            if reached > 0.0 and loss > TIE:
                kind, wrong = _kind(move, rolled > held)
                found = sums[region[turn, own, other], kind]
                found.cost += reached * loss
                found.arises += reached * wrong
                if reached * loss > found.worst:
                    found.worst, found.turn, found.turn_total = reached * loss, turn, total
                    found.score, found.opponent_score = score, opponent


@kernel(_nrt=False)
def _kind(move: float, should_roll: bool) -> tuple[int, float]:
    """The kind of mistake, and the chance that the move makes it."""
    if move < HOLD:
        return FORFEITS, 1.0
    return (HOLDS_TOO_SOON, 1.0 - move) if should_roll else (ROLLS_TOO_LONG, move)
