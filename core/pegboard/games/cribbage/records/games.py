"""A record's deals followed by the rules: the games' events, and what each side saw as it chose."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pegboard import PegboardError
from pegboard.gamekit import Event
from pegboard.games.cribbage.advice.positions import known_in_play
from pegboard.games.cribbage.advice.sequence import Step, pegs_of
from pegboard.games.cribbage.calls import itemize_hand
from pegboard.games.cribbage.cards import JACK, KEPT, Card, codes_of
from pegboard.games.cribbage.notation import Typed, settle
from pegboard.games.cribbage.records.text import Deal, Record

HEELS = 2
HIGHEST_COUNT = 29
OURS, THEIRS = range(2)


@dataclass(frozen=True)
class Jotted:
    """A decision that a record shows. `known` holds only what its side could see."""

    mine: bool
    deal: int
    event: int
    """Its place among the game's events."""
    known: dict[str, Any]
    choice: Sequence[int]
    suited: frozenset[Typed]
    """The cards whose suits were written. The others have been lent one."""


@dataclass(frozen=True)
class Standing:
    """The scores before a deal, or at the end."""

    score: int
    opponent_score: int
    is_dealer: bool


@dataclass
class JottedGame:
    """One game of a record. Ours is seat 1."""

    goal: int
    events: list[Event] = field(default_factory=list)
    decisions: list[Jotted] = field(default_factory=list)
    starts: list[Standing] = field(default_factory=list)
    """One for each deal."""
    end: Standing | None = None
    """None if the record does not show where the last deal led."""
    doubts: list[str] = field(default_factory=list)
    """Where a score is not what the deal before makes it."""

    @property
    def is_over(self) -> bool:
        return self.end is not None and self.goal in (self.end.score, self.end.opponent_score)


def follow(record: Record) -> list[JottedGame]:
    """The games of a record. A new one starts at 0-0, or after one is over."""
    games: list[JottedGame] = []
    before: Deal | None = None
    board = None
    for deal in record.deals:
        if before is None or _starts_a_game(games[-1], before, deal):
            games.append(JottedGame(record.goal))
            before = board = None
        game = games[-1]
        if board:
            game.doubts += board.doubts(deal)
        is_dealer = not (before and before.is_dealer) if deal.is_dealer is None else deal.is_dealer
        game.end, before, board = Standing(*deal.scores, is_dealer), deal, None
        if deal.hand:
            game.starts.append(game.end)
            board = _Board(game, deal)
            game.end = board.play()
    return [game for game in games if game.starts]


def _starts_a_game(game: JottedGame, before: Deal, deal: Deal) -> bool:
    goes_back = any(now < then for now, then in zip(deal.scores, before.scores, strict=True))
    if goes_back and not game.is_over and any(deal.scores):
        raise PegboardError(
            "line {}: the score goes back from {}-{} to {}-{}. Write yours first in every deal. "
            "A new game starts at 0-0.".format(deal.line, *before.scores, *deal.scores)
        )
    return goes_back or not any(deal.scores)


