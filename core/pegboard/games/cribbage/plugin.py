"""The hooks that register cribbage."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pegboard.plugins.hooks import hookimpl

if TYPE_CHECKING:
    import click

    from pegboard.gamekit.game import Game


@hookimpl
def pegboard_games() -> list[type[Game]]:
    from pegboard.games.cribbage.game import Cribbage

    return [Cribbage]


@hookimpl
def pegboard_commands() -> list[click.Command]:
    from pegboard.games.cribbage.commands import cribbage

    return [cribbage]
