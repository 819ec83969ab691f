"""Named estimates with their intervals, one to a row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from pegboard.analysis.plots import canvas
from pegboard.analysis.statistics.intervals import Floats
from pegboard.analysis.wording import width_of
from pegboard.pages.fonts import plain_text

ROW, TALL_ROW, TRIMMINGS = 0.25, 0.38, 0.9
"""In inches."""
SHARE_FOR_NAMES = 0.42


@dataclass(frozen=True)
class Forest:
    """Names go beside their rows, or above them where they are too long for that."""

    names: Sequence[str]
    figures: Floats
    """For each row: the estimate, and the two ends of its interval."""
    texts: Sequence[str]
    """For each row, the estimate in words."""
    colours: Sequence[str]
    width: float

    @property
    def height(self) -> float:
        """What it needs, in inches."""
        return TRIMMINGS + len(self.names) * (ROW if self._names_fit else TALL_ROW)

    @property
    def _names_fit(self) -> bool:
        room = int(SHARE_FOR_NAMES * canvas.CHARACTERS_AN_INCH * self.width)
        return max(map(width_of, self.names)) <= room

    def draw(self, axes: Axes, even: float) -> None:
        """Draw the rows, and a line at the value `even` if that is in view."""
        rows, (middle, low, high) = np.arange(len(self.names)), self.figures.T
        axes.hlines(rows, low, high, colors=self.colours, linewidth=2)
        axes.scatter(middle, rows, s=24, c=self.colours, zorder=3)
        limits = axes.get_xlim()
        axes.axvline(even, color=canvas.FAINT, linewidth=0.8, zorder=1)
        axes.set_xlim(limits)
        if self._names_fit:
            canvas.name_rows(axes, self.names, SHARE_FOR_NAMES)
            axes.yaxis.grid(visible=True, color=canvas.RULE, linestyle=":")
        else:
            self._name_above(axes)
        beside = axes.secondary_yaxis("right")
        beside.set_yticks(rows, self.texts, size=canvas.TEXT_SIZE, color=canvas.INK)
        beside.tick_params(length=0)
        beside.spines["right"].set_visible(False)

    def _name_above(self, axes: Axes) -> None:
        axes.set(yticks=[], ylim=(len(self.names) - 0.6, -0.8))
        for row, name in enumerate(canvas.told_apart(self.names, canvas.characters(axes, 0.92))):
            axes.axhline(row, color=canvas.RULE, linestyle=":", linewidth=0.8, zorder=1)
            axes.text(
                0,
                row - 0.24,
                name,
                transform=axes.get_yaxis_transform(),
                size=canvas.TEXT_SIZE - 0.5,
                color=canvas.INK,
                in_layout=False,
                **plain_text(name),
            )
