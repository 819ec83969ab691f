"""Finding the equilibrium, by discounted counterfactual regret minimization.

The regrets are discounted as in Brown and Sandholm's DCFR, and never fall below zero, as in CFR+.
"""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pegboard import PegboardError
from pegboard.games.cribbage.pegging.files import save
from pegboard.games.cribbage.pegging.game import PeggingGame
from pegboard.games.cribbage.pegging.terms import ROLE_NAMES, ROLES, Arrays, Plan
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
            self._learn(role, discount, self.steps**AVERAGE_POWER)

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

    def _learn(self, role: int, discount: float, weight: float) -> None:
        own, opposing = self._regrets[role], self._regrets[1 - role]
        self.game.learn(role, own, opposing, discount, self.plans[1 - role], weight)

    def _progress(self) -> Arrays:
        kinds = {"plan": self.plans, "regrets": self._regrets}
        return {f"{ROLE_NAMES[role]}_{kind}": kinds[kind][role] for kind in kinds for role in ROLES}

    def _problem(self) -> Arrays:
        game = self.game
        return {
            "model": np.array([]),
            "keeps": game.keeps.astype(np.float32),
            "deck": game.tree.deck,
            "worth": np.array(game.worth),
        }


class LeaningSolver(Solver):
    """Its plans punish a `model`, a plan for each role, as far as that is safe.

    Each meets the model with the chance `trust`, and otherwise a rival who learns to beat it. This
    is the restricted Nash response of Johanson, Zinkevich and Bowling.
    """

    def __init__(self, game: PeggingGame, model: Sequence[Plan], trust: float) -> None:
        super().__init__(game)
        self._rivals = [blank_plan(game.tree, role) for role in ROLES]
        self._model = [game.traffic(role, plan) for role, plan in enumerate(model)]
        for traffic in self._model:
            traffic *= trust / (1 - trust)

    def _learn(self, role: int, discount: float, weight: float) -> None:
        own, rival = self._regrets[role], self._rivals[1 - role]
        met = self.game.traffic(1 - role, rival)
        met += self._model[1 - role]
        self.game.learn(role, own, met, discount)
        self.game.learn(1 - role, rival, own, discount, self.plans[role], weight)

    def _progress(self) -> Arrays:
        return super()._progress() | {f"{ROLE_NAMES[r]}_rival": self._rivals[r] for r in ROLES}

    def _problem(self) -> Arrays:
        return super()._problem() | {"model": np.array([zlib.crc32(m.data) for m in self._model])}
