"""`python -m pegboard_strategies.cribbage.principles.rebuild`."""

import click

from pegboard_strategies.cribbage.common.table_file import rebuilds
from pegboard_strategies.cribbage.principles.rebuild.building import build
from pegboard_strategies.cribbage.principles.tables import FILE


@rebuilds(FILE)
@click.option("--seed", default=0, type=click.IntRange(0), show_default=True)
@click.option(
    "--deals",
    default=400_000,
    type=click.IntRange(1_000),
    show_default=True,
    help="Deals for each role in each round of discards. A quarter as many test each aim.",
)
def main(seed: int, deals: int) -> dict[str, object]:
    """Rebuild every table of `principles` from nothing but a seed."""
    return build(seed, deals, report=lambda step: click.echo(step, err=True))._asdict()


if __name__ == "__main__":
    main()
