"""Goofspiel, a game plugin in plain Python.

Each player holds the cards 1 to 13, and a third set is shuffled as prizes. For each prize, both
bid a card in secret. The higher bid takes the prize's points, and equal bids throw it away.
"""

from dataclasses import dataclass
from typing import Any

import pegboard

SEATS = (1, 2)
MOST_CARDS = 100

TEMPLATE = '''\
import pegboard


@pegboard.strategy("goofspiel")
def $name(view):
    """Return a card of view.legal. The view also has prize, prizes_left and opponent_cards."""
    return min(view.legal, key=lambda card: abs(card - view.prize))
'''


@dataclass(frozen=True)
class Goofspiel(pegboard.Game):
    """The fields are the keys of a config's [rules]."""

    name = "goofspiel"
    methods = ("bid",)
    columns = ("ties",)
    template = TEMPLATE

    cards: int = 13

    def __post_init__(self) -> None:
        if not 1 <= self.cards <= MOST_CARDS:
            raise pegboard.PegboardError(f"cards is from 1 to {MOST_CARDS}, not {self.cards}.")

    def play(self, table: pegboard.Table) -> int | None:
        """Play one game, and return the winning seat or None for a draw."""
        deck = range(1, self.cards + 1)
        hands = {seat: list(deck) for seat in SEATS}
        prizes = table.luck().permutation(deck).tolist()
        table.columns["ties"] = 0
        while prizes:
            table.round += 1
            prize = prizes.pop()
            left, bids = tuple(sorted(prizes)), {}  # sorted, as their order is a secret
            for seat in SEATS:
                theirs = tuple(hands[3 - seat])
                bids[seat] = table.ask(
                    seat, "bid", hands[seat], prize=prize, prizes_left=left, opponent_cards=theirs
                )
            for seat, bid in bids.items():
                hands[seat].remove(bid)
                points = prize if bid > bids[3 - seat] else 0
                table.record(seat, "bid", f"{bid} for the {prize}", points)
            table.columns["ties"] += bids[1] == bids[2]
        if table.scores[1] == table.scores[2]:
            return None
        return 1 if table.scores[1] > table.scores[2] else 2


@pegboard.hookimpl
def pegboard_games() -> list[type[pegboard.Game]]:
    """Register the game."""
    return [Goofspiel]


@pegboard.strategy("goofspiel", name="random")
def any_card(view: Any) -> int:
    """Bid any card."""
    card: int = view.legal[view.rng.integers(len(view.legal))]
    return card


@pegboard.strategy("goofspiel")
def face_value(view: Any, extra: int = 0) -> int:
    """Bid the prize's own value plus `extra`, or else the lowest card."""
    bid: int = view.prize + extra
    return bid if bid in view.legal else int(min(view.legal))