class _Board:
    """Pegs one deal of a game."""

    def __init__(self, game: JottedGame, deal: Deal) -> None:
        self.game, self.deal, self.scores = game, deal, list(deal.scores)
        self.dealer = OURS if deal.is_dealer else THEIRS
        self.kept = ([*deal.played_by(True), *deal.held], deal.played_by(False))
        self.thrown = (deal.thrown, deal.opponent_thrown)
        self.unshown = [0, 0]
        """The most that each side may have scored besides, with suits or cards not written."""
        self.is_whole = len(deal.played_by(True)) == len(deal.played_by(False)) == KEPT

    @property
    def is_over(self) -> bool:
        return self.game.goal in self.scores

    def play(self) -> Standing | None:
        """Add the deal to the game. Returns where it led, if the record shows that."""
        deal, order = self.deal, (1 - self.dealer, self.dealer)
        shown = [side for side in order if len(self.kept[side]) == KEPT and self.thrown[side]]
        for side in order:
            self._event(
                side, "deal", sorted([*self.kept[side], *self.thrown[side]]) * (side in shown)
            )
        for side in shown:
            self._discard(side)
        if deal.starter:
            self._event(self.dealer, "cut", deal.starter, HEELS * (deal.starter[0].rank == JACK))
        self._peg()
        if self.is_whole:
            for side in order:
                self._count(side, "hand", self.kept[side])
            self._count(self.dealer, "crib", [*deal.thrown, *deal.opponent_thrown])
        if self.is_over or (self.is_whole and deal.opponent_thrown):
            return Standing(self.scores[OURS], self.scores[THEIRS], not deal.is_dealer)
        return None

    def doubts(self, following: Deal) -> list[str]:
        """What the next score line has that this deal does not lead to."""
        fits = all(
            least <= written and (written <= least + more or not (self.is_whole or self.is_over))
            for least, more, written in zip(
                self.scores, self.unshown, following.scores, strict=True
            )
        )
        # The side that counts later may never have got to its count.
        fits |= any(self.unshown) and any(
            least < written == self.game.goal <= least + more
            for least, more, written in zip(
                self.scores, self.unshown, following.scores, strict=True
            )
        )
        made = "{}-{}".format(*self.scores) + " or a little more" * any(self.unshown)
        reasons = [f"the deal before makes the score {made}"] * (not fits)
        if following.hand and following.is_dealer == self.deal.is_dealer:
            reasons.append("the same side dealt before")
        return [f"line {following.line}: {reason}. It is taken as written." for reason in reasons]

    def _event(self, side: int, name: str, cards: Sequence[Typed] = (), points: int = 0) -> None:
        self.scores[side] = min(self.scores[side] + points, self.game.goal)
        number, detail = len(self.game.starts), " ".join(map(str, cards))
        self.game.events.append(Event(number, side + 1, name, detail, points, *self.scores))

    def _decision(self, side: int, known: dict[str, Any], choice: Sequence[int]) -> None:
        game, deal = self.game, self.deal
        board = {
            "score": self.scores[side],
            "opponent_score": self.scores[1 - side],
            "goal": game.goal,
            "is_dealer": side == self.dealer,
        }
        written = [*self.kept[OURS], *self.kept[THEIRS], *self.thrown[side], *deal.starter]
        suited = frozenset(card for card in written if card.suit)
        place = len(game.starts), len(game.events)
        game.decisions.append(Jotted(side == OURS, *place, board | known, choice, suited))

    def _discard(self, side: int) -> None:
        # Suits are lent in order, which must not be the order of a play that is still to come.
        dealt = sorted([*self.kept[side], *self.thrown[side]])
        hand, (low, high) = codes_of(settle({"hand": dealt})["hand"]), sorted(self.thrown[side])
        first = dealt.index(low)
        self._decision(side, {"hand": hand}, [hand[first], hand[dealt.index(high, first + 1)]])
        self._event(side, "discard", [low, high])

    def _peg(self) -> None:
        steps = self.deal.steps
        pegs = iter(pegs_of([step.card for step in steps if step.card]))
        played, go = [0, 0], None
        for place, (mine, card) in enumerate(steps):
            side = OURS if mine else THEIRS
            if card is None:
                self._go(side)
                continue
            self._take_go(go)
            if self.is_over:
                raise PegboardError(
                    f"line {self.deal.lines['Play']}: the game is over at {self.scores[OURS]}-"
                    f"{self.scores[THEIRS]} before card {sum(played) + 1}, the {card}. Check the "
                    f"score on line {self.deal.line}, or end the play there."
                )
            if len(self.kept[side]) == KEPT:
                seen = [Step(step.mine == mine, step.card) for step in steps[:place]]
                self._play(side, seen, card)
            peg = next(pegs)
            self._event(side, "play", [card], peg.points)
            played[side], go = played[side] + 1, side if peg.takes_go else None
        self._take_go(go)

    def _play(self, side: int, seen: Sequence[Step], card: Typed) -> None:
        held = sorted(self.kept[side][sum(step.mine and bool(step.card) for step in seen) :])
        known = known_in_play(held, seen, self.deal.starter, self.thrown[side])
        self._decision(side, known, [known["hand"][held.index(card)]])

    def _go(self, side: int) -> None:
        if not self.is_over:
            self._event(side, "go")

    def _take_go(self, side: int | None) -> None:
        if side is not None and not self.is_over:
            self._event(side, "last", points=1)

    def _count(self, side: int, name: str, cards: Sequence[Typed]) -> None:
        if self.is_over:
            return
        if len(cards) < KEPT:
            self.unshown[side] += HIGHEST_COUNT
            return
        settled = settle({"hand": cards, "starter": self.deal.starter})
        points = _points(settled["hand"], settled["starter"][0], name == "crib")
        self.unshown[side] += _most_from_suits(cards, self.deal.starter[0])
        self._event(side, name, sorted(cards), points)


def _points(hand: Sequence[Card], starter: Card, crib: bool) -> int:
    return sum(item.points for item in itemize_hand(hand, starter, crib))


def _most_from_suits(cards: Sequence[Typed], starter: Typed) -> int:
    """What a flush and nobs could add, where suits were left out."""
    if all(card.suit for card in (*cards, starter)):
        return 0
    may_flush = (
        len({card.rank for card in cards}) == KEPT and len({c.suit for c in cards} - {""}) < 2
    )
    return (KEPT + 1) * may_flush + any(card.rank == JACK for card in cards)
