import csv
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from pegboard.games.cribbage import pegging_situations
from pegboard_strategies.cribbage.champion.rebuild import rounds
from pegboard_strategies.cribbage.champion.rebuild.__main__ import main
from pegboard_strategies.cribbage.champion.rebuild.dealing import tabulate_shows
from pegboard_strategies.cribbage.champion.tables import SHIPPED, shipped_tables

pytestmark = pytest.mark.slow

PUBLISHED = Path(__file__).parents[5] / "shared" / "reference" / "discard_tables.csv"


@pytest.fixture(scope="module")
def situations():
    return pegging_situations()


def rebuild(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def test_the_shipped_tables_are_under_five_megabytes():
    assert SHIPPED.stat().st_size < 5e6


def test_the_tables_that_follow_from_the_rules_are_those_shipped(situations):
    with np.load(SHIPPED) as shipped:
        for name, array in (situations | tabulate_shows()).items():
            np.testing.assert_array_equal(array, shipped[name], err_msg=name)


def test_a_small_build_repeats_exactly_and_comes_near_the_shipped_one(
    tmp_path, monkeypatch, situations
):
    monkeypatch.setattr(rounds, "pegging_situations", lambda: situations)
    monkeypatch.setattr(rounds, "ROUNDS", (0.5, 1))
    out = tmp_path / "small.npz"
    assert rebuild("--out", out, "--effort", 0.003).exit_code == 0
    assert rebuild("--out", out, "--effort", 0.003, "--check").exit_code == 0
    other = rebuild("--out", out, "--effort", 0.0001, "--check")
    assert other.exit_code == 1
    assert "winning" in other.stderr
    with np.load(out) as small, np.load(SHIPPED) as shipped:
        assert {name: small[name].shape for name in small} == {
            name: shipped[name].shape for name in shipped
        }
        np.testing.assert_allclose(small["winning"], shipped["winning"], atol=0.06)


def test_a_missing_folder_is_refused_before_the_work(tmp_path):
    result = rebuild("--out", tmp_path / "nowhere" / "tables.npz")
    assert result.exit_code == 2
    assert "does not exist" in result.stderr


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the published tables are not here")
def test_the_mean_cribs_agree_with_published_ones():
    with PUBLISHED.open() as file:
        published = [[row["schell_opp"], row["schell_own"]] for row in csv.DictReader(file)]
    gaps = shipped_tables()["mean_crib"] - np.array(published, float).T
    assert np.abs(gaps).mean() < 0.2
