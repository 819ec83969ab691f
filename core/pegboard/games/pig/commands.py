"""`pegboard pig ...`. Each command imports what it needs when it runs, so that help is quick."""

import textwrap
from pathlib import Path
from typing import Any

import click

from pegboard import PegboardError
from pegboard.commandkit import figure_option, rule_options, using_plugins

RULE_OPTIONS = {
    "variant": (str, "pig, up-to-101, evil-three or two-dice.  [default: pig]"),
    "goal": (int, "The score that wins."),
    "rounds": (int, "Play this many turns each, in place of a goal."),
    "bust": (int, "The face that loses the turn's total."),
    "sides": (int, "The sides of the die."),
    "seats": (int, "How many play. More than two are solved only for advice in one round."),
}
CHANCES = dict.fromkeys(("moving_first", "moving_second", "win_rate"), ".6f")
LINE = 80
Plugins = tuple[Path, ...]

with_rules = rule_options("pig", RULE_OPTIONS)


@click.group()
def pig() -> None:
    """Exact answers about Pig."""


@pig.command()
@click.argument("first", metavar="PLAYER|CONFIG")
@click.argument("second", metavar="[OPPONENT]", required=False)
@with_rules
def exact(first: str, second: str | None, rules: dict[str, Any], plugins: Plugins) -> None:
    """The exact chances of two players, or of every pairing in a config. A draw counts half."""
    from pegboard.commandkit import print_table, say
    from pegboard.games.pig.exact.odds import chances_by_seat, table_of
    from pegboard.games.pig.exact.tournament import exact_pairs, exact_standings, pairs_frame
    from pegboard.games.pig.game import Pig

    if second is None:
        try:
            pairs = exact_pairs(first, plugins, rules)
        except PegboardError as error:
            hint = " If that is a player, name its opponent too." * str(error).startswith(
                "no config"
            )
            raise PegboardError(f"{error}{hint}") from None
        print_table(exact_standings(pairs), CHANCES)
        say()
    else:
        in_force = Pig(**rules).rules
        with using_plugins(plugins):
            tables = table_of(first, in_force), table_of(second, in_force)
        pairs = pairs_frame([(first, second, *chances_by_seat(in_force, *tables))])
    print_table(pairs, CHANCES)


@pig.command()
@click.argument("score", type=int)
@click.argument("opponent_score", type=int)
@click.argument("turn_total", type=click.IntRange(min=1))
@click.option("--against", metavar="PLAYER", help="The opponent.  [default: optimal play]")
@click.option("--turns-left", type=int, metavar="N", help="By rounds: yours, this one included.")
@click.option("--opponent-turns-left", type=int, metavar="N", help="By rounds: the opponent's.")
@click.option("--seats-after", type=int, metavar="N", help="By rounds: those yet to take a turn.")
@with_rules
def advise(against: str | None, rules: dict[str, Any], plugins: Plugins, **position: Any) -> None:
    """Whether to roll or hold, with the chance of winning after each."""
    from pegboard.commandkit import say
    from pegboard.games.pig.exact.solution import solve
    from pegboard.games.pig.positions import roll_view

    view = roll_view(**position, **rules)
    with using_plugins(plugins):
        solution = solve(view.rules, against)
    rolled, held = solution.chances(view)
    say("Roll." if solution.rolls(view) else "Hold.")
    say(f"Your chance of winning against {against or 'optimal play'}:")
    say(f"  roll  {rolled:.6f}\n  hold  {held:.6f}")
    if view.goal is None:
        say(
            f"A draw counts half. Turns left: {view.turns_left} for you, this one included, "
            f"and {view.opponent_turns_left} for the opponent."
        )


@pig.command()
@click.argument("player")
@click.option(
    "--top",
    type=click.IntRange(1, 10**6),
    default=10,
    metavar="N",
    show_default=True,
    help="Kinds of mistake to list.",
)
@with_rules
def review(player: str, top: int, rules: dict[str, Any], plugins: Plugins) -> None:
    """How exploitable a player is, and its costliest mistakes by region of the game."""
    from pegboard.commandkit import print_table, say
    from pegboard.games.pig.exact.contest import opening_chances, solved
    from pegboard.games.pig.exact.odds import table_of
    from pegboard.games.pig.exact.review import EXPLANATION, in_words, review
    from pegboard.games.pig.game import Pig

    in_force = Pig(**rules).rules
    with using_plugins(plugins):
        table = table_of(player, in_force)
    found = review(in_force, table)
    exploited = 1 - sum(opening_chances(solved(in_force, None, table))) / 2
    say(f"The chance that {player} wins, averaged over both seats:")
    say(f"  against optimal play       {found.against_optimal:z.6f}")
    say(f"  against its best response  {exploited:z.6f}")
    say(f"Exploitability: {abs(0.5 - exploited):.6f}\n")
    if found.mistakes.empty:
        say("It makes no mistake against optimal play.")
        return
    say("Its costliest mistakes against optimal play:")
    print_table(in_words(found.mistakes.head(top), in_force), {"times a game": "", "cost": ""})
    say(f"\n{textwrap.fill(EXPLANATION, LINE)}")


@pig.command()
@click.argument("player")
@figure_option("pig-plot.png")
@click.option("--opponent-score", type=int, metavar="N", help="Where to cut the section.")
@click.option("--turn", type=int, metavar="N", help="By rounds: the turn of the section.")
@with_rules
def plot(player: str, out: Path, rules: dict[str, Any], plugins: Plugins, **section: Any) -> None:
    """Draw a player's hold boundary."""
    import pegboard
    from pegboard.commandkit import say
    from pegboard.games.pig.exact.plot import save_plot
    from pegboard.games.pig.game import Pig

    with using_plugins(plugins):
        save_plot(out, pegboard.player(player, game="pig"), Pig(**rules).rules, **section)
    say(f"The plot is in {out}")
