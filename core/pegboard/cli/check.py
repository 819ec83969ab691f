"""`pegboard check`."""

import textwrap
from pathlib import Path

import click

from pegboard.commandkit.options import plugin_option
from pegboard.terminal import say


@click.command("check")
@click.argument("file", type=click.Path(path_type=Path))
@plugin_option
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="The time allowed for one decision.",
)
@click.pass_context
def command(
    context: click.Context, /, file: Path, plugins: tuple[Path, ...], timeout: float
) -> None:
    """Try out a plugin: its faults, repeatability and speed.

    Each strategy in FILE, which may be a folder, plays briefly against itself and against the
    game's `random` player. A game in FILE is checked too.
    """
    from pegboard.tournament.check import check

    sound = True
    for finding in check(file, plugins, timeout):
        passed = finding.fault is None and finding.repeatable
        sound &= passed
        game = f" ({finding.game})" if finding.game else ""
        say(f"{finding.player}{game}: {'ok' if passed else 'FAILED'}")
        if finding.games:
            say(f"  faults      {finding.faults:,} in {finding.games:,} games")
            say(f"  repeatable  {'yes' if finding.repeatable else 'no'}")
            say(f"  played      {finding.how}")
            say(f"  speed       {finding.games_a_second:,.0f} games a second, against itself")
        if fault := finding.fault:
            say(f"  {'first fault' if finding.games else 'cannot play'} {fault.message}")
            details = f"It saw {fault.view}\n" * bool(fault.view) + fault.traceback
            if details:
                say(textwrap.indent(details.rstrip(), "    "))
    context.exit(int(not sound))
