"""The generators behind `random` and `numpy.random`, which any strategy may draw from."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def seed_globals(key: int) -> None:
    """Seed both from a 64-bit key."""
    random.seed(key)
    # A third word keeps NumPy's stream apart from Python's, which uses the same algorithm.
    np.random.seed([key & 0xFFFFFFFF, key >> 32, 1])


def globals_state() -> tuple[Any, ...]:
    """Something that compares unequal once either has been drawn from."""
    _, words, *rest = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), *rest


@contextmanager
def globals_restored() -> Iterator[None]:
    """Put both back afterwards: they belong to the caller's program."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
