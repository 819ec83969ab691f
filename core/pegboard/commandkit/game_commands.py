"""What the commands of a game with rules and pictures have in common."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from pegboard.commandkit.options import player_options
from pegboard.commandkit.players import recorded_rules
from pegboard.errors import PegboardError

Command = Callable[..., None]

PICTURES = (".png", ".svg", ".pdf")
DOTS_AN_INCH = 150


def rule_options(game: str, rules: Mapping[str, tuple[type, str]]) -> Callable[[Command], Command]:
    """A decorator for `player_options` and an option for each rule, given as its type and help.

    The rules that were set, or else those of `--from`, arrive as one dict, `rules`.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathered(**options: Any) -> None:
            given = {name: options.pop(name) for name in rules}
            given = {name: rule for name, rule in given.items() if rule is not None}
            played, recorded = recorded_rules(options["plugins"])
            command(rules=given or (recorded if played == game else {}), **options)

        decorated = player_options(gathered)
        for name, (kind, text) in reversed(list(rules.items())):
            metavar = "N" if kind is int else "NAME"
            decorated = click.option(f"--{name}", type=kind, metavar=metavar, help=text)(decorated)
        return decorated

    return decorate


def figure_option(default: str) -> Callable[[Command], Command]:
    """A decorator for --out, the file to give to `save_figure`."""
    kind, text = click.Path(dir_okay=False, path_type=Path), "The picture: .png, .svg or .pdf."
    return click.option("--out", type=kind, default=default, show_default=True, help=text)


def save_figure(path: Path, draw: Callable[[], Any]) -> None:
    """Write the Matplotlib figure that `draw` makes, once the file's name has been checked."""
    if path.suffix.casefold() not in PICTURES:
        raise PegboardError(f"{path}: a plot's name must end in one of {', '.join(PICTURES)}.")
    figure = draw()
    try:
        figure.savefig(path, dpi=DOTS_AN_INCH)
    except OSError as error:
        raise PegboardError(
            f"cannot write {path}: {error.strerror}. Choose another --out."
        ) from None
