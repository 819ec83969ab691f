"""Asking combinations of principles about positions."""

from pegboard.games.cribbage import discard_view, play_view
from pegboard_strategies.cribbage import Principles
from pegboard_strategies.cribbage.principles.play import Choice, outlook_for
from pegboard_strategies.cribbage.principles.position import position_of
from pegboard_strategies.cribbage.principles.tables import OPTIMIZE, shipped

RANKS = " A23456789TJQK"


def spelt(ranks):
    return "".join(RANKS[rank] for rank in sorted(ranks) if rank)


def ranks_of(hand):
    return [int(hand) >> shift & 15 for shift in (0, 4, 8, 12)]


def plays(principles, kept, sequence="", **position):
    """The rank that the space-separated `principles` play."""
    return RANKS[Principles(*principles.split()).play(play_view(kept, sequence, **position)).rank]


def throws(principles, hand, **position):
    thrown = Principles(*principles.split()).discard(discard_view(hand, **position))
    return spelt(card.rank for card in thrown)


def believes(player, kept, sequence="", aim=OPTIMIZE, **position):
    """The chance of each hand, such as "55TK", that a player thinks the opponent has left."""
    player = Principles(*player.split()) if isinstance(player, str) else player
    batch, lookups = player.batch_of(play_view(kept, sequence, **position)), shipped()[1]
    row = batch.rows[0]
    choice = Choice(position_of(row, lookups.moves), batch.memory[0], player._settings, lookups)
    belief = outlook_for(row, choice, aim).belief
    total = belief["weight"].sum()
    return {spelt(ranks_of(each["hand"])): each["weight"] / total for each in belief}


def ranks_held(belief):
    return set("".join(belief))
