"""Asking a strategy to rank its options in one position."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pegboard
from pegboard import PegboardError
from pegboard.gamekit import quoted
from pegboard.games.cribbage.cards import DEALT, Card, cards_of, spell
from pegboard.games.cribbage.notation import Cards, read
from pegboard.games.cribbage.play.questions import QUESTIONS
from pegboard.games.cribbage.views import View

if TYPE_CHECKING:
    import pandas as pd

USUAL_ADVISER = "principles"


@dataclass(frozen=True)
class Advice:
    """What a strategy's `advise_discard(view)` or `advise_play(view)` returns."""

    options: Sequence[Card | Sequence[Card]]
    """Cards to play or pairs to throw, the best first."""
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Figures to show, one for each option."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """Remarks on the whole choice, by heading."""
    formats: Mapping[str, str] = field(default_factory=dict)
    """Format specs for printing columns, such as ".1%"."""
    legend: Mapping[str, str] = field(default_factory=dict)
    """What each column means, as the rest of a sentence after its name."""


def advise(
    view: View, strategy: Any = USUAL_ADVISER, *, plugins: Iterable[str | Path] = ()
) -> pd.DataFrame:
    """A strategy's ranking of the discards or cards in `view`; if it gives none, its choice.

    `attrs` holds the `choice`, and the strategy's `notes`, `formats` and `legend`.
    """
    import pandas as pd

    table, attrs = ranking_of(view, strategy, plugins)
    frame = pd.DataFrame(table)
    frame.attrs.update(attrs.items())
    return frame


def ranking_of(
    view: View, strategy: Any, plugins: Iterable[str | Path] = ()
) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    """The columns and `attrs` of `advise`. A command is much quicker without pandas."""
    if not isinstance(view, View):
        raise PegboardError(
            f"{quoted(view)} is not a view. Make one with discard_view or play_view."
        )
    player = pegboard.player(strategy, game="cribbage", plugins=list(plugins))
    method = method_of(view)
    choice = player.call(_choice, player.instance, method, view)
    adviser = getattr(player.instance, f"advise_{method}", None)
    advice: Advice = player.call(adviser, view) if adviser else Advice([choice])
    options = [[option] if isinstance(option, Card) else option for option in advice.options]
    table = {method: [spell(sorted(option)) for option in options]}
    if method == "discard":
        table["keep"] = [spell(sorted(set(view.hand) - set(option))) for option in options]
    table |= {name: list(column) for name, column in advice.columns.items()}
    if uneven := [name for name, column in table.items() if len(column) != len(options)]:
        raise ValueError(f"the advice needs one {quoted(uneven[0])} for each option")
    return table, {
        "choice": spell(sorted(choice)),
        "notes": dict(advice.notes),
        "formats": dict(advice.formats),
        "legend": {name: text for name, text in advice.legend.items() if name in table},
    }


def method_of(view: View) -> str:
    """The decision that a view is for."""
    return "discard" if len(view.hand) == DEALT else "play"


def places_chosen(view: View, strategy: Any, own: Cards) -> set[tuple[int, ...]]:
    """Each set of places among the seat's `own` cards that has the ranks of a strategy's choice."""
    player = pegboard.player(strategy, game="cribbage")
    choice = player.call(_choice, player.instance, method_of(view), view)
    ranks, wanted = [card.rank for card in read(own)], sorted(card.rank for card in choice)
    every = combinations(range(len(ranks)), len(choice))
    return {places for places in every if sorted(ranks[at] for at in places) == wanted}


def _choice(instance: Any, method: str, view: View) -> tuple[Card, ...]:
    questions = QUESTIONS[method](method, (), ())
    codes = questions.read(getattr(instance, method)(view), view)
    cards, allowed = cards_of(codes), view.hand if method == "discard" else view.legal
    if len(set(cards) & set(allowed)) < len(codes):
        raise questions.refusal_of_codes(codes)
    return cards
