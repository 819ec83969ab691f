import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from pegboard import chance

keys = st.integers(0, 2**64 - 1)


def splitmix64(state):
    while True:
        state = bits = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield bits ^ bits >> 31


@given(keys)
def test_derived_keys_are_the_splitmix64_stream(key):
    stream = splitmix64(key)
    assert [chance.derive(key, index) for index in range(3)] == [next(stream) for _ in range(3)]


@given(keys, st.integers(1, 2**32) | st.integers(1, 2**63) | st.just(10**12))
def test_a_key_scales_exactly_to_a_range(key, limit):
    assert chance.below(key, limit) == key * limit >> 64
    assert chance.uniform(key) == (key >> 11) / 2**53


def test_a_seats_key_is_independent_of_the_luck():
    trials = np.arange(6_000)
    luck, seat = (chance.trial_keys(1, purpose, trials) >> 61 for purpose in ("luck", "seat 1"))
    assert chisquare(np.bincount((8 * luck + seat).astype(int))).pvalue > 0.001
