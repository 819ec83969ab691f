"""Working out, from the cards played in order, who played each and who said go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pegboard import PegboardError
from pegboard.games.cribbage.cards import HIGHEST_VALUE, KEPT, MOST_COUNT
from pegboard.games.cribbage.notation import Typed


class Step(NamedTuple):
    """A card, or None for a go."""

    mine: bool
    card: Typed | None
    count_before: int


@dataclass(frozen=True)
class Play:
    """One reading of the play so far. Sides are True for ours and False for the opponent's."""

    held: tuple[Typed, ...]
    to_move: bool
    steps: tuple[Step, ...] = ()
    count: int = 0
    lead: int = 0
    """Where in `steps` the pile starts."""
    said_go: frozenset[bool] = frozenset()
    stuck: frozenset[bool] = frozenset()
    opponent_holds: int = KEPT
    opponent_lowest: int = 1
    """The least value that the opponent's goes leave it able to hold."""

    @property
    def legal(self) -> list[Typed]:
        return [card for card in self.held if self.count + _value(card) <= MOST_COUNT]


def retrace(kept: Sequence[Typed], sequence: Sequence[Typed], is_dealer: bool) -> Play:
    """The play that `sequence` makes, ending on our turn. Where two readings fit, fewest goes."""
    for role in (is_dealer, not is_dealer):
        play = next(_readings(Play(tuple(kept), to_move=not role), tuple(sequence)), None)
        if play and role == is_dealer:
            return play
        if play:
            raise PegboardError(
                f"it does not lead to a turn for {_role(is_dealer)}, but it does for "
                f"{_role(role)}. Check who deals, and that no card is missing."
            )
    raise PegboardError(
        "no legal play of these cards leaves you with a card to play. Give every card played so "
        "far by both players, in order, starting with pone's lead."
    )


def _role(is_dealer: bool) -> str:
    return "the dealer" if is_dealer else "pone"


def _value(card: Typed) -> int:
    return min(card.rank, HIGHEST_VALUE)


def _readings(play: Play, rest: tuple[Typed, ...]) -> Iterator[Play]:
    if not play.held:
        return
    if play.to_move and play.legal:
        if not rest:
            yield play
            return
        matches = [card for card in play.legal if card.could_be(rest[0])]
        for card in sorted(matches, key=lambda card: card != rest[0])[:1]:
            held = list(play.held)
            held.remove(card)
            after = _after_card(replace(play, held=tuple(held)), card if card.suit else rest[0])
            yield from _readings(after, rest[1:])
        return
    if not play.to_move and rest and _opponent_could_play(play, rest[0]):
        after = _after_card(replace(play, opponent_holds=play.opponent_holds - 1), rest[0])
        yield from _readings(after, rest[1:])
    if play.to_move or not play.opponent_holds or play.count + HIGHEST_VALUE > MOST_COUNT:
        yield from _readings(_after_passing(play), rest)


def _opponent_could_play(play: Play, card: Typed) -> bool:
    ours = bool(card.suit) and card in play.held
    fits = play.opponent_lowest <= _value(card) <= MOST_COUNT - play.count
    return play.opponent_holds > 0 and fits and not ours


def _after_card(play: Play, card: Typed) -> Play:
    steps = (*play.steps, Step(play.to_move, card, play.count))
    play = replace(play, steps=steps, count=play.count + _value(card), to_move=not play.to_move)
    return _restarted(play) if play.count == MOST_COUNT else replace(play, stuck=frozenset())


def _after_passing(play: Play) -> Play:
    side = play.to_move
    if (play.held if side else play.opponent_holds) and side not in play.said_go:
        steps = (*play.steps, Step(side, None, play.count))
        play = replace(play, steps=steps, said_go=play.said_go | {side})
    if not side:
        play = replace(play, opponent_lowest=max(play.opponent_lowest, MOST_COUNT + 1 - play.count))
    play = replace(play, stuck=play.stuck | {side}, to_move=not side)
    return _restarted(play) if play.stuck == {True, False} else play


def _restarted(play: Play) -> Play:
    return replace(play, count=0, lead=len(play.steps), said_go=frozenset(), stuck=frozenset())
