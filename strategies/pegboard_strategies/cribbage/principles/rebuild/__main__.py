"""Rebuild every table of `principles` from nothing but a seed."""

from pathlib import Path

import click

from pegboard_strategies.cribbage.common.table_file import save
from pegboard_strategies.cribbage.principles.rebuild.building import build
from pegboard_strategies.cribbage.principles.tables import FILE


@click.command(help=__doc__)
@click.option("--seed", default=0, type=click.IntRange(0), show_default=True)
@click.option(
    "--deals",
    default=400_000,
    type=click.IntRange(1_000),
    show_default=True,
    help="Deals for each role in each round of discards. A quarter as many test each aim.",
)
@click.option(
    "--out",
    default=FILE,
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Where to write them. By default, over the shipped file.",
)
def main(seed: int, deals: int, out: Path) -> None:
    learned = build(seed, deals, report=lambda step: click.echo(step, err=True))
    save(learned._asdict(), out)
    click.echo(f"Wrote {out}")


if __name__ == "__main__":
    main()
