"""`pegboard cribbage discard` and `play`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pegboard.commandkit import player_options, using_plugins
from pegboard.games.cribbage.commands.score import note_what_was_left_out

if TYPE_CHECKING:
    from pegboard.games.cribbage.views import View

ADVICE_OPTIONS = (
    click.option("--dealer", "is_dealer", is_flag=True, help="You deal. Otherwise you are pone."),
    click.option("--score", default=0, metavar="N", help="Your score now."),
    click.option("--opponent-score", default=0, metavar="N", help="The opponent's score now."),
    click.option("--goal", default=121, show_default=True, metavar="N", help="The winning score."),
    click.option("--seed", default=0, metavar="N", help="For the strategy's random choices."),
    click.option(
        "--strategy", default="principles", show_default=True, metavar="SPEC", help="Whom to ask."
    ),
    player_options,
)
Plugins = tuple[Path, ...]


def advice_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `discard` and `play` share."""
    for option in reversed(ADVICE_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("hand", nargs=-1, required=True)
@click.option("--threw", metavar="CARDS", help="Have champion judge this throw.")
@advice_options
def discard(
    hand: tuple[str, ...], threw: str | None, strategy: str, plugins: Plugins, **board: Any
) -> None:
    """Rank the 15 discards, as in: discard A-2-7-9-J-Q --dealer"""
    from pegboard.games.cribbage.advice.positions import discard_view

    _advise(lambda text: discard_view(text, **board), [" ".join(hand)], threw, strategy, plugins)


@click.command()
@click.option("--kept", required=True, metavar="CARDS", help="The four cards that you kept.")
@click.option("--sequence", default="", metavar="CARDS", help="Both players' cards so far.")
@click.option("--starter", default="", metavar="CARD", help="The starter.")
@click.option("--discards", default="", metavar="CARDS", help="The two cards that you threw.")
@click.option("--played", metavar="CARD", help="Have champion judge this card, played next.")
@advice_options
def play(played: str | None, strategy: str, plugins: Plugins, **position: Any) -> None:
    """Rank the legal cards in the play.

    As in: play --kept "8 9 T J" --sequence "8 7"
    """
    from pegboard.games.cribbage.advice.positions import play_view

    def view_of(kept: str, sequence: str, starter: str, discards: str) -> View:
        return play_view(kept, sequence, starter=starter, discards=discards, **position)

    texts = [position.pop(name) for name in ("kept", "sequence", "starter", "discards")]
    _advise(view_of, texts, played, strategy, plugins)


def _advise(
    view_of: Callable[..., View],
    texts: list[str],
    made: str | None,
    strategy: str,
    plugins: Plugins,
) -> None:
    """Print the advice on a position. The first of `texts` has the seat's own cards.

    `made` is a move to judge. Its cost depends on every rank, so no `x` is read beside it.
    """
    from pegboard.commandkit import print_table, say
    from pegboard.games.cribbage.advice.ranking import USUAL_ADVISER, places_chosen, ranking_of
    from pegboard.games.cribbage.notation import fill_any_tens
    from pegboard.games.cribbage.reviews.opinion import move_made, second_opinion, verdict_on

    def places(*filled: str) -> set[tuple[int, ...]]:
        view = view_of(*filled)
        with _asking(strategy, view):
            return places_chosen(view, strategy, filled[0])

    with using_plugins(plugins):
        filled = list(fill_any_tens(places, *texts)) if made is None else texts
        view = view_of(*filled)
        moves = [] if made is None else move_made(view, made, texts[0])
        with _asking(strategy, view):
            table, attrs = ranking_of(view, strategy)
    print_table(table, attrs["formats"])
    say()
    if legend := attrs["legend"]:
        for name, meaning in legend.items():
            say(f"{name:>{max(map(len, legend))}}  {meaning}")
        say()
    for heading, remark in {"Choice": attrs["choice"], **attrs["notes"]}.items():
        say(f"{heading}: {remark}")
    sys.stdout.flush()  # champion may first have to be compiled
    if strategy == USUAL_ADVISER and (opinion := second_opinion(view, attrs["choice"])):
        say(opinion)
    if moves:
        say(f"\n{verdict_on(view, moves)}")
    note_what_was_left_out(texts, filled, "the choice")


@contextmanager
def _asking(strategy: str, view: View) -> Iterator[None]:
    """Report a strategy's fault as a run would, and exit."""
    from pegboard import PegboardError
    from pegboard.commandkit import note
    from pegboard.gamekit import Fault

    try:
        yield
    except PegboardError:
        raise
    except Exception as error:
        fault = Fault.of(error)
        note(f"{strategy} faulted on {view}\n{fault.traceback.rstrip() or fault.message}")
        raise SystemExit(1) from None
