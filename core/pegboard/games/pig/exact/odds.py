"""Exact chances of winning, for players that can be tabulated."""

from collections.abc import Iterable
from typing import Any

import pegboard
from pegboard.commandkit import note, using_plugins
from pegboard.gamekit import build_game
from pegboard.games.pig.exact.contest import layout, opening_chances, solved, tabulated
from pegboard.games.pig.exact.visits import count_visits
from pegboard.games.pig.game import Pig
from pegboard.games.pig.rules import MOST_TURNS, Rules
from pegboard.games.pig.tabulate.survey import Tabulation

LONG_GAME = MOST_TURNS / 20
"""A mean number of turns at which the limit on turns could begin to show."""
ROUGHLY = 0.01


def exact(first: object, second: object, *, plugins: Iterable[object] = (), **rules: Any) -> float:
    """The chance that `first` beats `second` when it moves first, with a draw counting half."""
    in_force = build_game(Pig, rules).rules
    with using_plugins(plugins):
        tables = table_of(first, in_force), table_of(second, in_force)
    return chances_by_seat(in_force, *tables)[0]


def exploitability(player: object, *, plugins: Iterable[object] = (), **rules: Any) -> float:
    """How far above one half the best response to `player` wins, averaged over both seats."""
    in_force = build_game(Pig, rules).rules
    with using_plugins(plugins):
        table = table_of(player, in_force)
    return max(sum(opening_chances(solved(in_force, None, table))) / 2 - 0.5, 0.0)


def table_of(spec: object, rules: Rules) -> Tabulation:
    """The table of a spec or an object, with a warning if it forfeits anywhere."""
    player = pegboard.player(spec, game="pig")
    found = tabulated(player, rules)
    if fault := next(iter(found.failures.values()), None):
        note(
            f"Warning: {player.name} forfeits at some positions, which count as losses. "
            f"The first is {fault.view}: {fault.message}"
        )
    return found


def chances_by_seat(rules: Rules, one: Tabulation, other: Tabulation) -> tuple[float, float]:
    """The chance that `one` wins moving first, and moving second."""
    contest = solved(rules, one, other)
    turns = count_visits(contest, *layout(rules), ROUGHLY).counts.sum() if rules.goal else 0
    if turns > LONG_GAME:
        note(
            f"Warning: these players take {turns:,.0f} turns a game on average. Exact chances are "
            f"for a game played out, but a simulated one is drawn after {MOST_TURNS:,} turns."
        )
    return opening_chances(contest)
