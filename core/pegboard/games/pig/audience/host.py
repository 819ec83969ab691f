"""Pig at a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pegboard.gamekit import Event, Host, IllegalMove
from pegboard.games.pig.audience.turns import Move, moves
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.views import View

BAR_WIDTH = 40
WORDS = {"r": True, "roll": True, "h": False, "hold": False}


class PigHost(Host):
    """Tells the person's turn roll by roll, and each other turn in a line."""

    def __init__(self, names: tuple[str, ...], seat: int, rules: Rules) -> None:
        super().__init__(names, seat)
        self._goal = rules.goal

    def news(self, events: Sequence[Event], told: int) -> Iterator[str]:
        for _, grouped in groupby(list(moves(events))[told:], key=lambda move: move.event.round):
            turn = list(grouped)
            event = turn[0].event
            if event.seat != self.seat:
                yield self._others_turn(turn[-1])
                continue
            if len(turn[0].throws) == 1 and event.detail:
                scores = list(event.scores)
                scores[self.seat - 1] -= event.points
                yield from ("", *bars(self.names, scores, self._goal))
            yield from (move.told("You", "") for move in turn)

    def position(self, method: str, view: View) -> Iterator[str]:
        if view.turns_left is not None:
            yield f"Turns left after this one: {view.turns_left - 1}."

    def prompt(self, method: str, view: View) -> str:
        reach = view.score + view.turn_total
        return f"Turn total {view.turn_total}, which would make {reach}. Roll or hold? [r/h]"

    def read(self, method: str, view: View, text: str) -> bool:
        if (word := text.strip().casefold()) not in WORDS:
            raise IllegalMove("Type r to roll, or h to hold.")
        return WORDS[word]

    def _others_turn(self, last: Move) -> str:
        rolls = ", ".join("+".join(map(str, throw)) for throw in last.throws)
        endings = {"hold": f" and banks {last.total}", "bust": ": bust", "forfeit": " and forfeits"}
        ending = endings.get(last.event.event, "")
        wiped = f", and loses the {-last.event.points} banked" * (last.event.points < 0)
        return f"{self.names[last.event.seat - 1]} rolls {rolls}{ending}{wiped}."


def bars(names: Sequence[str], scores: Sequence[int], goal: int | None) -> Iterator[str]:
    """A line for each player, with a bar that is full at the goal."""
    full, width = goal or max(*scores, 1), max(map(len, names))
    for name, score in zip(names, scores, strict=True):
        bar = ("#" * min(BAR_WIDTH * score // full, BAR_WIDTH)).ljust(
            BAR_WIDTH, "." if goal else " "
        )
        yield f"  {name:{width}}  {score:3}  {bar}".rstrip()
