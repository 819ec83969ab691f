"""Checking what a game declares and what it returns, so that its mistakes are never stored."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pegboard.errors import GameError, PegboardError
from pegboard.gamekit.faults import Fault
from pegboard.gamekit.heat import DRAW, Columns, Heat
from pegboard.provenance.libraries import library_at

if TYPE_CHECKING:
    from pegboard.gamekit.game import Game

NUMBERS = ("score_1", "score_2", "turns")
RESERVED = frozenset({*NUMBERS, "trial", "player_1", "player_2", "winner", "fault", "fault_seat"})
LARGEST = 2**31 - 1


@contextmanager
def blaming_game(game: type[Any], doing: str) -> Iterator[None]:
    """Turn an error in a game's code into one that names the game, and the line if it has one."""
    try:
        yield
    except Exception as error:
        if isinstance(error, PegboardError) and not isinstance(error, GameError):
            raise
        frames = traceback.extract_tb(error.__traceback__)
        own = [one for one in frames if not library_at(one.filename)]
        where = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
        what = str(error) if isinstance(error, GameError) else Fault.of(error).message
        raise GameError(f"the game {game.name} failed in {doing}{where}: {what}") from None


def check_declarations(game: type[Game]) -> None:
    """Refuse a class whose `methods`, `columns` or `version` cannot be right."""
    with blaming_game(game, "its declarations"):
        for key in ("methods", "columns"):
            names = getattr(game, key, None)
            if not (isinstance(names, tuple | list) and all(type(one) is str for one in names)):
                raise GameError(f'`{key}` is {names!r}. Write a tuple of names, like ("one",).')
        if not game.methods:
            raise GameError("`methods` is empty. Name the decisions that a strategy makes.")
        for name in game.columns:
            if name in RESERVED or game.columns.count(name) > 1:
                raise GameError(f"the column {name!r} is taken. Give it another name.")
        if not isinstance(game.version, int):
            raise GameError(f"`version` is {game.version!r}. Give a whole number.")


def outcome(game: Game, heat: Heat) -> Columns:
    """Play a heat, and return its columns if they are all that a result file can hold."""
    with blaming_game(type(game), "play"):
        columns = dict(game.play_heat(heat))
        wanted = {*NUMBERS, "winner", *game.columns}
        if columns.keys() != wanted:
            raise GameError(f"it returned the columns {sorted(columns)}, not {sorted(wanted)}.")
        for name, values in columns.items():
            ends = (DRAW, 1) if name == "winner" else (-LARGEST * (name != "turns"), LARGEST)
            _check_column(name, np.asarray(values), len(heat.trials), *ends)
    return columns


def _check_column(name: str, values: NDArray[Any], games: int, least: int, most: int) -> None:
    if values.shape != (games,):
        raise GameError(f"{name} has the shape {values.shape}. It needs one number for each game.")
    if values.dtype.kind in "biu" and least <= values.min() and values.max() <= most:
        return
    for value in values.tolist():
        if not (isinstance(value, int | float) and least <= value <= most and value == int(value)):
            raise GameError(
                f"{name} is {value!r}, but must be a whole number from {least:,} to {most:,}."
            )
