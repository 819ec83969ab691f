"""Mueller's two figures for the lead, against the equilibria of the pegging game and his case."""

from benchmarks.measuring import report
from pegboard.games.cribbage.pegging.files import shipped
from pegboard.games.cribbage.pegging.game import PeggingGame
from pegboard.games.cribbage.pegging.openings import openings
from pegboard.games.cribbage.pegging.policy import load_pegging, plan_of
from pegboard.games.cribbage.pegging.solver import Solver
from pegboard.games.cribbage.pegging.terms import ROLES, Plan

ONLY_THE_DEALERS_POINTS = (0, 1)
"""Pone minimizes them and the dealer maximizes them."""
STEPS = 30


def show(case: str, game: PeggingGame, plans: list[Plan]) -> None:
    """Print how the play begins, and how near the plans are to an equilibrium."""
    found = openings(game, plans)
    slack = sum(game.respond(role, plans[1 - role])[0] for role in ROLES) / len(ROLES)
    report(case, f"exploitable by {slack:.4f}")
    report("  the dealer pairs the lead", f"{found.pair_the_lead:.1%}")
    report("  pone leads from a pair", f"{found.lead_from_pair:.1%}")


def main() -> None:
    """Read the shipped equilibrium, and solve his case."""
    game = PeggingGame(shipped(), shipped()["keeps"])
    show("For the difference", game, [plan_of(load_pegging(), role) for role in ROLES])
    solver = Solver(PeggingGame(shipped(), shipped()["keeps"], worth=ONLY_THE_DEALERS_POINTS))
    for _ in range(STEPS):
        solver.step()
    show("For the dealer's points", solver.game, solver.plans)


if __name__ == "__main__":
    main()
