"""The generators behind `random` and `numpy.random`, which any strategy may draw from."""

import pickle
import random
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator
from numpy.typing import NDArray

APART_FROM_VIEW_RNG = 0x610BA1


def seed_globals(key: int) -> None:
    """Seed both from a 64-bit key."""
    random.seed(key)
    # A third word keeps NumPy's stream apart from Python's, which uses the same algorithm.
    np.random.seed([key & 0xFFFFFFFF, key >> 32, 1])


def globals_state() -> tuple[Any, ...]:
    """Something that compares unequal once either has been drawn from."""
    return random.getstate(), pickle.dumps(get_bit_generator().state)


@contextmanager
def globals_restored() -> Iterator[None]:
    """Put both back afterwards: they belong to the caller's program."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class Streams:
    """A state of both generators for each lane, so that lanes side by side play as if alone."""

    def __init__(self, keys: Sequence[Any] | NDArray[np.uint64]) -> None:
        self._keys = keys
        self._states: dict[int, tuple[Any, Any]] = {}

    def each(self, lanes: Iterable[int]) -> Generator[int, None, None]:
        """The lanes in turn, each with its own state in place. Run it to its end."""
        outer = random.getstate(), get_bit_generator()
        try:
            for lane in lanes:
                if lane in self._states:
                    state, bits = self._states[lane]
                    random.setstate(state)
                else:
                    key = int(self._keys[lane]) ^ APART_FROM_VIEW_RNG
                    random.seed(key)
                    bits = np.random.PCG64(key)
                set_bit_generator(bits)
                yield lane
                self._states[lane] = random.getstate(), bits
        finally:
            random.setstate(outer[0])
            set_bit_generator(outer[1])

    @contextmanager
    def of(self, lane: int) -> Iterator[None]:
        """One lane's state, for a while."""
        with closing(self.each([int(lane)])) as turn:
            for _ in turn:
                yield
