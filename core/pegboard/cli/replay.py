"""`pegboard replay`."""

from pathlib import Path

import click

from pegboard.commandkit.options import plugin_option
from pegboard.terminal import say


@click.command("replay")
@click.argument("folder", metavar="DIR")
@click.argument("player_1")
@click.argument("player_2")
@click.argument("trial", type=int)
@plugin_option
def command(
    folder: str, player_1: str, player_2: str, trial: int, plugins: tuple[Path, ...]
) -> None:
    """Show one game of a result folder, move by move.

    PLAYER_1 is the one in the first seat. The game is played again, so the strategies must still
    be at hand: if their files have moved, say where with --plugin.
    """
    from pegboard.api.results import load
    from pegboard.gamekit.columns import DRAW

    names = player_1, player_2
    game = load(folder)._replay(names, trial, plugins)
    say("\n".join(game.story))
    if game.fault:
        say(f"\n{game.fault.player} forfeits: {game.fault.message}\nIt saw {game.fault.view}")
        say(game.fault.traceback.rstrip())
    winner, scores = game.row["winner"], (game.row["score_1"], game.row["score_2"])
    if winner == DRAW:
        say(f"\nA draw, {scores[0]} to {scores[1]}.")
    else:
        say(f"\n{names[winner]} wins, {scores[winner]} to {scores[1 - winner]}.")
