"""Players that pay no heed to the scores."""

import pegboard
from pegboard.games import pig


@pegboard.strategy("pig")
def hold_at(view: pig.View, n: int = 20) -> bool:
    """Roll until the turn is worth `n`."""
    return view.turn_total < n


@pegboard.strategy("pig")
def expectation(view: pig.View) -> bool:
    """Roll while the next roll's expected gain is at least its expected loss."""
    rules = view.rules
    gain = sum(points * ways for points, ways in enumerate(rules.ways))
    loss = view.turn_total * (len(rules.throws) - sum(rules.ways))
    return loss + (view.score if rules.dice > 1 else 0) <= gain


@pegboard.strategy("pig", name="roll_times")
class RollTimes:
    """Roll `n` times a turn, whatever comes up."""

    def __init__(self, n: int = 5) -> None:
        if n < 1:
            raise pegboard.InvalidCombination(
                f"n is {n}, but must be at least 1: the first roll is compulsory."
            )
        self.n = n

    def roll(self, view: pig.View) -> bool:
        return len(view.history[-1].rolls) < self.n


@pegboard.strategy("pig")
def random(view: pig.View, p: float = 0.5) -> float:
    """Roll with chance `p`."""
    if not 0 <= p <= 1:
        raise pegboard.InvalidCombination(f"p is {p}, but a chance must be from 0 to 1.")
    return p
