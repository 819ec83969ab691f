"""For an entrant's private page: its play beside optimal play, and its costliest mistakes."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from pegboard import Player
from pegboard.commandkit import COLOURS
from pegboard.games.pig.exact.contest import tabulated
from pegboard.games.pig.exact.plot import SHOWN_RARITY
from pegboard.games.pig.exact.review import EXPLANATION, in_words, review
from pegboard.games.pig.exact.solver import Contest, steps_for, turn_length, weigh_turn
from pegboard.games.pig.rules import Rules, horizon
from pegboard.games.pig.tabulate.table import HOLD

MOST_MISTAKES = 6
OPPONENT_AT = (0.0, 0.4, 0.8)
"""As shares of the goal."""
ROWS_A_CUT = 5
PANEL, TRIMMINGS, SIDE_BY_SIDE = 2.0, 0.6, 6.0
"""In inches: a panel's height, the key's, and the least width that takes panels in a row."""
INK, FAINT, RULE, ORANGE, BLUE = (
    COLOURS[name].light for name in ("ink", "faint", "rule", "orange", "blue")
)


class Cut(NamedTuple):
    """The turn totals at which the two stop, along a line of positions. NaN is a forfeit."""

    title: str
    across: range
    yours: NDArray[np.float64]
    optimal: NDArray[np.float64]


def feedback(player: Player, rules: Rules) -> Iterator[object]:
    """The parts that `Game.feedback` gives."""
    found = review(rules, tabulated(player, rules))
    yield (
        "Optimal play is the best strategy there is, worked out exactly. Against it yours wins "
        f"{max(found.against_optimal, 0):.2%} of games, where the most that any can win is 50%."
    )
    if not found.mistakes.empty:
        worst = found.mistakes.iloc[0]
        yield (
            f"Its costliest mistake is that it {worst['kind']} when {worst['region']}. That "
            f"accounts for {worst['cost'] / found.mistakes['cost'].sum():.0%} of what it gives up."
        )
        yield in_words(found.mistakes.head(MOST_MISTAKES), rules)
        yield EXPLANATION
    cuts, along = _cuts(found.contest, rules), "your score" if rules.goal else "your lead"
    yield (
        "This is the turn total at which each first stops rolling, by holding or by reaching the "
        "goal. Where yours is lower, it is more cautious than optimal play."
    )
    yield "Where your strategy and optimal play stop", functools.partial(_plot, cuts, along)
    yield _table(cuts, along)


def _cuts(contest: Contest, rules: Rules) -> list[Cut]:
    def cut(title: str, across: range, starts: list[tuple[int, int, int]]) -> Cut:
        stops = np.array([[_stop(contest, rules, side, at) for at in starts] for side in (0, 1)])
        return Cut(title, across, *stops)

    if rules.goal:
        scores = range(rules.goal)
        return [
            cut(f"the opponent has {at}", scores, [(0, score, at) for score in scores])
            for at in sorted({int(share * rules.goal) for share in OPPONENT_AT})
        ]
    turns = 2 * (rules.rounds or 0)
    reach = horizon(rules, turns // 2, SHOWN_RARITY) // 2
    found = []
    for turn in sorted({turns // 2, max(turns - 2, 1), turns - 1}):
        leads = range(-reach, 1 + reach * (turn > 1))  # nobody leads before their first turn
        title = f"turn {turn // 2 + 1}, moving {('first', 'second')[turn % 2]}"
        found.append(cut(title, leads, [(turn, max(one, 0), max(-one, 0)) for one in leads]))
    return found


def _stop(contest: Contest, rules: Rules, side: int, start: tuple[int, int, int]) -> float:
    """The lowest turn total that can come up at which the side is as likely to hold as not."""
    steps = steps_for(contest)
    weigh_turn(contest, side, *start, steps)
    moves, reached = steps["move"].tolist(), {0}
    length = turn_length(contest, side, *start)
    for total in range(length):
        if total in reached:
            if moves[total] <= 0.5:
                return total if moves[total] >= HOLD else np.nan
            reached.update(total + gain for gain, ways in enumerate(rules.ways) if ways)
    return length


def _table(cuts: list[Cut], along: str) -> pd.DataFrame:
    rows = [
        (one.title, one.across[at], *(_total(stops[at]) for stops in (one.yours, one.optimal)))
        for one in cuts
        for at in range(0, len(one.across), -(-len(one.across) // ROWS_A_CUT))
    ]
    return pd.DataFrame(rows, columns=["when", along, "yours stops at", "optimal stops at"])


def _total(stop: float) -> str:
    return "fault" if np.isnan(stop) else f"{stop:.0f}"


def _plot(cuts: list[Cut], along: str, width: float) -> Figure:
    rows, columns = (1, len(cuts)) if width >= SIDE_BY_SIDE else (len(cuts), 1)
    height = TRIMMINGS + PANEL * max(rows, 1.25)
    figure = Figure(figsize=(width, height), layout="constrained")
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, one in zip(panels, cuts, strict=True):
        axes.plot(one.across, one.optimal, color=BLUE, linewidth=3, label="optimal")
        axes.plot(one.across, one.yours, color=ORANGE, linestyle=(0, (3, 1)), label="yours")
        axes.set_title(one.title.capitalize(), loc="left", size=10, weight="bold", color=INK)
        axes.set_xlabel(along.capitalize(), size=9, color=FAINT)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.grid(visible=True, color=RULE)
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.spines["bottom"].set_color(FAINT)
        axes.tick_params(length=0, labelsize=9, labelcolor=INK)
    panels[0].set_ylim(bottom=0)
    panels[0].set_ylabel("Stops at", size=9, color=FAINT)
    figure.legend(
        handles=panels[0].lines[::-1],
        loc="outside lower center",
        ncols=2,
        frameon=False,
        fontsize=9,
        labelcolor=INK,
    )
    return figure
