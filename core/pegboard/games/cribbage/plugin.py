"""The hooks that register cribbage. Each imports only what it is asked for."""

import pegboard


@pegboard.hookimpl
def pegboard_games() -> list[object]:
    from pegboard.games.cribbage.game import Cribbage

    return [Cribbage]


@pegboard.hookimpl
def pegboard_commands() -> list[object]:
    from pegboard.games.cribbage.commands import cribbage

    return [cribbage]
