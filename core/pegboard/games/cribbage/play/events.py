"""The events of a replay, read from the log of a deal."""

from collections.abc import Iterator, Sequence

from pegboard.gamekit.heat import Event
from pegboard.games.cribbage.cards import THROWN, cards_of, spell
from pegboard.games.cribbage.play.rules import Happening, State


def events_of_deal(state: State, earlier: Sequence[Event]) -> list[Event]:
    """The events of the deal just played, with the scores carried on from the `earlier` ones."""
    scores = [earlier[-1].score_1, earlier[-1].score_2] if earlier else [0, 0]
    events = []
    for seat, name, codes, points in _happenings(state):
        scores[seat] = min(scores[seat] + points, int(state["goal"]))
        detail = spell(cards_of(codes))
        events.append(Event(int(state["deals"]), seat + 1, name, detail, points, *scores))
    return events


def _happenings(state: State) -> Iterator[tuple[int, str, list[int], int]]:
    seats = (1 - int(state["dealer"]), int(state["dealer"]))
    for seat in seats:
        yield seat, "deal", sorted(state["dealt"][seat]), 0
    for seat in seats:
        thrown = sorted(state["crib"][THROWN * seat : THROWN * (seat + 1)])
        if cards_of(thrown):
            yield seat, "discard", thrown, 0
    moves = iter(state["move_card"])
    for index in range(state["events"]):
        kind, seat = Happening(state["event_kind"][index]), int(state["event_seat"][index])
        shown = {
            Happening.CUT: [state["starter"]],
            Happening.HAND: sorted(state["kept"][seat]),
            Happening.CRIB: sorted(state["crib"]),
        }
        codes = [next(moves)] if kind in (Happening.PLAY, Happening.GO) else shown.get(kind, [])
        yield seat, kind.name.lower(), codes, int(state["event_points"][index])
