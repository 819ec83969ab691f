import pytest

import pegboard
from pegboard import PegboardError
from tests.helpers import CAREFUL, run


def test_a_replay_ends_on_the_stored_row_after_the_project_has_moved(write, here):
    write("old/class/alice.py", CAREFUL)
    write("old/mine.py", CAREFUL)
    run(["Careful(25)", {"from": "old/class"}], "old/out", plugins=["old/mine.py"], games=2)
    (here / "old").rename("new")
    results = pegboard.load("new/out")
    for row in results.games.itertuples():
        last = results.replay(row.player_1, row.player_2, row.trial).iloc[-1]
        assert (last.score_1, last.score_2) == (row.score_1, row.score_2)


def test_a_missing_or_changed_strategy_is_explained(write, here):
    run(["random", {"from": write("alice.py", CAREFUL)}])
    results = pegboard.load("out")
    expected = results.replay("random", "alice:Careful", 0)
    write("alice.py", CAREFUL.replace("18", "3"))
    with pytest.raises(PegboardError, match="differs from the stored game"):
        results.replay("random", "alice:Careful", 0)
    (here / "alice.py").unlink()
    with pytest.raises(PegboardError, match=r"alice.py is no longer there.*--plugin"):
        results.replay("random", "alice:Careful", 0)
    moved = write("elsewhere/alice.py", CAREFUL)
    assert results.replay("random", "alice:Careful", 0, plugins=[moved]).equals(expected)


def test_an_object_must_be_passed_again_once_the_run_is_gone(here):
    def mine(view):
        return view.turn_total < 9

    expected = run([mine, "random"]).replay("mine", "random", 1)
    with pytest.raises(PegboardError, match="was a Python object"):
        pegboard.load("out").replay("mine", "random", 1)
    marked = pegboard.strategy("pig")(mine)
    assert pegboard.load("out").replay("mine", "random", 1, plugins=[marked]).equals(expected)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (("randm", "hold_at", 0), 'Did you mean "random"'),
        (("random", "random", 0), "did not meet"),
        (("random", "hold_at", 100), "run from 0 to 99"),
    ],
)
def test_a_game_that_was_not_played_is_refused(here, game, message):
    with pytest.raises(PegboardError, match=message):
        run(["random", "hold_at"]).replay(*game)
