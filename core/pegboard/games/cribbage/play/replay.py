"""A replay: its events, from the log of each deal, and those told as players call a game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from pegboard.gamekit import Event
from pegboard.games.cribbage.calls import itemize_hand, name_play
from pegboard.games.cribbage.cards import KEPT, MOST_COUNT, THROWN, Card, cards_of, spell
from pegboard.games.cribbage.notation import parse_cards
from pegboard.games.cribbage.play.rules import Happening, State

ACTION_WIDTH = 58
PLURALS = {"fifteen": "fifteens", "pair": "pairs", "run": "runs"}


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


def narrate(events: Sequence[Event], names: tuple[str, ...]) -> Iterator[str]:
    """The lines of a replay, a paragraph for each deal."""
    width = max(map(len, names))
    for number, grouped in groupby(events, key=lambda event: event.round):
        deal = list(grouped)
        first, dealer = deal[0], names[deal[1].seat - 1]
        if number > 1:
            yield ""
        standing = f"{names[0]} {first.score_1}, {names[1]} {first.score_2}"
        yield f"Deal {number}: {dealer} deals. {standing}."
        for event, action in _actions(deal):
            points = f"{event.points:+3d}  {event.score_1}-{event.score_2}" * bool(event.points)
            yield f"  {names[event.seat - 1]:{width}}  {action:{ACTION_WIDTH}}{points}".rstrip()


def _actions(deal: Sequence[Event]) -> Iterator[tuple[Event, str]]:
    pile: list[Card] = []
    played = 0
    for event, following in zip(deal, [*deal[1:], None], strict=True):
        cards = parse_cards(event.detail)
        if event.event in ("deal", "discard"):
            yield event, f"{'is dealt' if event.event == 'deal' else 'throws'} {event.detail}"
        elif event.event == "cut":
            starter = cards[0]
            yield event, f"turns up {starter}" + ": his heels" * bool(event.points)
        elif event.event == "play":
            pile += cards
            played += 1
            count, reasons = sum(card.value for card in pile), ", ".join(name_play(pile))
            yield event, f"plays {event.detail}, count {count}" + f": {reasons}" * bool(reasons)
            pile = [] if count == MOST_COUNT else pile
        elif event.event == "last":
            pile = []
            yield event, "takes the last card" if played == 2 * KEPT else "takes the go"
        elif event.event != "go":
            shown = _count_of(cards, starter, event.event == "crib")
            yield event, f"{event.event} {event.detail} with {starter}: {shown}"
        # A player who takes the go does not say it first.
        elif following is None or (following.event, following.seat) != ("last", event.seat):
            yield event, "says go"


def _count_of(hand: Sequence[Card], starter: Card, crib: bool) -> str:
    points: Counter[str] = Counter()
    for item in itemize_hand(hand, starter, crib):
        points[item.name] += item.points
    return (
        ", ".join(f"{PLURALS.get(name, name)} {sum_}" for name, sum_ in points.items()) or "nothing"
    )
