"""Options that several commands share, those of game plugins too."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pegboard.errors import user_path

plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="A plugin file, or a folder of them. May be repeated.",
)


def player_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --plugin and --from. Both arrive in `plugins`."""

    @functools.wraps(command)
    def gathered(*args: Any, plugins: tuple[Path, ...], recorded: Path | None, **rest: Any) -> Any:
        if recorded is not None:
            from pegboard.results.manifest import read_manifest
            from pegboard.results.store import Folder

            read_manifest(Folder(user_path(recorded)))  # refuses any other folder
        return command(*args, plugins=(*plugins, *filter(None, [recorded])), **rest)

    text = "A result folder, whose players can then be named as in its standings."
    option = click.option("--from", "recorded", type=Path, metavar="DIR", help=text)
    return plugin_option(option(gathered))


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

game_option = click.option(
    "--game", metavar="GAME", help="See `pegboard list`. Needed unless --from gives it."
)

rules_option = click.option(
    "--rule", "rules", multiple=True, metavar="KEY=VALUE", help="Set a rule. May be repeated."
)
