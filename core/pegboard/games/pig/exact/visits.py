"""The kernels that follow a solved contest forwards: how often each position comes up."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.games.pig.exact.solver import Contest, steps_for, turn_length, weigh_turn
from pegboard.games.pig.tabulate.survey import NEGLIGIBLE
from pegboard.games.pig.tabulate.table import HOLD, NO_GOAL, place, scores_at


class Visits(NamedTuple):
    """The mean number of turns in a game that start from each position, each side first in half."""

    counts: NDArray[np.float64]
    """By side, then by `place`."""
    by_lead: bool
    steps: NDArray[Any]
    reached: NDArray[np.float64]
    """For the turn last followed, the chance of getting to each turn total."""
    wiped: NDArray[np.float64]
    """Like `counts`, the turns that follow the loss of a banked score in a race."""


def count_visits(
    contest: Contest, shape: tuple[int, ...], by_lead: bool, left_out: float = NEGLIGIBLE
) -> Visits:
    """Follow the contest's games, into an array that is laid out as `shape` and `by_lead` say.

    Wipes send games back to lower scores. They are followed until under `left_out` are left.
    """
    steps, total, starts = steps_for(contest), np.zeros(shape), np.zeros(shape)
    for side in starts:
        side[place(side.shape, by_lead, 0, 0, 0)] = 0.5
    while starts.sum() > left_out:
        visits = Visits(starts, by_lead, steps, np.zeros(len(steps)), np.zeros(shape))
        (_count_by_rounds if contest.rules.goal == NO_GOAL else _count_to_goal)(contest, visits)
        total, starts = total + visits.counts, visits.wiped
    return visits._replace(counts=total)


@kernel(_nrt=False)
def follow_turn(
    contest: Contest, visits: Visits, side: int, turn: int, score: int, opponent: int
) -> int:
    """Fill `visits.steps` and `visits.reached`, and return how much of them is in use."""
    rules, ways, reached = contest.rules, contest.ways, visits.reached
    weigh_turn(contest, side, turn, score, opponent, visits.steps)
    length = turn_length(contest, side, turn, score, opponent)
    for total in range(length + len(ways) - 1):
        reached[total] = total == 0
    for total in range(length):
        each_throw = reached[total] * max(visits.steps[total].move, HOLD) / rules.throws
        for gain in range(1, len(ways)):
            reached[total + gain] += each_throw * ways[gain]
    return min(length + len(ways) - 1, rules.goal - score)


@kernel(_nrt=False)
def _pass_on(
    contest: Contest, visits: Visits, side: int, turn: int, score: int, opponent: int
) -> None:
    """Count the turns that follow one, wherever it changes the score."""
    mine, theirs = visits.counts[side], visits.counts[1 - side]
    count = mine[place(mine.shape, visits.by_lead, turn, score, opponent)]
    rolls = 1.0
    for total in range(1, follow_turn(contest, visits, side, turn, score, opponent)):
        move = visits.steps[total].move
        if move >= HOLD:
            after = place(theirs.shape, visits.by_lead, turn + 1, opponent, score + total)
            theirs[after] += count * visits.reached[total] * (1.0 - move)
            rolls += visits.reached[total] * move
    if contest.wipes and score:
        later = theirs if contest.rules.goal == NO_GOAL else visits.wiped[1 - side]
        after = place(later.shape, visits.by_lead, turn + 1, opponent, 0)
        later[after] += count * rolls * contest.wipes / contest.rules.throws


@kernel(_nrt=False)
def _count_to_goal(contest: Contest, visits: Visits) -> None:
    mine, theirs = visits.counts[0, 0], visits.counts[1, 0]
    for score, other in np.ndindex(mine.shape):
        first, second = mine[score, other], theirs[other, score]
        if first or second:
            _, safe = weigh_turn(contest, 0, 0, score, other, visits.steps)
            _, their_safe = weigh_turn(contest, 1, 0, other, score, visits.steps)
            # Busts hand the same scores back and forth until either side gets away.
            either_safe = safe + their_safe - safe * their_safe
            mine[score, other] = (first + (1.0 - their_safe) * second) / either_safe
            theirs[other, score] = (second + (1.0 - safe) * first) / either_safe
            _pass_on(contest, visits, 0, 0, score, other)
            _pass_on(contest, visits, 1, 0, other, score)


@kernel(_nrt=False)
def _count_by_rounds(contest: Contest, visits: Visits) -> None:
    shape = visits.counts[0].shape
    for turn, side, own, other in np.ndindex((contest.rules.turns, 2, shape[1], shape[2])):
        count = visits.counts[side, turn, own, other]
        if count:
            score, opponent = scores_at(shape, visits.by_lead, own, other)
            _pass_on(contest, visits, side, turn, score, opponent)
            after = place(shape, visits.by_lead, turn + 1, opponent, score)
            visits.counts[1 - side][after] += count * (1.0 - visits.steps[0].safe)
