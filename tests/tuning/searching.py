"""Small searches of Pig to 30, whose tables are quick to make."""

import pegboard
from pegboard.games import pig

RULES = {"goal": 30}
MINE = """
import os, pathlib
import pegboard

@pegboard.strategy("pig")
def limit(view, n=4, idle=0.5, mood="calm"):
    return view.turn_total < n + {"calm": 0, "shy": -20, "wild": 1}[mood]
"""


def tune(strategy="hold_at(4)", **keys):
    usual = {"game": "pig", "rules": RULES, "vary": {"n": (2, 30)}, "games": 4_000}
    return pegboard.tune(strategy, **usual | {"workers": 0, "progress": False} | keys)


def exact(one, other, **keys):
    """The win rate over both seats."""
    return (pig.exact(one, other, **RULES, **keys) + 1 - pig.exact(other, one, **RULES, **keys)) / 2


def phase(tuned, name):
    return tuned.candidates[tuned.candidates.phase == name]
