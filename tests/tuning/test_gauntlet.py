"""Other tables and other machines."""

import pytest
from distributed import Client

import pegboard
from tests.helpers import assert_same_rows
from tests.tuning.searching import MINE, RULES, phase, tune


@pytest.mark.parametrize("seats", [2, 4])
def test_wins_and_forfeits_are_counted_as_a_match_counts_them(write, seats):
    odd = MINE.replace("    return", "    assert view.turn_total != n - 2\n    return")
    keys = {"rules": RULES | {"seats": seats}, "plugins": [write("mine.py", odd)]}
    found = tune("limit(9)", vary={"n": [10, 11]}, against="limit(15)", **keys)
    row = phase(found, "confirmation").iloc[0]
    keys |= {"game": "pig", "games": found.games, "seed": int(row.seed), "workers": 0}
    results = pegboard.match(found.best, "limit(15)", progress=False, **keys)
    standing = results.standings.set_index("player").loc[found.best]
    assert (found.win_rate, found.low) == pytest.approx((standing.win_rate, standing.low))
    assert row.forfeits == standing.faults > 0
    assert row.opponent_forfeits > 0


@pytest.mark.slow
def test_a_cluster_gives_the_same_search(write):
    keys = {"plugins": [write("mine.py", MINE)], "games": 1_000}
    small = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with Client(processes=False, host="127.0.0.1", protocol="tcp", **small) as dask:
        far = tune("limit", scheduler=dask, workers=None, **keys)
    assert_same_rows(far.candidates, tune("limit", **keys).candidates)
