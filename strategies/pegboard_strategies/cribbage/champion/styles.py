"""Models of how an opponent pegs."""

from typing import NamedTuple

import numpy as np

from pegboard_strategies.cribbage.champion.terms import LIKING_UNIT, OUTLOOK_UNIT, RISK_UNIT
from pegboard_strategies.cribbage.common.terms import Records

BYTE = 256
ILLEGAL = BYTE - 1
"""The risk that marks a card that does not fit."""
MOST_POINTS = 15
LEANS = np.linspace(0.1, 1.9, 7)
"""What a player may make of a point of its own. The other side's then costs the rest of 2."""
UPRIGHT = len(LEANS) // 2


class Style(NamedTuple):
    """A kind of player: what one point of each sort adds to the log-odds of playing a card."""

    prior: float
    """How likely an opponent of whom nothing is known is to be of this kind."""
    points: float = 0
    """What the card scores at once."""
    caution: float = 0
    """What a card at random would not score in reply."""
    foresight: float = 0
    """What good play then gains on the other side in the rest of the deal."""
    liking: float = 0
    """How much more than all that says the search is seen to like the card."""
    skilled: bool = False
    """Whether it keeps and leans with the board, and is met with the book."""


STYLES = {
    "expert": Style(0.35, points=7, foresight=7, liking=1, skilled=True),
    "sound": Style(0.15, points=5, foresight=4, skilled=True),
    "careful": Style(0.3, points=10, caution=10, foresight=0.5),
    "greedy": Style(0.15, points=4),
    "erratic": Style(0.05),
}
EXPERT, SOUND, ERRATIC = (list(STYLES).index(name) for name in ("expert", "sound", "erratic"))
STYLE_COUNT = len(STYLES)
SKILLED = np.array([style.skilled for style in STYLES.values()])
LOG_PRIORS = np.log([style.prior for style in STYLES.values()])

ODDS = np.dtype(
    [
        ("by_points", np.float64, (MOST_POINTS + 1,)),
        ("by_risk", np.float64, (BYTE,)),
        ("by_own", np.float64, (BYTE,)),
        ("by_opponent", np.float64, (BYTE,)),
        ("by_liking", np.float64, (BYTE,)),
    ]
)


def tabulate_styles() -> Records:
    """For each style and lean, the factors of a card's odds."""
    odds, steps = np.zeros((STYLE_COUNT, len(LEANS)), ODDS), np.arange(BYTE)
    for records, style in zip(odds, STYLES.values(), strict=True):
        own, outlooks = LEANS[:, None], style.foresight * OUTLOOK_UNIT * steps
        records["by_points"] = np.exp(own * style.points * steps[: MOST_POINTS + 1])
        records["by_risk"][:, :ILLEGAL] = np.exp(-style.caution * RISK_UNIT * steps[:ILLEGAL])
        records["by_own"] = np.exp(own * outlooks)
        records["by_opponent"] = np.exp((own - 2) * outlooks)
        records["by_liking"] = np.exp(style.liking * LIKING_UNIT * steps.astype(np.int8))
    return odds
