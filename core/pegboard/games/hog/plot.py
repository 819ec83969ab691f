"""A picture of how many dice a player throws."""

from itertools import pairwise

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure

from pegboard.commandkit import printable
from pegboard.games.hog.solver import Dice

FORFEITS = "#b2182b"
BANDS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 31)
"""The fewest dice that have each colour. Small numbers are the common ones."""


def plot(name: str, dice: Dice, goal: int, inches: float = 7) -> Figure:
    """The number of dice at each score and opponent's score."""
    figure = Figure(figsize=(inches, inches * 0.85), layout="constrained")
    axes, most = figure.subplots(), max(int(dice.max()), 1)
    edges = [*(one for one in BANDS if one <= most), most + 1]
    colours = colormaps["viridis"].with_extremes(under=FORFEITS)
    shown = np.broadcast_to(dice, (goal, goal)).T
    mesh = axes.imshow(shown, colours, BoundaryNorm(edges, colours.N), origin="lower")
    forfeits = bool((dice < 1).any())
    label = "dice thrown" + " (red: forfeits)" * forfeits
    bar = figure.colorbar(mesh, label=label, extend="min" if forfeits else "neither")
    spans = list(pairwise(edges))
    labels = [f"{low}" if high == low + 1 else f"{low} to {high - 1}" for low, high in spans]
    bar.set_ticks([(low + high) / 2 for low, high in spans], labels=labels)
    bar.minorticks_off()
    axes.set(xlabel="score", ylabel="opponent's score")
    axes.set_title(printable(name), parse_math=False)
    return figure
