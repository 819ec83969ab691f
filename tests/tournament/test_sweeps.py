from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pegboard import PegboardError
from pegboard.tournament.sweeps import sweep_points
from tests.helpers import run


def values(text):
    return [point["x"] for point in sweep_points({"x": text})]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("0.1..0.4 step 0.1", [0.1, 0.2, 0.3, 0.4]),
        ("0..1 step 0.5", [0.0, 0.5, 1.0]),
        (" -0.5 .. 0.6  step 0.5 ", [-0.5, 0.0, 0.5]),
        ("10..21 step 5", [10, 15, 20]),
        ("1e-3..2e-3 step 1e-3", [0.001, 0.002]),
    ],
)
def test_a_range_takes_a_step(text, meant):
    assert repr(values(text)) == repr(meant)


@given(st.decimals(-99, 99, places=3), st.decimals("0.001", 9, places=3), st.integers(0, 50))
def test_decimals_are_as_they_would_be_typed_and_reach_the_end(low, step, count):
    typed = [float(Decimal(low + step * index)) for index in range(count + 1)]
    assert values(f"{low}..{low + step * count} step {step}") == typed


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("0.1..0.5", "needs a step"),
        ("0..1 step 0", "above 0"),
        ("0.5..0.1 step 0.1", "from low to high"),
        ("0..1e99 step 1e-99", "the limit is 20,000"),
        ("0...5", "neither a range"),
    ],
)
def test_a_range_that_cannot_be_swept_is_refused(text, complaint):
    with pytest.raises(PegboardError, match=f"sweep.x: .*{complaint}"):
        values(text)


def test_a_decimal_sweep_names_its_players(here):
    results = run([{"strategy": "random", "sweep": {"p": "0.7..0.9 step 0.1"}}], games=10)
    assert list(results.players.player) == ["random(p=0.7)", "random(p=0.8)", "random(p=0.9)"]
