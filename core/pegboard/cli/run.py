"""`pegboard run`."""

from inspect import unwrap
from pathlib import Path

import click

from pegboard.api.outcome import print_faults, print_standings
from pegboard.commandkit.options import games_option, plugin_option, seed_option, workers_option
from pegboard.terminal import note


@click.command("run")
@click.argument("config")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The result folder.  [default: results/CONFIG]",
)
@games_option
@seed_option
@workers_option
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@plugin_option
@click.option("--overwrite", is_flag=True, help="Replace the games that the folder holds.")
@click.pass_context
def command(context: click.Context, /, config: str, out: Path | None, **options: object) -> None:
    """Play a tournament and print the standings.

    CONFIG is a TOML file, or the name of a shipped one (see `pegboard list`). Games that the
    folder already holds are kept, so the same command carries on after an interruption.
    """
    from pegboard.api.run import run

    try:
        results = unwrap(run)(config, out, **options)
    except KeyboardInterrupt:
        note("The games so far are saved. The same command carries on.")
        raise
    print_standings(results)
    assert results.path is not None
    folder = out or results.path.relative_to(Path.cwd())
    faulted = print_faults(results, folder)
    note(f"\nThe results are in {folder}")
    context.exit(int(faulted))
