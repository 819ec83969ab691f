"""A replay: its events, from the log of each deal, and those told as players call a game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from pegboard.gamekit import Event
from pegboard.games.cribbage.calls import itemize_hand, name_play
from pegboard.games.cribbage.cards import KEPT, MOST_COUNT, THROWN, Card, cards_of, spell
from pegboard.games.cribbage.notation import parse_cards, read_show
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


def deals(events: Sequence[Event]) -> Iterator[list[tuple[int, Event, str]]]:
    """For each deal, its events that are worth telling: the index, the event and what was done."""
    for _, grouped in groupby(enumerate(events), key=lambda pair: pair[1].round):
        indices, deal = zip(*grouped, strict=True)
        told = zip(indices, deal, _actions(deal), strict=True)
        yield [(index, event, action) for index, event, action in told if action]


def narrate(events: Sequence[Event], names: Sequence[str]) -> Iterator[str]:
    """The lines of a replay, a paragraph for each deal."""
    for deal in deals(events):
        (_, first, _), (_, second, _), *_ = deal
        if first.round > 1:
            yield ""
        standing = f"{names[0]} {first.score_1}, {names[1]} {first.score_2}"
        yield f"Deal {first.round}: {names[second.seat - 1]} deals. {standing}."
        yield from (line(event, action, names) for _, event, action in deal)


def line(event: Event, action: str, names: Sequence[str]) -> str:
    """What a seat did, with the points and the scores in columns."""
    name = names[event.seat - 1].ljust(max(map(len, names)))
    points = f"{event.points:+3d}  {event.score_1}-{event.score_2}" * bool(event.points)
    return f"  {name}  {action:{ACTION_WIDTH}}{points}".rstrip()


def _actions(deal: Sequence[Event]) -> Iterator[str]:
    """One for each event. A typed record may lack suits, and any of the cards."""
    pile, played, starter = list[Card](), 0, ""
    for event, following in zip(deal, [*deal[1:], None], strict=True):
        match event.event:
            case "deal":
                yield f"is dealt {event.detail or 'six cards'}"
            case "discard":
                yield f"throws {event.detail or 'two cards'}"
            case "cut":
                starter = event.detail
                yield f"turns up {starter}" + ": his heels" * bool(event.points)
            case "play":
                pile, played = [*pile, *parse_cards(event.detail)], played + 1
                count, reasons = sum(card.value for card in pile), ", ".join(name_play(pile))
                yield f"plays {event.detail}, count {count}" + f": {reasons}" * bool(reasons)
                pile = [] if count == MOST_COUNT else pile
            case "last":
                pile = []
                yield "takes the last card" if played == 2 * KEPT else "takes the go"
            case "go":  # a player who takes the go does not say it first
                takes = following and (following.event, following.seat) == ("last", event.seat)
                yield "" if takes else "says go"
            case "hand" | "crib" if event.detail and starter:
                yield f"{event.event} {event.detail} with {starter}: {_count_of(event, starter)}"
            case _:
                yield f"{event.event} {event.detail}".strip()


def _count_of(shown: Event, starter: str) -> str:
    points: Counter[str] = Counter()
    for item in itemize_hand(*read_show(shown.detail, starter), shown.event == "crib"):
        points[PLURALS.get(item.name, item.name)] += item.points
    if shown.points > points.total():  # where the suits were not written down
        points["suits"] = shown.points - points.total()
    return ", ".join(f"{name} {sum_}" for name, sum_ in points.items()) or "nothing"
