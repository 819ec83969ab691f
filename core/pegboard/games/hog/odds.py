"""Exact chances and reviews, for players that can be tabulated."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

import pegboard
from pegboard import InvalidCombination
from pegboard.commandkit import note, using_plugins
from pegboard.gamekit import NotTabulated, build_game, located
from pegboard.games.hog.game import Hog
from pegboard.games.hog.rules import Rules
from pegboard.games.hog.solver import (
    FORFEIT,
    TIE,
    Contest,
    Dice,
    Floats,
    check_solvable,
    optimal_contest,
)
from pegboard.games.hog.table import tabulate

if TYPE_CHECKING:
    import pandas as pd


def exact(first: object, second: object, *, plugins: Iterable[object] = (), **rules: Any) -> float:
    """The chance that `first` beats `second` when it moves first."""
    in_force = build_game(Hog, rules).rules
    with using_plugins(plugins):
        tables = table_of(first, in_force), table_of(second, in_force)
    return Contest(in_force, *tables).opening()[0]


def table_of(spec: object, rules: Rules) -> Dice:
    """The table of a spec or an object, with a warning if it forfeits anywhere."""
    check_solvable(rules)
    player = spec if isinstance(spec, pegboard.Player) else pegboard.player(spec, game="hog")
    try:
        with located(player.name):
            dice, failures = tabulate(player, rules)
    except NotTabulated as reason:
        raise InvalidCombination(reason.for_solving(player.name)) from None
    if fault := next(iter(failures.values()), None):
        note(
            f"Warning: {player.name} forfeits at some positions, which count as losses. "
            f"The first is {fault.view}: {fault.message}"
        )
    return dice


@dataclass(frozen=True)
class Review:
    """A player's chances of winning, averaged over both seats, and its mistakes."""

    against_optimal: float
    against_best_response: float
    mistakes: "pd.DataFrame"
    """For each wrong number of dice and the better one: the times a game that it `arises`, its
    `cost` in winning chance, and the scores where it costs most. The costs add up to one half
    less `against_optimal`."""


def review(rules: Rules, dice: Dice) -> Review:
    """Set a table beside optimal play."""
    import pandas as pd

    optimal = optimal_contest(rules)
    contest = Contest(rules, dice, optimal.dice[1])
    score, other = np.indices(contest.dice[0].shape).reshape(2, -1)
    plays, arises = contest.dice[0].ravel(), _visits(contest)[0, score, other]
    chosen = optimal.chances(0, score, other)[np.arange(len(plays)), plays]
    loss = optimal.values[0, score, other] - chosen
    columns = {"plays": plays, "better": optimal.dice[0].ravel(), "arises": arises}
    each = pd.DataFrame(columns | {"cost": arises * loss, "score": score, "opponent_score": other})
    wrong = each[(loss > TIE) & (arises > 0)].sort_values("cost", ascending=False)
    sums = {"arises": "sum", "cost": "sum", "score": "first", "opponent_score": "first"}
    mistakes = wrong.groupby(["plays", "better"], as_index=False).agg(sums)
    mistakes["plays"] = mistakes["plays"].astype(object).replace(FORFEIT, "forfeit")
    return Review(
        sum(contest.opening()) / 2,
        sum(Contest(rules, dice, None).opening()) / 2,
        mistakes.sort_values("cost", ascending=False, ignore_index=True),
    )


def _visits(contest: Contest) -> Floats:
    """Like its `values`, the mean number of turns from each position, each side first in half."""
    counts = np.zeros_like(contest.values)
    counts[:, 0, 0] = 0.5
    for score, other in contest.diagonals():
        dice = contest.dice[0, score, other], contest.dice[1, other, score]
        arrived, busts = (counts[0, score, other], counts[1, other, score]), contest.busting[dice,]
        for side, (own, theirs) in enumerate([(score, other), (other, score)]):
            turns = (arrived[side] + busts[1 - side] * arrived[1 - side]) / (1 - busts.prod(axis=0))
            counts[side, own, theirs] = turns
            after = 1 - side, theirs[:, None], np.add.outer(own, contest.gains)
            counts[after] += turns[:, None] * contest.scoring[dice[side]]
    return counts
