"""What to lead and how to reply, at the equilibrium of the pegging game."""

import numpy as np
import pandas as pd

from pegboard.games.cribbage.cards import RANKS
from pegboard.games.cribbage.charts.chart import Chart, Grid
from pegboard.games.cribbage.pegging.files import shipped
from pegboard.games.cribbage.pegging.game import PeggingGame
from pegboard.games.cribbage.pegging.hands import COPIES, KEEP_RANKS
from pegboard.games.cribbage.pegging.openings import openings
from pegboard.games.cribbage.pegging.policy import load_pegging, plan_of
from pegboard.games.cribbage.pegging.terms import ROLES, Array

ROWS, COLUMNS = 20, 7
OFTEN = 0.25
"""A lead that is made at least this often is named."""


def chart() -> Chart:
    """The leads from the commonest keeps, those of each rank, and the replies."""
    game = PeggingGame(shipped(), shipped()["keeps"])
    found = openings(game, [plan_of(load_pegging(), role) for role in ROLES])
    leads, kept = found.leads, found.leads.sum(axis=1)
    common = np.sort(np.argsort(-kept)[: ROWS * COLUMNS])
    cells = np.array([_lead_from(KEEP_RANKS[keep], leads[keep] / kept[keep]) for keep in common])
    by_rank = {"single": _played(leads, COPIES == 1), "paired": _played(leads, COPIES > 1)}
    replies = [_played(one, COPIES > 0) for one in found.replies[1:]]
    grids = {
        "Lead from the commonest hands": pd.DataFrame(
            cells.reshape(COLUMNS, ROWS).T, [""] * ROWS, [""] * COLUMNS
        ),
        "From any hand: how often a card is led, in 100 times that it is held": pd.DataFrame(
            by_rank.values(), list(by_rank), list(RANKS)
        ),
        "Reply to the lead at the left: how often a card is played, in 100 times that it is held": (
            pd.DataFrame(replies, list(RANKS), list(RANKS))
        ),
    }
    hands, *figures = grids.items()
    return Chart(
        "Cribbage: what to lead, and how to reply",
        [Grid(*hands, shaded=False), *(Grid(*one, ".0f") for one in figures)],
        [
            f"The hands listed are {kept[common].sum():.0%} of those that pone keeps. Where more "
            "than one lead is given, mix them, the first most often. In the other tables, play the "
            "card of yours with the highest, and vary between those that are close.",
            f"With a pair and a single card, pone leads from the pair {found.lead_from_pair:.0%} "
            f"of the time. The dealer who can pair the lead does {found.pair_the_lead:.0%} of the "
            "time.",
            "This is the equilibrium of the play for points, between players who keep good hands. "
            "It ignores the board, the starter and your discards. Near the end of a game, ask "
            "pegboard cribbage play --strategy champion.",
        ],
    )


def _lead_from(ranks: Array, odds: Array) -> str:
    often = [RANKS[rank - 1] for rank in np.argsort(-odds) if odds[rank] >= OFTEN]
    return f" {''.join(RANKS[rank - 1] for rank in ranks)}: {'/'.join(often):3}"


def _played(shares: Array, held: Array) -> Array:
    """For each rank, the percentage of the deals in which it is `held` that it is played."""
    return np.asarray(100 * (shares * held).sum(axis=0)[1:] / (shares.sum(axis=1) @ held)[1:])
