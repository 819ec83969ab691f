"""The pegging game for one deck and one table of keeps, and the questions that a pass answers."""

import math
from functools import cached_property

import numpy as np

from pegboard.games.cribbage.cards import KEPT
from pegboard.games.cribbage.pegging.endings import DIFFERENCE, tabulate_endings
from pegboard.games.cribbage.pegging.hands import COPIES
from pegboard.games.cribbage.pegging.sweep import Aim, Task, sweep
from pegboard.games.cribbage.pegging.terms import DEALER, MOVES, PONE, Array, Arrays, Plan
from pegboard.games.cribbage.pegging.tree import FULL_DECK, blank_plan, grow

NO_PLAN = np.zeros(0, np.float32)
MOST_FITTING_ROUNDS = 1_000


class PeggingGame:
    """Each role's keep is drawn as often as `keeps` has it, and the two never share a card.

    `worth` is what a point of each role's is to the dealer. Pone's payoff is the opposite.
    """

    def __init__(
        self,
        situations: Arrays,
        keeps: Array,
        deck: tuple[int, ...] = FULL_DECK,
        worth: tuple[int, int] = DIFFERENCE,
    ) -> None:
        self.situations, self.worth = situations, worth
        self.tree = grow(situations, deck)
        possible = (self.tree.deck >= COPIES).all(axis=1)
        self.keeps = keeps * possible / (keeps * possible).sum(axis=1, keepdims=True)
        """By role, the chance of each keep."""

    @cached_property
    def deals(self) -> Array:
        """The chance of each two keeps, pone's first."""
        return np.asarray(self.weights[PONE, :, None] * self._ways(COPIES) * self.weights[DEALER])

    @cached_property
    def weights(self) -> Array:
        """By role and keep. Two keeps' chance is the product of their weights and their ways."""
        kept = self.keeps.any(axis=0)
        ways, keeps = self._ways(COPIES[kept]), self.keeps[:, kept]
        pone, dealer = keeps
        for _ in range(MOST_FITTING_ROUNDS):
            pone = keeps[PONE] / (ways @ dealer)
            if np.allclose(dealer * (ways @ pone), keeps[DEALER], rtol=1e-7, atol=0):
                weights = np.zeros(self.keeps.shape)
                weights[:, kept] = pone, dealer
                return weights
            dealer = keeps[DEALER] / (ways @ pone)
        raise ValueError("one deck cannot give both roles their keeps that often")

    @cached_property
    def _endings(self) -> Array:
        return tabulate_endings(self.situations, self.worth)

    def value(self, role: int, own: Plan, opposing: Plan) -> float:
        """What `role` makes a deal by one plan against another."""
        return self._sweep(role, Aim.FOLLOW, own, opposing)

    def respond(self, role: int, opposing: Plan) -> tuple[float, Plan]:
        """The most that `role` can make against a plan; and how far each slot falls short.

        A shortfall times the slot's `traffic` is the points a deal that are lost there.
        """
        shortfalls = blank_plan(self.tree, role)
        return self._sweep(role, Aim.RESPOND, shortfalls, opposing), shortfalls

    def traffic(self, role: int, plan: Plan) -> Plan:
        """For each slot, its keep's weight times the chance that `plan` plays the keep that way."""
        found = blank_plan(self.tree, role)
        self._sweep(1 - role, Aim.FOLLOW, blank_plan(self.tree, 1 - role), plan, (found, 1, 0))
        return found

    def learn(
        self,
        role: int,
        regrets: Plan,
        opposing: Plan,
        discount: float,
        average: Plan,
        weight: float,
    ) -> None:
        """Discount and add to the `regrets` of `role`. Add the other's traffic to `average`."""
        self._sweep(role, Aim.LEARN, regrets, opposing, (average, weight, discount))

    def _ways(self, copies: Array) -> Array:
        """For each two keeps, in how many ways their eight cards can be drawn one by one."""
        ways = np.ones((len(copies), len(copies)))
        for rank in range(1, MOVES):
            drawn = np.array([math.perm(self.tree.deck[rank], n) for n in range(2 * KEPT + 1)])
            ways *= drawn[copies[:, rank, None] + np.arange(KEPT + 1)][:, copies[:, rank]]
        return ways

    def _sweep(
        self,
        role: int,
        aim: Aim,
        own: Plan,
        opposing: Plan,
        learning: tuple[Plan, float, float] = (NO_PLAN, 0, 0),
    ) -> float:
        worth = np.array(self.worth, np.float32) * (1 if role == DEALER else -1)
        average, weight, discount = learning[0], np.float32(learning[1]), np.float32(learning[2])
        task = Task(
            role, aim.value, own, opposing, self._endings[role], worth, average, weight, discount
        )
        return float(self.weights[role] @ sweep(self.tree, task, self.weights[1 - role]))
