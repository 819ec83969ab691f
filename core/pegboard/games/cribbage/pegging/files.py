"""The shipped solution's file."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pegboard import preparing
from pegboard.games.cribbage.pegging.terms import Arrays

SHIPPED = Path(__file__).with_name("solution.npz")


@cache
def shipped() -> Arrays:
    """The automaton, the keeps, the value and the equilibrium, read on first use."""
    with preparing(), np.load(SHIPPED) as file:
        return dict(file)


def save(arrays: dict[str, Any], path: Path, *, pack: bool = True) -> None:
    """Write arrays by name, so that a reader never finds half a file."""
    draft = path.with_name(f".{path.name}")
    with draft.open("wb") as file:
        (np.savez_compressed if pack else np.savez)(file, **arrays)
    draft.replace(path)
