"""Habits: the ways in which a player's moves differ from the best, in a player's words.

A mistake may fit several. It is put down to the one that the player gives way to most regularly.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from types import SimpleNamespace
from typing import Any

import numpy as np

from pegboard.games.cribbage.cards import (
    DEALT,
    FIFTEEN,
    HIGHEST_VALUE,
    KEPT,
    MOST_COUNT,
    NO_CARD,
    RANKS,
    SHORTEST_RUN,
    SUITS,
)
from pegboard.games.cribbage.notation import RANK_WORDS
from pegboard.games.cribbage.reviews.judge import DISCARD, Ints, Judged, mean_cribs
from pegboard.games.cribbage.scoring import SPLITS, mean_hand_points, pack_ranks, peg_points
from pegboard.games.cribbage.views import Rows

Traits = SimpleNamespace
"""Arrays with a place for each decision and option."""
Test = Callable[[Traits, Traits], Any]
"""Whether each option shows a habit, given its traits and the best option's."""

FIVE = 5
CLEARLY = 0.2
"""The least difference in mean points that a player would aim for."""
LAST_STREET = 30
BENEFIT_OF_THE_DOUBT = 4
"""Chances that are counted as resisted, so that a habit seen twice in two does not lead."""
BY_PLACE, MORE_THAN_BY_CHANCE = re.compile("highest|lowest|dealt"), 0.55
"""Nearly any card is the highest, lowest, first or last, so such a habit must be kept up."""
A_RANK = {
    rank: f"{'an' if word[0] in 'ae' else 'a'} {word}" for rank, word in enumerate(RANK_WORDS, 1)
}


@dataclass(frozen=True)
class Habit:
    """One habit in some decisions of one kind."""

    name: str
    times: int
    chances: int
    """How often the player could have shown it, where the best move does not."""
    blamed: Ints
    """The mistakes that are put down to it."""


def find_habits(judged: Judged) -> list[Habit]:
    """The habits that the mistakes among `judged` are put down to."""
    traits = (_traits_of_discards if judged.kind == DISCARD else _traits_of_plays)(judged.rows)
    every = np.arange(len(judged.rows))
    shape, possible = judged.chances.shape, np.isfinite(judged.chances)
    best = Traits(
        **{
            name: np.broadcast_to(trait, shape)[every, judged.best, None]
            for name, trait in vars(traits).items()
        }
    )
    worse = possible & (judged.chances < judged.chances[every, judged.best, None])
    seen = []
    for name, test in _discard_habits() if judged.kind == DISCARD else _play_habits():
        shows = test(traits, best) & worse
        shown, chances = shows[every, judged.made], int(shows.any(axis=1).sum())
        if not BY_PLACE.search(name) or shown.sum() >= MORE_THAN_BY_CHANCE * chances:
            seen.append((name, shown, chances))
    seen.sort(key=lambda one: -one[1].sum() / (one[2] + BENEFIT_OF_THE_DOUBT))
    habits, unblamed = [], np.ones(len(every), bool)
    for name, shown, chances in seen:
        if (shown & unblamed).any():
            habits.append(Habit(name, int(shown.sum()), chances, np.flatnonzero(shown & unblamed)))
            unblamed &= ~shown
    return habits


def _does(trait: Callable[[Traits], Any]) -> Test:
    return lambda move, best: trait(move) & ~trait(best)


def _discard_habits() -> Iterator[tuple[str, Test]]:
    yield from _throwing_habits("the opponent's crib", lambda move: ~move.dealer)
    yield from _throwing_habits("its own crib", lambda move: move.dealer)
    for name in ("run", "pair", "flush"):
        yield from _breaking_habits(name)
    yield from {
        "keeps a five out of its own crib": _does(lambda m: m.dealer & ~_throws(m, FIVE)),
        "keeps a flush over a better hand": lambda m, b: (m.flush > b.flush) & _poorer(m, b),
        "keeps sure points over a better hand": lambda m, b: (m.sure > b.sure) & _poorer(m, b),
        "throws its two highest cards": _does(lambda m: m.low >= m.highest_kept),
        "throws its two lowest cards": _does(lambda m: m.high <= m.lowest_kept),
        "throws the first two cards dealt": _does(lambda m: m.split == 0),
        "throws the last two cards dealt": _does(lambda m: m.split == len(SPLITS) - 1),
        "keeps the best hand, whatever that gives the opponent's crib": (
            lambda m, b: ~m.dealer & m.best_hand & (m.crib > b.crib + CLEARLY)
        ),
        "keeps the best hand, whatever that leaves for its own crib": (
            lambda m, b: m.dealer & m.best_hand & (m.crib < b.crib - CLEARLY)
        ),
        "gives up points in hand to spare the crib": (
            lambda m, b: _spares(m, b) & (m.hand < b.hand - CLEARLY)
        ),
        "gives up points in hand to feed its own crib": (
            lambda m, b: _feeds(m, b) & (m.hand < b.hand - CLEARLY)
        ),
        "discards for points near the end, whatever the board": (
            lambda m, b: m.late & m.best_total & ~b.best_total
        ),
    }.items()


