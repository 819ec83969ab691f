"""The judge: `champion`, asked for its prices."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.gamekit import Batch
from pegboard.games.cribbage.advice.positions import rows_of

JUDGE = "champion"


def chances_before_deal(boards: Iterable[tuple[int, int, bool]], goal: int) -> NDArray[np.float64]:
    """The chance of winning for each score, opponent's score and whether the seat is to deal."""
    names = ("score", "opponent_score", "is_dealer")
    rows = rows_of([dict(zip(names, board, strict=True), goal=goal) for board in boards])
    judge = pegboard.player(JUDGE, game="cribbage")
    return np.asarray(judge.chances_before_deal(Batch(rows, np.zeros((len(rows), 0)))))
