"""The cards of the play as they are jotted down, and who must have played each and said go."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from pegboard import PegboardError
from pegboard.gamekit import quoted
from pegboard.games.cribbage.calls import play_points
from pegboard.games.cribbage.cards import HIGHEST_VALUE, KEPT, MOST_COUNT, SUITS, Card
from pegboard.games.cribbage.notation import Cards, Typed, read

ASIDE = re.compile(r"([(\[][^()\[\]]*[)\]]|go)", re.IGNORECASE)
CALLED = re.compile(
    r"(?:(\d{1,3})(?:(?:-|\u2013|for)(\d{1,3}))?)?[,-]?(go)?", re.IGNORECASE | re.ASCII
)


class Entry(NamedTuple):
    """A card of a sequence, with what was written after it."""

    card: Typed
    total: int | None = None
    """The count that it is said to make."""
    points: int | None = None
    go: bool = False


class Step(NamedTuple):
    """A card, or None for a go."""

    mine: bool
    card: Typed | None


@dataclass(frozen=True)
class Peg:
    """What one card did. That follows from the cards alone, whoever played them."""

    count: int
    points: int
    takes_go: bool
    """Whether it also earned the point for a go or the last card."""


@dataclass(frozen=True)
class Play:
    """One reading of the play so far. Sides are True for ours and False for the opponent's."""

    held: tuple[Typed, ...]
    to_move: bool
    steps: tuple[Step, ...] = ()
    count: int = 0
    said_go: frozenset[bool] = frozenset()
    stuck: frozenset[bool] = frozenset()
    opponent_holds: int = KEPT
    opponent_lowest: int = 1
    """The least value that the opponent's goes leave it able to hold."""
    go_due: bool = False
    """Whether a go was written after the last card, and nobody has passed yet."""

    @property
    def legal(self) -> list[Typed]:
        return [card for card in self.held if self.count + _value(card) <= MOST_COUNT]

    @property
    def cards_played(self) -> int:
        return 2 * KEPT - len(self.held) - self.opponent_holds


def read_sequence(sequence: Cards) -> list[Entry]:
    """The cards of a text such as "7 8 (15-2) K go 4". Counts and points must be right."""
    if not isinstance(sequence, str):
        return [Entry(card) for card in read(sequence)]
    entries: list[Entry] = []
    for place, part in enumerate(ASIDE.split(sequence)):
        if place % 2 == 0:
            entries += map(Entry, read(part))
        elif entries:
            entries[-1] = _with_aside(entries[-1], part)
        else:
            raise PegboardError(f"{quoted(part)} must come after a card")
    if len(entries) > 2 * KEPT:
        raise PegboardError(f"the play has at most {2 * KEPT} cards, not {len(entries)}")
    _check_calls(entries)
    return entries


def pegs_of(cards: Sequence[Typed]) -> list[Peg]:
    """The count and the points of each card. A card that does not fit starts a new count."""
    pile: list[Card] = []
    pegs = []
    for place, (card, following) in enumerate(pairwise([*cards, None]), start=1):
        assert card is not None
        pile.append(Card(card.rank, SUITS[0]))
        count = sum(one.value for one in pile)
        ends = count + _value(following) > MOST_COUNT if following else place == 2 * KEPT
        pegs.append(Peg(count, play_points(pile), ends and count < MOST_COUNT))
        pile = [] if ends else pile
    return pegs


def retrace(kept: Sequence[Typed], sequence: Sequence[Entry], is_dealer: bool) -> Play:
    """The play that `sequence` makes, ending on our turn. Where two readings fit, fewest goes."""
    for role in (is_dealer, not is_dealer):
        for play in _readings(Play(tuple(kept), to_move=not role), sequence):
            if play.cards_played < len(sequence) or play.go_due or not _is_our_turn(play):
                continue
            if role == is_dealer:
                return play
            raise PegboardError(
                f"it does not lead to a turn for {_role(is_dealer)}, but it does for "
                f"{_role(role)}. Check who deals, and that no card is missing."
            )
    raise PegboardError(
        "no legal play of these cards leaves you with a card to play. Give every card played so "
        "far by both players, in order, starting with pone's lead."
    )


def retrace_whole(kept: Sequence[Typed], sequence: Sequence[Entry], is_dealer: bool) -> Play:
    """The same for a play that may stop anywhere. A refusal names the first card at fault."""
    readings = list(_readings(Play(tuple(kept), to_move=not is_dealer), sequence))
    furthest = max(readings, key=lambda play: play.cards_played)
    if furthest.cards_played == len(sequence):
        return furthest
    other_role = _readings(Play(tuple(kept), to_move=is_dealer), sequence)
    fits_other_role = any(play.cards_played == len(sequence) for play in other_role)
    card, number = sequence[furthest.cards_played].card, furthest.cards_played + 1
    raise PegboardError(
        f"card {number}, the {card}, cannot be played there: {_obstacle(furthest, card)}."
        + f" The play would fit if you were {_role(not is_dealer)}." * fits_other_role
    )


