"""The win rate along a swept parameter."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pegboard.analysis.findings import Findings
from pegboard.analysis.plots import canvas
from pegboard.analysis.statistics.sweeps import Point, Sweep
from pegboard.errors import PegboardError, quoted, suggest
from pegboard.pages.fonts import plain_text

HEIGHT = 3.6
MOST_MARKERS = 60
GOLDEN = 0.6180339887
"""Multiples of this spread dots evenly, with no need for random numbers."""


def find_sweep(
    findings: Findings, parameter: str | None, strategy: str | None
) -> tuple[Sweep, str]:
    """The sweep and the parameter that a user means. Either may go unsaid if it is the only one."""
    found = [(sweep, name) for sweep in findings.sweeps for name in sweep.swept]
    if not found:
        raise PegboardError("no parameter was swept in this run, or its players have no games.")
    for what, given in (("strategy", strategy), ("parameter", parameter)):
        names = [sweep.strategy if what == "strategy" else name for sweep, name in found]
        if given is not None and given not in names:
            raise PegboardError(f"no swept {what} {quoted(given)}. {suggest(str(given), names)}")
        found = [one for one, name in zip(found, names, strict=True) if given in (None, name)]
    if len(found) > 1:
        calls = (f"parameter={name!r}, strategy={sweep.strategy!r}" for sweep, name in found[:2])
        raise PegboardError(f"say which sweep to plot, as in {' or '.join(calls)}.")
    return found[0]


def plot_sweep(
    findings: Findings, sweep: Sweep, parameter: str, width: float = canvas.WIDE
) -> Figure:
    """A line for each setting of the other parameters; or, if they are many, a dot a player."""
    figure, (axes,) = canvas.panels(width, HEIGHT)
    axis = sweep.axis(parameter)
    places = _places(axes, sweep.values[parameter])
    table = findings.swept_rates(sweep).assign(
        place=[places[point[axis]] for point in sweep.players],
        rest=[_setting(sweep, point, parameter) for point in sweep.players],
    )
    lines = table.sort_values("place", kind="stable").groupby("rest", sort=False)
    if lines.ngroups <= len(canvas.PALETTE):
        _draw_lines(figure, axes, dict(iter(lines)))
    else:
        _draw_dots(figure, axes, table, float(np.diff(places).min()))
    canvas.percentages(axes.yaxis)
    canvas.caption(axes, axes.yaxis, "Win rate")
    canvas.caption(axes, axes.xaxis, parameter)
    canvas.heading(axes, sweep.strategy)
    return figure


def _places(axes: Axes, values: list[Any]) -> list[float]:
    """Where the values go: numbers at themselves, and anything else in evenly spaced slots."""
    kinds = {type(value) for value in values}
    if kinds <= {int, float}:
        axes.xaxis.set_major_locator(
            MaxNLocator("auto", integer=kinds == {int}, steps=[1, 2, 5, 10])
        )
        return values
    step = -(-len(values) // canvas.characters(axes, 0.12))
    marked = range(0, len(values), step)
    room = canvas.characters(axes, 0.75 / len(marked))
    names = canvas.told_apart([str(values[at]) for at in marked], room)
    axes.set_xticks(marked, names, **plain_text(*names))
    axes.set_xlim(-0.5, len(values) - 0.5)
    return list(range(len(values)))


def _setting(sweep: Sweep, point: Point, parameter: str) -> str:
    """The other parameters that vary, as they are at `point`."""
    return ", ".join(
        f"{name}={values[at]!r}"
        for (name, values), at in zip(sweep.values.items(), point, strict=True)
        if name != parameter and len(values) > 1
    )


def _draw_lines(figure: Figure, axes: Axes, lines: dict[str, pd.DataFrame]) -> None:
    for line, colour in zip(lines.values(), canvas.PALETTE, strict=False):
        axes.fill_between(line["place"], line["low"], line["high"], color=colour, alpha=0.18, lw=0)
        marker = "o" if len(line) <= MOST_MARKERS else ""
        axes.plot(line["place"], line["win_rate"], color=colour, marker=marker, markersize=4)
    if len(lines) > 1:
        canvas.legend(figure, axes.lines[:], list(lines))


def _draw_dots(figure: Figure, axes: Axes, table: pd.DataFrame, gap: float) -> None:
    aside = (np.arange(len(table)) * GOLDEN % 1 - 0.5) * gap / 2
    dots = axes.scatter(
        table["place"] + aside, table["win_rate"], s=9, color=canvas.BLUE, alpha=0.4, linewidths=0
    )
    best = table.groupby("place")["win_rate"].max()
    (line,) = axes.plot(best.index, best, color=canvas.ORANGE, marker="o", markersize=4)
    canvas.legend(figure, [dots, line], ["each player", "the best at each value"])
