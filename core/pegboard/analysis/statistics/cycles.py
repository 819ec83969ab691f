"""Cycles: A beats B, B beats C, and C beats A."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, shortest_path

from pegboard.analysis.statistics.intervals import ERROR_RATE
from pegboard.analysis.statistics.tally import Tally

MOST_STARTS = 200


class Cycle(NamedTuple):
    """Each player beats the next, and the last beats the first, with these win rates."""

    players: tuple[str, ...]
    win_rates: tuple[float, ...]


def cycles(tally: Tally) -> list[Cycle]:
    """The shortest cycle through each player that is in one: shortest and clearest first."""
    beats = _clear_wins(tally)
    _, group = connected_components(beats, connection="strong")
    starts = np.flatnonzero(np.bincount(group)[group] > 1)[:MOST_STARTS]
    found = set()
    for start in starts.tolist():
        steps, before = shortest_path(
            beats, indices=start, unweighted=True, return_predecessors=True
        )
        conquerors = beats[:, [start]].nonzero()[0]
        ring = [int(conquerors[steps[conquerors].argmin()])]
        while ring[0] != start:
            ring.insert(0, int(before[ring[0]]))
        ring = np.roll(ring, -int(np.argmin(ring))).tolist()
        rates = beats[ring, np.roll(ring, -1)]
        found.add(Cycle(tuple(tally.players[one] for one in ring), tuple(rates.tolist())))
    return sorted(found, key=lambda one: (len(one.players), -min(one.win_rates), one.players))


def _clear_wins(tally: Tally) -> csr_array:
    """The win rates that are above half beyond doubt, even with so many pairings to pick from."""
    met = tally.meetings
    low, high = met.interval(ERROR_RATE / max(len(met.first), 1))
    rate, won = met.rate, low > 0.5
    clear = won | (high < 0.5)
    winner = np.where(won, met.first, met.second)[clear].astype(np.int32)
    loser = np.where(won, met.second, met.first)[clear].astype(np.int32)
    size = len(tally.players)
    return csr_array((np.maximum(rate, 1 - rate)[clear], (winner, loser)), (size, size))
