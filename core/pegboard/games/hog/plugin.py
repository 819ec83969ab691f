"""The hooks that register Hog. Each imports only what it is asked for."""

import pegboard


@pegboard.hookimpl
def pegboard_games() -> list[object]:
    from pegboard.games.hog.game import Hog

    return [Hog]


@pegboard.hookimpl
def pegboard_commands() -> list[object]:
    from pegboard.games.hog.commands import hog

    return [hog]
