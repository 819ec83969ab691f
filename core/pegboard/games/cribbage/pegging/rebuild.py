"""`python -m pegboard.games.cribbage.pegging.rebuild`: solve the pegging game, and ship that."""

from pathlib import Path

import click
import numpy as np

import pegboard
from pegboard.commandkit import progress_bar
from pegboard.games.cribbage.batch import Batch
from pegboard.games.cribbage.cards import DEALT, DECK, KEPT, USUAL_GOAL
from pegboard.games.cribbage.pegging.files import SHIPPED, save, shipped
from pegboard.games.cribbage.pegging.game import PeggingGame
from pegboard.games.cribbage.pegging.hands import KEEPS, number_of
from pegboard.games.cribbage.pegging.policy import condense, pack, plan_of
from pegboard.games.cribbage.pegging.situations import pegging_situations
from pegboard.games.cribbage.pegging.solver import Solver
from pegboard.games.cribbage.pegging.terms import DEALER, PONE, ROLES, Array, Arrays
from pegboard.games.cribbage.views import blank_rows

GOOD_PLAYER = "champion"
SEED = 31
DEALS, DEALS_AT_ONCE = 500_000, 10_000
STEPS, STEPS_BETWEEN_SAVES = 60, 10


def count_keeps(deals: int) -> Array:
    """By role, how often a good player keeps each hand in a game's first deal; and once more."""
    player, generator = pegboard.player(GOOD_PLAYER, game="cribbage"), np.random.default_rng(SEED)
    counts = np.ones((len(ROLES), KEEPS))
    for done in range(0, deals, DEALS_AT_ONCE):
        rows = blank_rows(min(DEALS_AT_ONCE, deals - done))
        dealt = generator.random((len(rows), len(DECK))).argsort(axis=1)[:, :DEALT]
        rows["hand"], rows["goal"] = dealt, USUAL_GOAL
        for role in ROLES:
            rows["is_dealer"] = role
            thrown = player.discard_batch(Batch(rows, np.zeros((len(rows), player.memory_size))))
            kept = dealt[(dealt[:, :, None] != thrown[:, None, :]).all(axis=2)].reshape(-1, KEPT)
            counts[role] += np.bincount(number_of(kept), minlength=KEEPS)
    return counts


def solve(solver: Solver, steps: int, checkpoint: Path) -> Arrays:
    """What to ship after so many steps, of which `checkpoint` may hold some."""
    game = solver.game
    if checkpoint.exists():
        solver.resume(checkpoint)
    with progress_bar(True, total=steps, initial=min(solver.steps, steps), unit="step") as bar:
        while solver.steps < steps:
            solver.step()
            if solver.steps % STEPS_BETWEEN_SAVES == 0 or solver.steps == steps:
                solver.save(checkpoint)
            bar.update()
    pegging = condense(game, solver.plans)
    most = [game.respond(role, plan_of(pegging, 1 - role))[0] for role in ROLES]
    figures = {"keeps": game.keeps, "value_bounds": np.array([-most[PONE], most[DEALER]])}
    return game.situations | figures | pack(pegging)


@click.command()
@click.option("--out", type=Path, default=SHIPPED, help="By default, the shipped file.")
@click.option("--steps", type=click.IntRange(1), default=STEPS, show_default=True)
@click.option(
    "--checkpoint",
    type=Path,
    default="pegging-checkpoint.npz",
    show_default=True,
    help="Where to save the work, 600 MB, and to resume it from.",
)
@click.option(
    "--new-keeps",
    is_flag=True,
    help=f"Count the keeps afresh from {GOOD_PLAYER}'s discards. That changes the game.",
)
def main(out: Path, steps: int, checkpoint: Path, new_keeps: bool) -> None:
    """Solve the pegging game on one core. Run it again to resume, or with more --steps."""
    for path in (out, checkpoint):
        if not path.parent.is_dir():
            raise click.UsageError(f"{path.parent} does not exist.")
    keeps = count_keeps(DEALS) if new_keeps else shipped()["keeps"]
    try:
        solution = solve(Solver(PeggingGame(pegging_situations(), keeps)), steps, checkpoint)
    except pegboard.PegboardError as error:
        raise click.ClickException(str(error)) from None
    save(solution, out)
    low, high = solution["value_bounds"]
    click.echo(f"The dealer outpegs pone by {low:.4f} to {high:.4f} points a deal.")
    click.echo(
        f"{out} is exploitable by {(high - low) / 2:.4f}: {out.stat().st_size / 1e6:.1f} MB."
    )


if __name__ == "__main__":
    main()
