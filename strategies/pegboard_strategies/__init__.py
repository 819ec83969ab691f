"""The shipped players: a plugin like any other."""

import importlib
from types import ModuleType

import pegboard

GAMES = ("pig", "cribbage", "hog")


@pegboard.hookimpl
def pegboard_strategies(game: str) -> list[ModuleType]:
    """Import only the strategies of the game in hand."""
    return [importlib.import_module(f"{__name__}.{game}")] if game in GAMES else []
