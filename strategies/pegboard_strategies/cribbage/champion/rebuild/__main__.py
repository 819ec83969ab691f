"""`python -m pegboard_strategies.cribbage.champion.rebuild`: rebuild the shipped tables."""

from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from pegboard_strategies.cribbage.champion.rebuild.rounds import ROUNDS, build
from pegboard_strategies.cribbage.champion.tables import SHIPPED, Arrays
from pegboard_strategies.cribbage.common.table_file import save


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default=SHIPPED,
    help="The file to write or check. By default, the one in the package.",
)
@click.option(
    "--effort",
    type=click.FloatRange(0, 2, min_open=True),
    default=1.0,
    help="How many samples to draw, where the shipped tables have 1.",
)
@click.option("--check", is_flag=True, help="Write nothing, and fail if the file differs.")
def main(out: Path, effort: float, check: bool) -> None:
    """Build champion's tables by self-play, on one core."""
    if not (out.is_file() if check else out.parent.is_dir()):
        raise click.BadParameter(
            f"{out if check else out.parent} does not exist.", param_hint="--out"
        )
    with tqdm(
        total=sum(ROUNDS), bar_format="{l_bar}{bar}| {elapsed}<{remaining}", disable=None
    ) as bar:
        built = build(effort, bar.update)
    if not check:
        save(built, out)
        click.echo(f"Wrote {out}: {out.stat().st_size / 1e6:.1f} MB.")
    elif differing := _differences(built, out):
        raise click.ClickException(f"{out} differs in {', '.join(differing)}. Run without --check.")
    else:
        click.echo(f"{out} is what this command builds.")


def _differences(built: Arrays, out: Path) -> list[str]:
    with np.load(out) as file:
        return [
            name
            for name in built
            if name not in file or not np.array_equal(built[name], file[name])
        ]


if __name__ == "__main__":
    main()
