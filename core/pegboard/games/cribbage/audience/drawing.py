"""The replay page's pictures: both hands, the play, the crib and the board."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pegboard.gamekit import Drawing, Event, Frame
from pegboard.games.cribbage.audience.board import Pegs, board_svg
from pegboard.games.cribbage.cards import DEALT, HIGHEST_VALUE, KEPT, MOST_COUNT, RANKS, THROWN
from pegboard.games.cribbage.notation import Typed, read
from pegboard.games.cribbage.play.replay import deals

Cards = list[Typed | None]
"""None is a card that a typed record does not show."""

SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠", "": ""}
CARD = re.compile(f"\\b[{RANKS}][CDHS]?\\b")
AS_TEXT = "\ufe0e"
"""Stops a phone from drawing a suit as an emoji."""

STYLE = """
.cribbage { display: grid; grid-template-columns: minmax(0, 27.5em) minmax(0, 1fr);
  gap: 0.8em 1.5em; align-items: center; }
.cribbage .who { display: flex; gap: 0.6em; align-items: baseline; margin: 0.15em 0;
  line-height: 1.3; }
.cribbage .who b { color: var(--seat); font-size: 1.3em; white-space: nowrap; }
.cribbage small { color: var(--faint); font-size: 0.8em; white-space: nowrap; }
.cribbage .middle { display: flex; gap: 1em; justify-content: space-between; margin: 0.5em 0;
  padding: 0.2em 0.6em 0.4em; border-radius: 0.5em; background: var(--shade); }