def _throwing_habits(crib: str, role: Callable[[Traits], Any]) -> Iterator[tuple[str, Test]]:
    throws: dict[str, Callable[[Traits], Any]] = {
        "a pair": lambda m: m.low == m.high,
        "touching cards": lambda m: m.low + 1 == m.high,
        "a fifteen": lambda m: _value(m.low) + _value(m.high) == FIFTEEN,
        "a ten-card": lambda m: m.high >= HIGHEST_VALUE,
        "two cards of one suit": lambda m: m.suited,
    }
    for rank, words in A_RANK.items():
        throws[words] = lambda m, rank=rank: _throws(m, rank)  # type: ignore[misc]
    for what, trait in throws.items():
        yield f"throws {what} to {crib}", _does(lambda m, trait=trait: role(m) & trait(m))  # type: ignore[misc]


def _breaking_habits(name: str) -> Iterator[tuple[str, Test]]:
    def breaks(move: Traits, best: Traits) -> Any:
        return getattr(move, name) < getattr(best, name)

    yield f"breaks a {name}", breaks
    yield f"breaks a {name} to spare the crib", lambda m, b: breaks(m, b) & _spares(m, b)
    yield f"breaks a {name} to feed its own crib", lambda m, b: breaks(m, b) & _feeds(m, b)


def _throws(move: Traits, rank: int) -> Any:
    return (move.low == rank) | (move.high == rank)


def _poorer(move: Traits, best: Traits) -> Any:
    return move.total < best.total - CLEARLY


def _spares(move: Traits, best: Traits) -> Any:
    return ~move.dealer & (move.crib < best.crib - CLEARLY)


def _feeds(move: Traits, best: Traits) -> Any:
    return move.dealer & (move.crib > best.crib + CLEARLY)


def _play_habits() -> Iterator[tuple[str, Test]]:
    for rank, words in A_RANK.items():
        yield f"leads {words}", _does(lambda m, rank=rank: m.lead & (m.rank == rank))  # type: ignore[misc]
    for count in (FIVE, HIGHEST_VALUE, 11, MOST_COUNT - HIGHEST_VALUE):
        yield f"makes the count {count}", _does(lambda m, to=count: ~m.lead & (m.count == to))  # type: ignore[misc]
    yield from {
        "leads a ten-card": _does(lambda m: m.lead & (m.rank >= HIGHEST_VALUE)),
        "leads its highest card": _does(lambda m: m.lead & m.highest),
        "leads its lowest card": _does(lambda m: m.lead & m.lowest),
        "leads from a pair": _does(lambda m: m.lead & m.has_twin),
        "leads a single card and keeps a pair": _does(lambda m: m.lead & ~m.has_twin),
        "plays its highest card": _does(lambda m: m.highest),
        "plays its lowest card": _does(lambda m: m.lowest),
        "plays its cards in the order dealt": _does(lambda m: m.first),
        "plays its cards in the reverse of the order dealt": _does(lambda m: m.last),
        "pairs the lead": _does(lambda m: m.answers_lead & m.pairs),
        "pairs, and risks three of a kind": _does(lambda m: m.pairs & m.twin_fits),
        "lets the lead go unpaired": _does(lambda m: m.answers_lead & ~m.pairs),
        "passes up a pair": _does(lambda m: ~m.pairs),
        "passes up a fifteen": _does(lambda m: m.count != FIFTEEN),
        "passes up 31": _does(lambda m: m.count != MOST_COUNT),
        "passes up a run": _does(lambda m: ~m.runs),
        "passes up points": lambda m, b: m.points < b.points,
        "takes the points, whatever the reply": lambda m, b: m.points > b.points,
        "takes a fifteen, whatever the reply": _does(lambda m: m.count == FIFTEEN),
        "takes a run, whatever the reply": _does(lambda m: m.runs),
        "plays close to the last card, and invites a run": _does(lambda m: m.invites_run),
        "leaves the count open to a fifteen": _does(
            lambda m: ~m.lead & (m.count >= FIVE) & (m.count < FIFTEEN)
        ),
        "plays low when a higher card would try for the go": (
            lambda m, b: (b.count > MOST_COUNT - HIGHEST_VALUE) & (m.count < b.count) & ~b.scores
        ),
    }.items()


