"""Setting a contest up for the solver, within the limits of what can be solved."""

import math

import numpy as np

import pegboard
from pegboard import InvalidCombination
from pegboard.gamekit import NotTabulated, located
from pegboard.games.pig.exact.solver import Contest, solve_by_rounds, solve_to_goal, steps_for
from pegboard.games.pig.rules import LARGEST_TABULATED_GOAL, Rules, horizon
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
IGNORED = uniform_table(HOLD)


def check_solvable(rules: Rules) -> None:
    """Refuse a goal that is too high."""
    if (rules.goal or 0) > LARGEST_TABULATED_GOAL:
        raise InvalidCombination(
            f"Pig is solved up to a goal of {LARGEST_TABULATED_GOAL}, and this one is "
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
        raise InvalidCombination(
            f"{player.name} cannot be tabulated, because {reason}. "
            "Exact answers need a table; pegboard match simulates any player."
        ) from None
    return found


def layout(rules: Rules, *sides: Tabulation | None) -> tuple[tuple[int, int, int, int], bool]:
    """The shape of an array by side and `place` that suits these players, and its `by_lead`."""
    if rules.goal:
        return (2, 1, rules.goal, rules.goal), False
    size, turns = _highest(rules) + 1, KernelRules.of(rules).turns + 1
    by_lead = not any(side.reads_scores for side in sides if side)
    shape = (2, turns, 2 * size - 1, 1) if by_lead else (2, turns, size, size)
    lengths = (side.table.lengths[side.table.rows].mean() if side else size for side in sides)
    work = (turns - 2) * shape[2] * shape[3] * (sum(lengths) + rules.sides) * rules.sides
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
    contest = Contest(KernelRules.of(rules), tables, free, values, by_lead, _highest(rules))
    (solve_to_goal if rules.goal else solve_by_rounds)(contest, steps_for(contest))
    return contest


def opening_chances(contest: Contest) -> tuple[float, float]:
    """Side 0's chance of winning when it moves first, and when it moves second."""
    mine, theirs = contest.values
    start = place(mine.shape, contest.by_lead, 0, 0, 0)
    return float(mine[start]), 1 - float(theirs[start])


def _highest(rules: Rules) -> int:
    return rules.goal or horizon(rules, rules.rounds or 0, FOR_SOLVING.rarity)