def _obstacle(play: Play, card: Typed) -> str:
    held = " ".join(map(str, play.held))
    if _is_our_turn(play) and not play.go_due:
        return f"it is your turn at a count of {play.count}, and you hold {held}"
    if play.go_due and play.count + HIGHEST_VALUE <= MOST_COUNT:
        return f"a go is written before it, at a count of {play.count}"
    if play.legal:
        return f"the count is {play.count}, and you could still play from {held}"
    if not play.opponent_holds:
        return f"the opponent has played four cards, and you hold {held}"
    if _value(card) < play.opponent_lowest:
        return "the opponent would have had to play it earlier, and not say go"
    return f"the count is {play.count}, and you hold {held or 'nothing'}"


def _with_aside(entry: Entry, aside: str) -> Entry:
    called = CALLED.fullmatch("".join(aside.strip("()[]").split()))
    if not called:
        raise PegboardError(
            f'{quoted(aside)} is not a count. Write "(15)", or "(15-2)" with points.'
        )
    count, points = (None if number is None else int(number) for number in called.group(1, 2))
    if count is not None:
        entry = entry._replace(total=count, points=points)
    return entry._replace(go=entry.go or bool(called[3]))


def _check_calls(entries: Sequence[Entry]) -> None:
    pegs = pegs_of([entry.card for entry in entries])
    for number, (entry, peg) in enumerate(zip(entries, pegs, strict=True), start=1):
        where = f"card {number}, the {entry.card},"
        if entry.total not in (None, peg.count):
            raise PegboardError(f"{where} makes the count {peg.count}, not {entry.total}")
        # Where the sequence stops early, nothing shows whether a go followed.
        stops_near_31 = number == len(entries) and 0 < MOST_COUNT - peg.count < HIGHEST_VALUE
        if entry.points not in (None, peg.points, peg.points + (peg.takes_go or stops_near_31)):
            scored = peg.points + peg.takes_go
            raise PegboardError(f"{where} scores {scored}, not {entry.points}")


def _role(is_dealer: bool) -> str:
    return "the dealer" if is_dealer else "pone"


def _value(card: Typed) -> int:
    return min(card.rank, HIGHEST_VALUE)


def _is_our_turn(play: Play) -> bool:
    return play.to_move and bool(play.legal)


def _readings(play: Play, sequence: Sequence[Entry]) -> Iterator[Play]:
    """Every point that some reading reaches, those with the fewest goes first."""
    yield play
    if play.cards_played == 2 * KEPT:
        return
    waits = play.go_due or play.cards_played == len(sequence)
    entry = None if waits else sequence[play.cards_played]
    if _is_our_turn(play):
        matches = [card for card in play.legal if entry and card.could_be(entry.card)]
        if entry and matches:
            card, held = entry.card if entry.card in matches else matches[0], list(play.held)
            held.remove(card)
            entry = entry._replace(card=card) if card.suit else entry
            yield from _readings(_after_card(replace(play, held=tuple(held)), entry), sequence)
        return
    if entry and not play.to_move and _opponent_could_play(play, entry.card):
        after = _after_card(replace(play, opponent_holds=play.opponent_holds - 1), entry)
        yield from _readings(after, sequence)
    if play.to_move or not play.opponent_holds or play.count + HIGHEST_VALUE > MOST_COUNT:
        yield from _readings(_after_passing(play), sequence)


def _opponent_could_play(play: Play, card: Typed) -> bool:
    ours = bool(card.suit) and card in play.held
    fits = play.opponent_lowest <= _value(card) <= MOST_COUNT - play.count
    return play.opponent_holds > 0 and fits and not ours


def _after_card(play: Play, entry: Entry) -> Play:
    steps, count = (*play.steps, Step(play.to_move, entry.card)), play.count + _value(entry.card)
    play = replace(play, steps=steps, count=count, to_move=not play.to_move, stuck=frozenset())
    return _restarted(play) if count == MOST_COUNT else replace(play, go_due=entry.go)


def _after_passing(play: Play) -> Play:
    side = play.to_move
    if (play.held if side else play.opponent_holds) and side not in play.said_go:
        play = replace(play, steps=(*play.steps, Step(side, None)), said_go=play.said_go | {side})
    if not side:
        play = replace(play, opponent_lowest=max(play.opponent_lowest, MOST_COUNT + 1 - play.count))
    play = replace(play, stuck=play.stuck | {side}, to_move=not side, go_due=False)
    return _restarted(play) if play.stuck == {True, False} else play


def _restarted(play: Play) -> Play:
    return replace(play, count=0, said_go=frozenset(), stuck=frozenset())
