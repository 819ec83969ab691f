"""Slow entrants are named, play last, and are withdrawn if they cannot fit the budget."""

import pytest

import pegboard
from pegboard.results.writer import Writer
from pegboard.tournament.meter import Meter
from tests.helpers import assert_same_rows, run, stored_games

QUICK = ["hold_at(20)", "hold_at(25)", "keep_pace"]
SLEEPY = """
import pathlib, time, pegboard

@pegboard.strategy("pig")
class Bot:
    def roll(self, view):
        time.sleep({})
        return view.turn_total < 20
"""
PLAYERS = [*QUICK, {"submissions": "class"}]


@pytest.mark.slow
def test_a_slow_entrant_is_named_with_its_cost_and_the_others_finish_first(
    write, monkeypatch, capsys
):
    write("class/amy.py", SLEEPY.format(0.002))
    add = Writer.add

    def until_amy(self, played):
        if "amy" in played.block.lineup:
            raise KeyboardInterrupt
        add(self, played)

    monkeypatch.setattr(Writer, "add", until_amy)
    with pytest.raises(KeyboardInterrupt):
        run(PLAYERS, games=10_000, workers=1)
    assert "playing last: amy (" in capsys.readouterr().err
    standings = pegboard.load("out").standings.set_index("player")
    assert standings.games[QUICK].tolist() == [20_000] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "nap", ["0.02", "0.02 * (pathlib.Path.cwd().parent / 'out' / 'manifest.json').exists()"]
)
def test_the_budget_withdraws_one_who_is_slow_from_the_start_or_later(write, nap):
    write("class/amy.py", SLEEPY.format(nap))
    results = run(PLAYERS, games=8 if "Path" in nap else 1_000, workers=2, budget=2)
    assert results.faults[["player", "fault"]].to_numpy().tolist() == [["amy", "budget"]]
    run(QUICK, "clean", games=results.manifest["config"]["games"])
    assert_same_rows(stored_games("out"), stored_games("clean"))


def test_the_time_left_follows_the_work_left_and_not_the_games():
    assert Meter({}, None, cores=2).seconds_for(work=3_600, games=1_000) == 1_800


COMPILES_LATE = """
import time, pegboard
from pegboard.runtime.kernels import _compiling

@pegboard.strategy("pig")
class Late:
    games = 0

    def roll(self, view):
        return view.turn_total < 20

    def game_over(self, view):
        Late.games += 1
        if Late.games == 3:
            with _compiling(is_shown=False):
                time.sleep(1)
"""


def test_time_spent_compiling_is_charged_to_no_player(write):
    players = [*QUICK, "Late"]
    results = run(players, plugins=[write("late.py", COMPILES_LATE)], games=200, budget=10)
    assert results.faults.empty
