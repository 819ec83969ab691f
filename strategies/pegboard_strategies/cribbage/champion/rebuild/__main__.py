"""`python -m pegboard_strategies.cribbage.champion.rebuild`: rebuild the shipped tables."""

import click
from tqdm import tqdm

from pegboard_strategies.cribbage.champion.rebuild.rounds import ROUNDS, STUDIES, build
from pegboard_strategies.cribbage.champion.tables import SHIPPED, Arrays
from pegboard_strategies.cribbage.common.table_file import rebuilds


@rebuilds(SHIPPED)
@click.option(
    "--effort",
    type=click.FloatRange(0, 2, min_open=True),
    default=1.0,
    help="How many samples to draw, where the shipped tables have 1.",
)
def main(effort: float) -> Arrays:
    """Build champion's tables by self-play, on one core."""
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(total=sum(ROUNDS + STUDIES), bar_format=layout, disable=None) as bar:
        return build(effort, bar.update)


if __name__ == "__main__":
    main()
