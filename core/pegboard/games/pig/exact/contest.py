"""Setting a contest up for the solver, within the limits of what can be solved."""

import math

import numpy as np

import pegboard
from pegboard import InvalidCombination
from pegboard.gamekit import NotTabulated, located
from pegboard.games.pig.exact.solver import Contest, solve_by_rounds, solve_to_goal, steps_for
from pegboard.games.pig.rules import LARGEST_TABULATED_GOAL, Rules, horizon, stand_in
from pegboard.games.pig.tabulate.survey import (
    FOR_SOLVING,
    MOST_CELLS,
    Extent,
    Tabulation,
    tabulate,
)
from pegboard.games.pig.tabulate.table import HOLD, KernelRules, place, uniform_table

MOST_WORK = 3e10
"""In play by rounds: the positions to weigh, times the sides of the die."""
LARGEST_GOAL_WITH_TWO_DICE = 150
MOST_SWEEPS, SETTLED = 500, 1e-11
IGNORED = uniform_table(HOLD)


def check_solvable(rules: Rules) -> None:
    """Refuse more than two seats, or a goal that is too high."""
    if rules.seats > Rules.seats:
        raise InvalidCombination(
            f"exact chances and best responses are for two seats, not {rules.seats}. "
            f"Simulate with pegboard match, where {stand_in(rules)} is a strong player."
        )
    largest = LARGEST_GOAL_WITH_TWO_DICE if rules.dice > 1 else LARGEST_TABULATED_GOAL
    if (rules.goal or 0) > largest:
        raise InvalidCombination(
            f"Pig is solved up to a goal of {largest}, and this one is "
            f"{rules.goal}. Lower the goal, or simulate players that need no solving."
        )


def tabulated(player: pegboard.Player, rules: Rules, extent: Extent = FOR_SOLVING) -> Tabulation:
    """The player's table, full enough to solve with, or an error that says why there is none."""
    check_solvable(rules)
    try:
        with located(player.name):
            found = tabulate(player, rules, extent)
        if found.cut_short:
            raise NotTabulated(f"a table stops at {extent.positions:,} positions")
    except NotTabulated as reason:
        raise InvalidCombination(reason.for_solving(player.name)) from None
    return found


def layout(rules: Rules, *sides: Tabulation | None) -> tuple[tuple[int, int, int, int], bool]:
    """The shape of an array by side and `place` that suits these players, and its `by_lead`."""
    if rules.goal:
        return (2, 1, rules.goal, rules.goal), False
    size, turns = _highest(rules) + 1, KernelRules.of(rules).turns + 1
    by_lead = rules.dice == 1 and not any(side.reads_scores for side in sides if side)
    shape = (2, turns, 2 * size - 1, 1) if by_lead else (2, turns, size, size)
    lengths = (side.table.lengths[side.table.rows].mean() if side else size for side in sides)
    reach = rules.dice * rules.sides
    work = (turns - 2) * shape[2] * shape[3] * (sum(lengths) + reach) * reach
    if math.prod(shape) > MOST_CELLS or work > MOST_WORK:
        raise InvalidCombination(
            f"play by rounds is solved up to {MOST_CELLS:,} positions and "
            f"{MOST_WORK / 1e9:,.0f} billion steps, and this takes {math.prod(shape):,} and "
            f"{work / 1e9:,.1f} billion. Use fewer rounds or sides."
        )
    return shape, by_lead


def solved(rules: Rules, first: Tabulation | None, second: Tabulation | None) -> Contest:
    """The contest between two sides, with its values. A side that is None plays its best."""
    check_solvable(rules)
    shape, by_lead = layout(rules, first, second)
    tables = (first.table if first else IGNORED, second.table if second else IGNORED)
    free = (first is None, second is None)
    values = np.zeros(shape)
    ways, wipes = np.array(rules.ways, float), rules.dice - 1
    contest = Contest(
        KernelRules.of(rules), tables, free, values, by_lead, _highest(rules), ways, wipes
    )
    if rules.goal and wipes:
        _sweep_until_settled(contest)
    else:
        (solve_to_goal if rules.goal else solve_by_rounds)(contest, steps_for(contest))
    return contest


def _sweep_until_settled(contest: Contest) -> None:
    """A wipe leads back to lower scores, so each sweep improves on the values of the last."""
    steps, contest.values[:] = steps_for(contest), 0.5
    for _ in range(MOST_SWEEPS):
        before = contest.values.copy()
        solve_to_goal(contest, steps)
        if np.abs(contest.values - before).max() < SETTLED:
            return
    raise InvalidCombination(
        "scores are lost so often that these games are too long to solve. Lower the goal."
    )


def opening_chances(contest: Contest) -> tuple[float, float]:
    """Side 0's chance of winning when it moves first, and when it moves second."""
    mine, theirs = contest.values
    start = place(mine.shape, contest.by_lead, 0, 0, 0)
    return float(mine[start]), 1 - float(theirs[start])


def _highest(rules: Rules) -> int:
    return rules.goal or horizon(rules, rules.rounds or 0, FOR_SOLVING.rarity)
