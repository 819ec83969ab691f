"""The games themselves: how long they ran, and where the points came from."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pegboard.analysis.plots import canvas
from pegboard.analysis.plots.forest import ROW, SHARE_FOR_NAMES, TRIMMINGS
from pegboard.analysis.statistics.course import Course

LENGTHS_HEIGHT = 2.4
MOST_BARS = 60
SHOWN_SHARE = 0.999


def plot_lengths(course: Course, width: float = canvas.WIDE) -> Figure:
    """A histogram of `turns`, without its longest thousandth."""
    figure, (axes,) = canvas.panels(width, LENGTHS_HEIGHT)
    shortest, longest = course.length_at(0), course.length_at(SHOWN_SHARE)
    step = (longest - shortest) // MOST_BARS + 1
    edges = np.arange(shortest, longest + step + 1, step) - 0.5
    shares, _ = np.histogram(course.lengths.index, edges, weights=course.lengths / course.games)
    axes.bar(edges[:-1] + step / 2, shares, 0.85 * step, color=canvas.BLUE)
    axes.set_xlim(edges[0] - step, edges[-1] + step)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    canvas.percentages(axes.yaxis)
    canvas.caption(axes, axes.xaxis, "Turns")
    canvas.caption(axes, axes.yaxis, "Share of games")
    return figure


def plot_breakdown(breakdown: pd.DataFrame, width: float = canvas.WIDE) -> Figure:
    """A bar a player, divided by the source of its points. Losses of points run to the left."""
    figure, (axes,) = canvas.panels(width, TRIMMINGS + ROW * (len(breakdown) + 1))
    sources, rows = breakdown.columns[1:], range(len(breakdown))
    gained, lost = np.zeros((2, len(breakdown)))
    bars = []
    for source, colour in zip(sources, cycle(canvas.PALETTE)):
        points = breakdown[source].to_numpy()
        bars.append(axes.barh(rows, points, 0.7, np.where(points < 0, lost, gained), color=colour))
        gained, lost = gained + points.clip(min=0), lost + points.clip(max=0)
    canvas.name_rows(axes, list(breakdown["player"]), SHARE_FOR_NAMES)
    canvas.scale(axes.xaxis, "{:zg}")
    canvas.caption(axes, axes.xaxis, "Points a game")
    canvas.legend(figure, [one[0] for one in bars], list(sources))
    return figure
