"""The generators behind `random` and `numpy.random`, which any strategy may draw from."""

import ctypes
import functools
import pickle
import random
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from enum import IntEnum
from random import getstate, seed, setstate  # bound now: a strategy may replace them
from typing import Any

import numpy as np
from numpy.random import mtrand
from numpy.typing import NDArray

WORD_BYTES = 4
ALL_BITS = 2**64 - 1
"""Flipped in a key, so that NumPy's global stream is not that of `view.rng`."""
_dumps, _python = pickle.dumps, vars(random)["_inst"]


class Drawn(IntEnum):
    """Which generators each lane needs for itself. Every draw from a shared one adds a step."""

    NEITHER = 0
    PYTHONS = 1
    BOTH = 2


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


class _StateByCalls:
    """The state of Python's generator, to get and set."""

    get, set = staticmethod(getstate), staticmethod(setstate)


class _StateInMemory:
    """The same, thirty times as fast: CPython keeps it in one run of bytes after the header."""

    def __init__(self) -> None:
        header, words = object.__basicsize__, getstate()[1]
        size = WORD_BYTES * len(words)
        if sys.implementation.name != "cpython" or header + size > type(_python).__basicsize__:
            raise LookupError
        self._bytes = memoryview((ctypes.c_char * size).from_address(id(_python) + header)).cast(
            "B"
        )
        if self._bytes.cast("I").tolist() != [words[-1], *words[:-1]]:
            raise LookupError
        self.get = self._bytes.tobytes

    def set(self, state: bytes) -> None:
        self._bytes[:] = state


@functools.cache
def _python_state() -> Any:
    try:
        return _StateInMemory()
    except LookupError:
        return _StateByCalls()


class Streams:
    """Gives each lane its own state of Python's generator, and of NumPy's if `drawn` says so."""

    def __init__(self, keys: NDArray[np.uint64], drawn: int) -> None:
        self._keys = keys.tolist()
        self._python: dict[int, Any] = {}
        self._numpy: dict[int, Any] | None = {} if drawn == Drawn.BOTH else None

    def each(self, lanes: Iterable[int]) -> Generator[int, None, None]:
        """The lanes in turn, each with its own state in place. Run it to its end."""
        get, put = _python_state().get, _python_state().set
        outer, states, bits = (get(), mtrand.get_bit_generator()), self._python, self._numpy
        try:
            for lane in lanes:
                if lane in states:
                    put(states[lane])
                else:
                    seed(self._keys[lane])
                if bits is not None:
                    if lane not in bits:
                        bits[lane] = np.random.PCG64(self._keys[lane] ^ ALL_BITS)
                    mtrand.set_bit_generator(bits[lane])
                yield lane
                _python.gauss_next = None
                states[lane] = get()
        finally:
            put(outer[0])
            if bits is not None:
                mtrand.set_bit_generator(outer[1])

    @contextmanager
    def of(self, lane: int) -> Iterator[None]:
        """One lane's state, for a while."""
        with closing(self.each([int(lane)])) as turn:
            for _ in turn:
                yield
