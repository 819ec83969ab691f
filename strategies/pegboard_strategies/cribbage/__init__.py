"""The shipped cribbage players. The classes are public, to be subclassed."""

from pegboard_strategies.cribbage.champion.player import Champion
from pegboard_strategies.cribbage.equilibrium import Equilibrium
from pegboard_strategies.cribbage.plain import Greedy, Random
from pegboard_strategies.cribbage.principles.strategy import Principles

__all__ = ["Champion", "Equilibrium", "Greedy", "Principles", "Random"]
