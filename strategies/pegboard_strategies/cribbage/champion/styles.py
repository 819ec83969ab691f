"""Models of how an opponent pegs."""

from typing import NamedTuple

import numpy as np

from pegboard_strategies.cribbage.champion.terms import OUTLOOK_UNIT, RISK_UNIT
from pegboard_strategies.cribbage.common.terms import Records

BYTE = 256
ILLEGAL = BYTE - 1
"""The risk that marks a card that does not fit."""
MOST_POINTS = 15


class Style(NamedTuple):
    """A kind of player: what one point of each sort adds to the log-odds of playing a card."""

    points: float
    """What the card scores at once."""
    caution: float
    """What a card at random would not score in reply."""
    foresight: float
    """What good play then gains on the other side in the rest of the deal."""
    prior: float
    """How likely an opponent of whom nothing is known is to be of this kind."""


STYLES = {
    "sound": Style(points=5, caution=0, foresight=4, prior=0.45),
    "careful": Style(points=10, caution=10, foresight=0.5, prior=0.35),
    "greedy": Style(points=4, caution=0, foresight=0, prior=0.15),
    "erratic": Style(points=0, caution=0, foresight=0, prior=0.05),
}
SOUND, ERRATIC = (list(STYLES).index(name) for name in ("sound", "erratic"))
STYLE_COUNT = len(STYLES)

ODDS = np.dtype(
    [
        ("by_points", np.float64, (MOST_POINTS + 1,)),
        ("by_risk", np.float64, (BYTE,)),
        ("by_gain", np.float64, (2 * BYTE,)),
        ("log_prior", np.float64),
    ]
)


def tabulate_styles() -> Records:
    """For each style, the three factors of a card's odds."""
    odds = np.zeros(STYLE_COUNT, ODDS)
    for record, style in zip(odds, STYLES.values(), strict=True):
        record["by_points"] = np.exp(style.points * np.arange(MOST_POINTS + 1))
        record["by_risk"][:ILLEGAL] = np.exp(-style.caution * RISK_UNIT * np.arange(ILLEGAL))
        record["by_gain"] = np.exp(style.foresight * OUTLOOK_UNIT * np.arange(-BYTE, BYTE))
        record["log_prior"] = np.log(style.prior)
    return odds