.cribbage .middle > :nth-child(2) { flex: 1; min-width: 0; }
.cards { display: flex; gap: 0.3em; height: 4.3em; padding-top: 0.3em; }
.card { flex: none; width: 2.9em; padding: 0.25em; border: 1px solid #7d8894; border-radius: 0.35em;
  background: #fff; color: #15191e; font-weight: 700; line-height: 1.05; white-space: nowrap; }
.card span { display: block; font-size: 1.4em; letter-spacing: -0.06em; }
.card.ten span:first-child { transform: scaleX(0.72); transform-origin: left; }
.card.red { color: #c01818; }
.card.down { background: repeating-linear-gradient(45deg, #56718f 0 0.25em, #7790ab 0 0.5em); }
.card.gone { border-style: dashed; background: none; color: var(--faint); font-weight: 400; }
.card.lit { box-shadow: 0 0 0 0.17em var(--gold); }
.pile .card { border-bottom: 0.35em solid var(--seat); }
.pile .card + .card, .crib .card + .card { margin-left: -1.35em; }
.pile.long .card + .card { margin-left: -1.7em; }
.crib { width: 8.5em; }
.starter { width: 2.9em; }
.board { width: 100%; }
.board .wood { fill: #dcbd8c; stroke: #8a6a3c; }
.board .lane { fill: none; stroke: var(--lane); stroke-width: 12; stroke-linecap: round; }
.board .holes { fill: none; stroke: #4a3518; stroke-width: 4; stroke-linecap: round; }
.board text { fill: #3d2b12; font-size: 11px; text-anchor: middle; }
.board .seat-1 { --peg: #1560b0; --lane: #aecbe6; }
.board .seat-2 { --peg: #c4430a; --lane: #f0a672; }
.board .peg { fill: var(--peg); stroke: #fff; stroke-width: 1.5; transition: transform 0.3s; }
.board .back { fill: #fff; stroke: var(--peg); stroke-width: 2.5; r: 4px; }
@media screen and (max-width: 720px) {
  .cribbage { grid-template-columns: minmax(0, 1fr); font-size: min(1em, 3.3vw); }
}
"""


@dataclass
class _Deal:
    """The cards as they lie."""

    dealer: int
    held: list[Cards] = field(default_factory=lambda: [[], []])
    played: list[Cards] = field(default_factory=lambda: [[], []])
    pile: list[tuple[int, Typed]] = field(default_factory=list)
    crib: Cards = field(default_factory=list)
    starter: Cards = field(default_factory=list)
    turned_down: bool = False
    """Whether the pile is done with, and goes before the next card."""

    def apply(self, event: Event) -> None:
        """Move the cards as the event did."""
        seat, kind = event.seat - 1, event.event
        if kind not in ("deal", "discard", "cut", "play", "last", "hand", "crib"):
            return
        cards: Cards = [*read(event.detail)]
        if kind not in ("deal", "discard"):
            self._throw_unseen()
        if kind == "deal":
            self.held[seat] = cards or [None] * DEALT
        elif kind == "discard":
            self.crib += [self._take(seat, card) for card in cards or [None] * THROWN]
        elif kind == "cut":
            self.starter = cards
        elif kind == "play":
            self._play(seat, read(event.detail)[0])
        elif kind == "last":
            self.turned_down = True
        else:
            self._gather(seat, kind, cards)

    def count(self) -> int:
        """The value of the pile."""
        return sum(min(card.rank, HIGHEST_VALUE) for _, card in self.pile)

    def _take(self, seat: int, card: Typed | None) -> Typed | None:
        held = self.held[seat]
        alike = (one for one in held if one and card and one.could_be(card))
        found = card if card in held else next(alike, None)
        if found in held:
            held.remove(found)
        return found or card

    def _throw_unseen(self) -> None:
        for seat, held in enumerate(self.held):
            if len(held) == DEALT and not any(held):
                self.crib += [self._take(seat, None) for _ in range(THROWN)]

    def _play(self, seat: int, card: Typed) -> None:
        if self.turned_down:
            self.pile = []
        self.played[seat].append(found := self._take(seat, card) or card)
        self.pile.append((seat, found))
        self.turned_down = self.count() >= MOST_COUNT

    def _gather(self, seat: int, kind: str, shown: Cards) -> None:
        """Take the cards back for the show."""
        self.held = [
            (played + held)[:KEPT] for played, held in zip(self.played, self.held, strict=True)
        ]
        self.played, self.pile = [[], []], []
        if kind == "crib":
            self.crib = shown or self.crib
        else:
            self.held[seat] = shown or self.held[seat]


def draw(events: Sequence[Event], names: Sequence[str], goal: int) -> Drawing:
    """A frame for each event that `pegboard replay` tells."""
    return Drawing(list(_frames(events, names, goal)), STYLE, "deal")


def _frames(events: Sequence[Event], names: Sequence[str], goal: int) -> Iterator[Frame]:
    pegs = [Pegs(score, score) for first in events[:1] for score in first.scores]
    for told in deals(events):
        deal = _Deal(dealer=2 - told[0][1].seat)  # pone is dealt to first
        for index, event, action in told:
            deal.apply(event)
            pegs = [own.at(score) for own, score in zip(pegs, event.scores, strict=True)]
            verb = "counts the " * (event.event in ("hand", "crib"))
            caption = f"{names[event.seat - 1]} {verb}{CARD.sub(_as_printed, action)}"
            caption += f" (+{event.points})" * (event.points > 0)
            cards = _table(deal, event, names, pegs)
            yield Frame(
                index, caption, f'<div class="cribbage">{cards}{board_svg(pegs, goal)}</div>'
            )


def _table(deal: _Deal, event: Event, names: Sequence[str], pegs: Sequence[Pegs]) -> str:
    """The cards, with those of the event lit."""
    kind = event.event
    who, hands = [], []
    for seat, name in enumerate(names):
        role = "dealer" if seat == deal.dealer else "pone"
        who.append(
            f'<p class="who seat-{seat + 1}"><b>{pegs[seat].front}</b> '
            f"<span>{html.escape(name)}</span> <small>{role}</small></p>"
        )
        lit = kind == "hand" and seat == event.seat - 1
        gone = [_card(one, False, " gone") for one in deal.played[seat]]
        hands.append(_row("hand", gone + [_card(one, lit) for one in deal.held[seat]]))
    pile = [
        _card(card, kind == "play" and place == len(deal.pile), f" seat-{seat + 1}")
        for place, (seat, card) in enumerate(deal.pile, start=1)
    ]
    fresh = {"discard": THROWN, "crib": KEPT}.get(kind, 0)
    crib = [_card(one, at >= len(deal.crib) - fresh) for at, one in enumerate(deal.crib)]
    starter = [_card(one, kind in ("cut", "hand", "crib")) for one in deal.starter or [None]]
    middle = {
        "starter": _row("starter", starter),
        f"count {deal.count()}" if pile else "the play": _row(
            "pile" + " long" * (len(pile) > 5), pile
        ),
        "crib": _row("crib", crib),
    }
    groups = "".join(f"<div><small>{label}</small>{row}</div>" for label, row in middle.items())
    return f'<div>{who[0]}{hands[0]}<div class="middle">{groups}</div>{hands[1]}{who[1]}</div>'


def _face(card: Typed) -> tuple[str, str]:
    """The rank and the suit, as they are printed."""
    return RANKS[card.rank - 1].replace("T", "10"), SYMBOLS[card.suit] + AS_TEXT * bool(card.suit)


def _as_printed(typed: re.Match[str]) -> str:
    return "".join(_face(read(typed[0])[0]))


def _row(kind: str, cards: Sequence[str]) -> str:
    return f'<div class="cards {kind}">{" ".join(cards)}</div>'


def _card(card: Typed | None, lit: bool, more: str = "") -> str:
    if card is None:
        return '<div class="card down"></div>'
    rank, suit = _face(card)
    kinds = f"card{' red' * (card.suit in ('D', 'H'))}{' ten' * (rank == '10')}{' lit' * lit}{more}"
    return f'<div class="{kinds}"><span>{rank}</span><span>{suit}</span></div>'
