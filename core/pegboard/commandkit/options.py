"""Options that several commands share, those of game plugins too."""

from pathlib import Path

import click

plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="A plugin file, or a folder of them. May be repeated.",
)

seed_option = click.option("--seed", type=int, metavar="N", help="The seed of the dice or cards.")

games_option = click.option(
    "--games", metavar="N", help="Games for each pairing, half in each seat."
)

workers_option = click.option(
    "--workers",
    type=click.IntRange(min=0),
    metavar="N",
    help="Worker processes; 0 plays in this one, for a debugger.  [default: one a core]",
)
