"""The generators behind `random` and `numpy.random`, which any strategy may draw from."""

import pickle
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from random import getrandbits, getstate, seed, setstate  # bound now: a strategy may replace them
from typing import Any

import numpy as np
from numpy.random import mtrand
from numpy.typing import NDArray

DECISION_BITS = 32
_dumps = pickle.dumps


def seed_globals(key: int) -> None:
    """Seed both from a 64-bit key."""
    seed(key)
    # A third word keeps NumPy's stream apart from Python's, which uses the same algorithm.
    mtrand.seed([key & 0xFFFFFFFF, key >> 32, 1])


def globals_state() -> tuple[Any, ...]:
    """Something that compares unequal once either has been drawn from."""
    return getstate(), _dumps(mtrand.get_bit_generator().state)


@contextmanager
def globals_restored() -> Iterator[None]:
    """Put both back afterwards: they belong to the caller's program."""
    python_state, numpy_state = getstate(), mtrand.get_state()
    try:
        yield
    finally:
        setstate(python_state)
        mtrand.set_state(numpy_state)


class Streams:
    """Seeds both generators afresh for each decision, from its lane's key and its place there."""

    def __init__(self, keys: Sequence[Any] | NDArray[np.uint64]) -> None:
        self._next = [int(key) << DECISION_BITS for key in keys]
        self._bits = np.random.PCG64()

    def each(self, lanes: Iterable[int]) -> Generator[int, None, None]:
        """The lanes in turn, each with its own state in place. Run it to its end."""
        outer, bits, state = (getstate(), mtrand.get_bit_generator()), self._bits, self._bits.state
        try:
            for lane in lanes:
                self._next[lane] += 1
                seed(self._next[lane])
                bits.state = state | {
                    "state": {"state": getrandbits(128), "inc": 1},
                    "has_uint32": 0,
                }
                mtrand.set_bit_generator(bits)
                yield lane
        finally:
            setstate(outer[0])
            mtrand.set_bit_generator(outer[1])

    @contextmanager
    def of(self, lane: int) -> Iterator[None]:
        """One lane's state, for a while."""
        with closing(self.each([int(lane)])) as turn:
            for _ in turn:
                yield
