import os

import pytest

from pegboard import PegboardError
from tests.helpers import run

PAIR = ["hold_at(20)", "random"]


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 9},
        {"series": 2},
        {"rules": {"goal": 50}},
        {"game": "cribbage", "players": ["greedy", "random"]},
    ],
    ids=lambda change: next(iter(change)),
)
def test_another_contest_is_refused_with_the_way_out(here, change):
    run(PAIR)
    before = contents(here)
    with pytest.raises(PegboardError, match=f"{next(iter(change))} = .*--out.*--overwrite"):
        run(**{"players": PAIR} | change)
    assert contents(here) == before


def test_rules_that_only_spell_out_the_defaults_are_the_same_contest(here, capsys):
    run(PAIR)
    run(PAIR, rules={"goal": 100})
    assert "Keeping 200 games" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
@pytest.mark.parametrize("overwrite", [False, True])
def test_someone_elses_folder_is_refused(write, here, name, overwrite):
    write(f"out/{name}", "{}")
    before = contents(here)
    with pytest.raises(PegboardError, match="folder"):
        run(PAIR, overwrite=overwrite)
    assert contents(here) == before


def test_overwrite_removes_only_our_own_files(write):
    run([*PAIR, "hold_at(25)"])
    theirs = [write(f"out/{name}", "mine") for name in ("notes.txt", "games/_mine.parquet")]
    results = run(PAIR, seed=9, games=20, overwrite=True)
    assert len(results.games) == 20
    assert [file.read_text() for file in theirs] == ["mine", "mine"]


def test_overwrite_with_a_bad_config_removes_nothing(here):
    run(PAIR)
    before = contents(here)
    with pytest.raises(PegboardError, match="two players are named"):
        run(["random", "random"], overwrite=True)
    assert contents(here) == before


def test_a_read_only_folder_of_games_is_refused_untouched(here, monkeypatch):
    run(PAIR)
    before = contents(here)
    monkeypatch.setattr(os, "access", lambda path, _: path.name != "games")  # root may do anything
    with pytest.raises(PegboardError, match=r"cannot write in out.games"):
        run(PAIR, overwrite=True)
    assert contents(here) == before
