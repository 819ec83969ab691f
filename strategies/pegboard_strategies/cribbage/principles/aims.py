"""The three aims, and acquisition and prevention, which carry two of them further.

Each gives the worth of the card in slot `index`; more is better.
"""

from typing import NamedTuple

import pegboard
from pegboard_strategies.cribbage.common.terms import Floats
from pegboard_strategies.cribbage.principles.look_ahead import Model, rest_of_play, this_turn
from pegboard_strategies.cribbage.principles.position import Belief, Position
from pegboard_strategies.cribbage.principles.switches import Switches
from pegboard_strategies.cribbage.principles.tables import ATTACK, DEFEND, OPPONENT, OWN, Lookups


class Outlook(NamedTuple):
    """A position, and what we believe of the opponent."""

    lookups: Lookups
    position: Position
    belief: Belief
    model: Model


@pegboard.kernel
def optimization(at: Outlook, index: int) -> float:
    """The expected difference over the rest of the play."""
    pegs = rest_of_play(at.lookups, at.position, index, at.belief, at.model)
    return pegs.own - pegs.opponent


@pegboard.kernel
def maximization(at: Outlook, index: int) -> float:
    """Our expected points for this turn."""
    return this_turn(at.lookups.moves, at.position, index, at.belief, at.model).own


@pegboard.kernel
def minimization(at: Outlook, index: int) -> float:
    """Less the opponent's expected points for its reply."""
    return -this_turn(at.lookups.moves, at.position, index, at.belief, at.model).opponent


@pegboard.kernel
def acquisition(at: Outlook, index: int) -> float:
    """Our expected points, with all that the card sets up and all that the kept cards score."""
    return rest_of_play(at.lookups, at.position, index, at.belief, at.model).own


@pegboard.kernel
def prevention(at: Outlook, index: int) -> float:
    """Less the opponent's expected points, on this card and on those that we are left with."""
    return -rest_of_play(at.lookups, at.position, index, at.belief, at.model).opponent


@pegboard.kernel
def worth_in_play(aim: int, on: Switches, at: Outlook, index: int) -> float:
    """A card's worth to the principle that serves `aim`."""
    if aim == ATTACK:
        return acquisition(at, index) if on.acquisition else maximization(at, index)
    if aim == DEFEND:
        return prevention(at, index) if on.prevention else minimization(at, index)
    return optimization(at, index)


@pegboard.kernel
def weighs_all_kept_hands(aim: int, on: Switches) -> bool:
    """Acquisition and prevention rest on what opponents keep, with or without scope."""
    return (aim == ATTACK and on.acquisition) or (aim == DEFEND and on.prevention)


@pegboard.kernel
def pegging_term(aim: int, pegs: Floats) -> float:
    """What an aim adds to a discard whose kept hand is expected to peg `pegs`."""
    own, opponent = float(pegs[OWN]), float(pegs[OPPONENT])
    if aim == ATTACK:
        return own
    return -opponent if aim == DEFEND else own - opponent
