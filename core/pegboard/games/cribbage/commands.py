"""`pegboard cribbage`: counting a hand, and advice on a discard or a play."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pegboard.commandkit import player_options, using_plugins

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


def advice_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `discard` and `play` share."""
    for option in reversed(ADVICE_OPTIONS):
        command = option(command)
    return command


@click.group()
def cribbage() -> None:
    """Count a cribbage hand, or ask what to throw or play."""


@cribbage.command()
@click.argument("hand")
@click.argument("starter")
@click.option("--crib", is_flag=True, help="Count it as a crib, where a flush needs all five.")
def score(hand: str, starter: str, crib: bool) -> None:
    """Itemize a hand, as in: score "5H 5D 5C JS" 5S"""
    from pegboard.commandkit import say
    from pegboard.games.cribbage.calls import itemize_hand
    from pegboard.games.cribbage.cards import spell
    from pegboard.games.cribbage.notation import read_show

    total = 0
    for item in itemize_hand(*read_show(hand, starter), crib):
        total += item.points
        say(f"{item.name:8} {spell(item.cards):15} {item.points:2}")
    say(f"{'total':24} {total:2}")
    _note_bare_ranks(hand, starter)


@cribbage.command()
@click.argument("hand")
@advice_options
def discard(hand: str, strategy: str, plugins: tuple[Path, ...], **position: Any) -> None:
    """Rank the 15 discards, as in: discard "AS AH 5D 9C 2S 7H" --dealer"""
    from pegboard.games.cribbage.advice.positions import discard_view

    _print_advice(discard_view(hand, **position), strategy, plugins)
    _note_bare_ranks(hand)


@cribbage.command()
@click.option("--kept", required=True, metavar="CARDS", help="The four cards that you kept.")
@click.option("--sequence", default="", metavar="CARDS", help="Both players' cards so far.")
@click.option("--starter", metavar="CARD", help="The starter.")
@click.option("--discards", metavar="CARDS", help="The two cards that you threw.")
@advice_options
def play(strategy: str, plugins: tuple[Path, ...], **position: Any) -> None:
    """Rank the legal cards in the play.

    As in: play --kept "8 9 T J" --sequence "8 7"
    """
    from pegboard.games.cribbage.advice.positions import play_view

    _print_advice(play_view(**position), strategy, plugins)


def _print_advice(view: Any, strategy: str, plugins: tuple[Path, ...]) -> None:
    from pegboard import PegboardError
    from pegboard.commandkit import note, print_table, say
    from pegboard.gamekit import Fault
    from pegboard.games.cribbage.advice.ranking import advise

    try:
        with using_plugins(plugins):
            ranking = advise(view, strategy)
    except PegboardError:
        raise
    except Exception as error:
        fault = Fault.of(error)
        note(f"{strategy} faulted on {view}\n{fault.traceback.rstrip() or fault.message}")
        raise SystemExit(1) from None
    print_table(ranking, ranking.attrs["formats"])
    say()
    for heading, remark in {"Choice": ranking.attrs["choice"], **ranking.attrs["notes"]}.items():
        say(f"{heading}: {remark}")


def _note_bare_ranks(*texts: str) -> None:
    from pegboard.commandkit import note
    from pegboard.games.cribbage.notation import read

    if not all(card.suit for card in read(texts)):
        note("Cards without a suit were given suits that make no flush and no nobs.")