def _ranks(codes: Ints) -> Ints:
    return codes // len(SUITS) + 1


def _value(ranks: Ints) -> Ints:
    return np.minimum(ranks, HIGHEST_VALUE)


def _traits_of_discards(rows: Rows) -> Traits:
    cards = np.ascontiguousarray(rows["hand"][:, SPLITS])
    kept, thrown = np.sort(_ranks(cards[..., :KEPT])), np.sort(_ranks(cards[..., KEPT:]))
    suits, dealer = cards % len(SUITS), rows["is_dealer"][:, None]
    hand = np.reshape([mean_hand_points(one) for one in cards.reshape(-1, DEALT)], cards.shape[:2])
    crib = mean_cribs()[dealer.astype(int), thrown[..., 0] - 1, thrown[..., 1] - 1]
    total = hand + np.where(dealer, crib, -crib)
    pairs = sum(kept[..., one] == kept[..., other] for one, other in combinations(range(KEPT), 2))
    flush, run = (suits[..., :KEPT] == suits[..., :1]).all(axis=2), _longest_run(kept)
    subsets = np.indices((2,) * KEPT).reshape(KEPT, -1)
    fifteens = (_value(kept) @ subsets == FIFTEEN).sum(axis=2)
    leader = np.maximum(rows["score"], rows["opponent_score"])
    return Traits(
        dealer=dealer,
        late=(rows["goal"] - leader <= LAST_STREET)[:, None],
        split=np.arange(len(SPLITS)),
        low=thrown[..., 0],
        high=thrown[..., 1],
        suited=suits[..., KEPT] == suits[..., KEPT + 1],
        lowest_kept=kept[..., 0],
        highest_kept=kept[..., -1],
        run=run,
        pair=pairs,
        flush=flush,
        sure=2 * fifteens + 2 * pairs + run * (1 + pairs) + KEPT * flush,
        hand=hand,
        crib=crib,
        total=total,
        best_hand=hand == hand.max(axis=1, keepdims=True),
        best_total=total > total.max(axis=1, keepdims=True) - CLEARLY,
    )


def _longest_run(ranks: Ints) -> Ints:
    """For sorted ranks, the length of their run, or 0."""
    length = longest = np.ones(ranks.shape[:-1], int)
    for gap in np.moveaxis(np.diff(ranks), -1, 0):
        length = np.where(gap > 1, 1, length + gap)
        longest = np.maximum(longest, length)
    return longest * (longest >= SHORTEST_RUN)


def _traits_of_plays(rows: Rows) -> Traits:
    legal, ranks = rows["legal"] != NO_CARD, _ranks(rows["legal"])
    before, size = rows["count"][:, None], (rows["pile"] != NO_CARD).sum(axis=1, keepdims=True)
    top = _ranks(np.take_along_axis(rows["pile"], size - 1, axis=1))
    count, pairs = before + _value(ranks), ranks == top
    piles = zip(map(pack_ranks, rows["pile"].copy()), rows["count"].tolist(), strict=True)
    points = np.zeros(ranks.shape, int)
    for index, pile in enumerate(piles):
        for place, rank in enumerate(ranks[index, legal[index]].tolist()):
            points[index, place] = peg_points(*pile, rank)
    last = np.take_along_axis(ranks, legal.sum(axis=1, keepdims=True) - 1, axis=1)
    return Traits(
        rank=ranks,
        count=count,
        points=points,
        scores=points > 0,
        lead=before == 0,
        answers_lead=size == 1,
        pairs=pairs,
        runs=~pairs & (points >= SHORTEST_RUN),
        twin_fits=count + _value(ranks) <= MOST_COUNT,
        invites_run=(size > 0) & ~pairs & (abs(ranks - top) < SHORTEST_RUN) & (points == 0),
        has_twin=(ranks[:, :, None] == ranks[:, None, :]).sum(axis=2) > 1,
        highest=ranks == ranks.max(axis=1, keepdims=True),
        lowest=ranks == np.where(legal, ranks, len(RANKS)).min(axis=1, keepdims=True),
        first=ranks == ranks[:, :1],
        last=ranks == last,
    )
