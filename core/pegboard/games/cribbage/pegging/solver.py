"""Finding the equilibrium, by discounted counterfactual regret minimization.

The regrets are discounted as in Brown and Sandholm's DCFR, and never fall below zero, as in CFR+.
"""

from pathlib import Path

import numpy as np

from pegboard import PegboardError
from pegboard.games.cribbage.pegging.files import save
from pegboard.games.cribbage.pegging.game import PeggingGame
from pegboard.games.cribbage.pegging.terms import ROLE_NAMES, ROLES, Arrays
from pegboard.games.cribbage.pegging.tree import blank_plan

REGRET_POWER, AVERAGE_POWER = 1.5, 4


class Solver:
    """Its `plans` come nearer to an equilibrium of `game` with each `step`."""

    def __init__(self, game: PeggingGame) -> None:
        self.game, self.steps = game, 0
        self.plans = [blank_plan(game.tree, role) for role in ROLES]
        self._regrets = [blank_plan(game.tree, role) for role in ROLES]

    def step(self) -> None:
        """Let each role learn once."""
        discount = 1 - 1 / (self.steps**REGRET_POWER + 1)
        self.steps += 1
        for role in ROLES:
            own, opposing, average = (
                self._regrets[role],
                self._regrets[1 - role],
                self.plans[1 - role],
            )
            self.game.learn(role, own, opposing, discount, average, self.steps**AVERAGE_POWER)

    def save(self, path: Path) -> None:
        """Write all that `resume` needs."""
        save(self._progress() | self._problem() | {"steps": np.array(self.steps)}, path, pack=False)

    def resume(self, path: Path) -> None:
        """Go on from where a solver of the same game was saved."""
        try:
            with np.load(path) as file:
                if not all(np.array_equal(file[key], one) for key, one in self._problem().items()):
                    raise ValueError("it is of another game")
                for name, plan in self._progress().items():
                    plan[:] = file[name]
                self.steps = int(file["steps"])
        except Exception as error:
            raise PegboardError(
                f"cannot resume from {path}: {error}. Delete it, or name another file."
            ) from None

    def _progress(self) -> Arrays:
        kinds = {"plan": self.plans, "regrets": self._regrets}
        return {f"{ROLE_NAMES[role]}_{kind}": kinds[kind][role] for kind in kinds for role in ROLES}

    def _problem(self) -> Arrays:
        game = self.game
        return {
            "keeps": game.keeps.astype(np.float32),
            "deck": game.tree.deck,
            "worth": np.array(game.worth),
        }
