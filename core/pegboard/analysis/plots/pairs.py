"""The head-to-head heat map."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pegboard.analysis.findings import Findings
from pegboard.analysis.plots import canvas
from pegboard.analysis.statistics.intervals import Floats
from pegboard.analysis.wording import shortened
from pegboard.errors import PegboardError

MOST_NAMED = 40
ROW, TRIMMINGS, UPRIGHT_NAMES = 0.3, 1.3, 1.0
CELLS_AN_INCH = 2.2
"""How many columns of figures fit, beside the names."""
MEDIANS_SPANNED = 3
"""The colours stop at this many median gaps, so that a hopeless player does not bleach the rest."""
SMALLEST_SPAN = 0.01
DARK = 0.6


def plot_pairs(findings: Findings, width: float = canvas.WIDE) -> Figure:
    """Each player's win rate against each opponent, both in the order of the standings."""
    if findings.pairs.empty:
        raise PegboardError("there are no games to plot.")
    rates = _rates(findings)
    named = len(rates) <= MOST_NAMED
    height = TRIMMINGS + ROW * max(len(rates), 3) if named else width
    figure, (axes,) = canvas.panels(width, height + UPRIGHT_NAMES * (len(findings.against) > 1))
    gaps = np.abs(rates.to_numpy() - 0.5)
    span = float(max(min(MEDIANS_SPANNED * np.nanmedian(gaps), np.nanmax(gaps)), SMALLEST_SPAN))
    image = axes.imshow(rates, cmap="RdBu", vmin=0.5 - span, vmax=0.5 + span, aspect="auto")
    image.set_interpolation("nearest")
    axes.spines["bottom"].set_visible(False)
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.tick_params(length=0)
    _label(axes, rates, gauntlet=bool(findings.against))
    if named and rates.shape[1] <= CELLS_AN_INCH * width:
        _write_cells(axes, rates.to_numpy(), span)
    clipped: dict[str, Any] = {"extend": "both"} if np.nanmax(gaps) > span else {}
    bar = figure.colorbar(image, location="bottom", aspect=40, pad=0.03, **clipped)
    bar.ax.tick_params(labelsize=canvas.TEXT_SIZE, labelcolor=canvas.INK)
    canvas.percentages(bar.ax.xaxis)
    bar.ax.xaxis.grid(visible=False)
    canvas.caption(axes, bar.ax.xaxis, "The row's win rate")
    return figure


def _rates(findings: Findings) -> pd.DataFrame:
    """Players by opponents. In a gauntlet the opponents are the references."""
    pairs = findings.pairs
    if findings.against:
        pairs = pairs[pairs["opponent"].isin(findings.against)]
    rates = pairs.pivot(index="player", columns="opponent", values="win_rate")
    order = findings.rated["player"]
    return rates.loc[order[order.isin(rates.index)], order[order.isin(rates.columns)]]


def _label(axes: Axes, rates: pd.DataFrame, *, gauntlet: bool) -> None:
    rows, columns = rates.shape
    if rows > MOST_NAMED:
        axes.set_yticks(*_ranks(rows, 8))
        canvas.caption(axes, axes.yaxis, "Player, by rank")
    else:
        ranked = [f"{rank}. {name}" for rank, name in enumerate(rates.index, 1)]
        canvas.name_rows(axes, list(rates.index) if gauntlet else ranked, 0.4)
    if gauntlet and columns <= canvas.characters(axes, 0.2):
        names = [shortened(name, 18) for name in rates.columns]
        crowded = columns * (max(map(len, names)) + 2) > canvas.characters(axes, 0.55)
        axes.set_xticks(range(columns), names, rotation=90 * crowded, **canvas.PLAIN)
    else:
        axes.set_xticks(*_ranks(columns, canvas.characters(axes, 0.2 if columns < 100 else 0.1)))
        canvas.caption(axes, axes.xaxis, "Opponent, by rank")


def _ranks(count: int, most: int) -> tuple[list[int], list[str]]:
    """Where to mark round ranks, and their labels."""
    marks = MaxNLocator(most, integer=True, steps=[1, 2, 5, 10]).tick_values(1, count)
    ranks = sorted({1, *(int(mark) for mark in marks if 1 <= mark <= count)})
    return [rank - 1 for rank in ranks], [str(rank) for rank in ranks]


def _write_cells(axes: Axes, rates: Floats, span: float) -> None:
    roomy = rates.shape[1] <= canvas.characters(axes, 0.11)
    for row, column in np.argwhere(~np.isnan(rates)):
        rate = rates[row, column]
        axes.text(
            column,
            row,
            f"{100 * rate:.{int(roomy)}f}",
            ha="center",
            va="center",
            size=canvas.TEXT_SIZE - 1,
            color="white" if abs(rate - 0.5) > DARK * span else canvas.INK,
        )
