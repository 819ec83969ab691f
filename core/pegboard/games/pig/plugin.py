"""The hooks that register Pig. Each imports only what it is asked for."""

import pegboard


@pegboard.hookimpl
def pegboard_games() -> list[object]:
    from pegboard.games.pig.game import Pig

    return [Pig]


@pegboard.hookimpl
def pegboard_commands() -> list[object]:
    from pegboard.games.pig.commands import pig

    return [pig]
