import pytest

from pegboard.cli.tune import _varied
from tests.tuning.searching import MINE, tune

USUAL = ("--game", "pig", "--rule", "goal=30", "--games", "1000", "--workers", "0")


def test_the_command_gives_the_answer_of_the_function(cli, write):
    plugin = write("mine.py", MINE)
    varied = ("--vary", "n=2..30", "--vary", "mood=calm,shy", "--against", "hold_at(9)")
    done = cli("tune", "limit", *varied, "--plugin", plugin, *USUAL, "--games", "2e3")
    vary = {"n": (2, 30), "mood": ["calm", "shy"]}
    meant = tune("limit", vary=vary, against="hold_at(9)", plugins=[plugin], games=2_000)
    assert (done.exit_code, done.stdout) == (0, f"{meant}\n")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("False,true", [False, True]),
        ("[1, 2.5, None]", [1, 2.5, None]),
        ("[safe, fast,3]", ["safe", "fast", 3]),
        ("'a,b',(1,2)", ["a,b", (1, 2)]),
        ("__import__('os'),x", ["__import__('os')", "x"]),
    ],
)
def test_choices_are_read_as_people_type_them(typed, meant):
    assert repr(_varied([f"x = {typed}"])) == repr({"x": meant})


@pytest.mark.parametrize(
    ("varied", "complaint"),
    [
        (["n"], "--vary is like base=10..35"),
        (["n=1..5", "n=2..6"], "twice"),
        (["n=(10,35)"], "write a range like 10..35"),
    ],
)
def test_a_mistyped_range_is_refused(cli, varied, complaint):
    done = cli("tune", "hold_at", *USUAL, *(f"--vary={one}" for one in varied))
    assert done.exit_code == 2
    assert complaint in done.stderr


def test_an_opponents_forfeits_are_named_and_fail_the_command(cli, write):
    plugin = write("mine.py", MINE)
    broken = "limit(mood='lost')"
    done = cli("tune", "hold_at", "--vary=n=5..9", "--against", broken, "--plugin", plugin, *USUAL)
    assert done.exit_code == 1
    assert "Opponents forfeited" in done.stderr


def test_whole_numbers_for_a_decimal_parameter_are_remarked_on(cli):
    assert "write 0.0..1.0" in cli("tune", "random", "--vary", "p=0..1", *USUAL).stderr


def test_a_mistyped_strategy_is_called_what_it_is(cli):
    done = cli("tune", "hold_ta", "--vary", "n=5..9", *USUAL)
    assert 'the strategy to tune: no Pig strategy "hold_ta"' in done.stderr
