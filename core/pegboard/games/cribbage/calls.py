"""Points spelt out as players call them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, takewhile
from typing import NamedTuple

from pegboard.games.cribbage.cards import FIFTEEN, JACK, MOST_COUNT, SHORTEST_RUN, Card

NAMES_OF_SETS = {2: "pair", 3: "three of a kind", 4: "four of a kind"}


class Item(NamedTuple):
    """One combination that scores."""

    name: str
    cards: tuple[Card, ...]
    points: int


def itemize_hand(hand: Sequence[Card], starter: Card, crib: bool) -> Iterator[Item]:
    """Each fifteen, pair, run, flush and nobs of a hand."""
    five = sorted([*hand, starter])
    subsets = [cards for size in range(2, len(five) + 1) for cards in combinations(five, size)]
    for cards in subsets:
        if sum(card.value for card in cards) == FIFTEEN:
            yield Item("fifteen", cards, 2)
    for first, second in combinations(five, 2):
        if first.rank == second.rank:
            yield Item("pair", (first, second), 2)
    runs = [cards for cards in subsets if _is_run(cards)]
    yield from (Item("run", cards, len(cards)) for cards in runs if len(cards) == len(runs[-1]))
    if len({card.suit for card in five}) == 1:
        yield Item("flush", tuple(five), len(five))
    elif len({card.suit for card in hand}) == 1 and not crib:
        yield Item("flush", tuple(sorted(hand)), len(hand))
    if (nobs := Card(JACK, starter.suit)) in hand:
        yield Item("nobs", (nobs,), 1)


def name_play(pile: Sequence[Card]) -> Iterator[str]:
    """What the last card of a pile scores for."""
    count = sum(card.value for card in pile)
    if count in (FIFTEEN, MOST_COUNT):
        yield "fifteen" if count == FIFTEEN else "thirty-one"
    if (alike := _alike_on_top(pile)) in NAMES_OF_SETS:
        yield NAMES_OF_SETS[alike]
    if run := _run_on_top(pile):
        yield f"run of {run}"


def play_points(pile: Sequence[Card]) -> int:
    """What the last card of a pile scores, without any go point. It needs no kernel."""
    count = sum(card.value for card in pile)
    alike = _alike_on_top(pile)
    return 2 * (count in (FIFTEEN, MOST_COUNT)) + alike * (alike - 1) + _run_on_top(pile)


def _alike_on_top(pile: Sequence[Card]) -> int:
    return len(list(takewhile(lambda card: card.rank == pile[-1].rank, reversed(pile))))


def _run_on_top(pile: Sequence[Card]) -> int:
    return next((len(pile) - start for start in range(len(pile)) if _is_run(pile[start:])), 0)


def _is_run(cards: Sequence[Card]) -> bool:
    ranks = sorted(card.rank for card in cards)
    return len(ranks) >= SHORTEST_RUN and ranks == list(range(ranks[0], ranks[0] + len(ranks)))
