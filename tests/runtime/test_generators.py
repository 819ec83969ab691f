import random

import numpy as np
import pytest

from pegboard.runtime import generators
from pegboard.runtime.generators import Drawn, Streams, globals_state

KEYS = np.array([5, 2**63, 7], np.uint64)


@pytest.mark.parametrize("state", [generators._StateInMemory, generators._StateByCalls])
@pytest.mark.parametrize("drawn", [Drawn.PYTHONS, Drawn.BOTH])
def test_each_lane_draws_what_a_generator_of_its_own_would(monkeypatch, state, drawn):
    monkeypatch.setattr(generators, "_python_state", state)
    streams, own = Streams(KEYS, drawn), [random.Random(int(key)) for key in KEYS]
    before = globals_state()
    for lanes in ([0, 1, 2], [2], [2, 0]) * 3:
        for lane in streams.each(lanes):
            assert random.choices(range(99), k=200) == own[lane].choices(range(99), k=200)
            assert random.gauss() == own[lane].gauss()
            own[lane].gauss_next = None
    assert globals_state() == before


def test_a_lanes_numpy_draws_do_not_depend_on_the_other_lanes():
    def draws(lanes):
        streams = Streams(KEYS, Drawn.BOTH)
        drawn = [(lane, np.random.normal()) for _ in range(3) for lane in streams.each(lanes)]
        return [one for lane, one in drawn if lane == 1]

    assert draws([0, 1, 2]) == draws([1])
    assert len(set(draws([1]))) == 3
