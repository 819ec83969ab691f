"""A file of shipped tables, and the command that rebuilds it."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click
import numpy as np

Build = Callable[..., Mapping[str, Any]]


def save(tables: Mapping[str, Any], path: Path) -> None:
    """Write arrays by name, so that a reader never finds half a file."""
    draft = path.with_name(f".{path.name}")
    with draft.open("wb") as file:
        np.savez_compressed(file, **tables)
    draft.replace(path)


def rebuilds(shipped: Path) -> Callable[[Build], click.Command]:
    """Make a command of a function that builds the tables in `shipped`."""

    def command(build: Build) -> click.Command:
        @click.command()
        @click.option("--out", type=Path, default=shipped, help="By default, the shipped file.")
        @click.option("--check", is_flag=True, help="Write nothing, and fail if the file differs.")
        @functools.wraps(build)
        def main(out: Path, check: bool, **options: Any) -> None:
            if not (out.is_file() if check else out.parent.is_dir()):
                raise click.UsageError(f"{out if check else out.parent} does not exist.")
            built = build(**options)
            if not check:
                save(built, out)
            with np.load(out) as file:
                wrong = [name for name in built if not np.array_equal(built[name], file.get(name))]
            if wrong:
                raise click.ClickException(f"{out} differs in {', '.join(wrong)}.")
            click.echo(f"{out} is what this command builds: {out.stat().st_size / 1e6:.1f} MB.")

        return main

    return command
