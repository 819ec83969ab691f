"""How far each player's pegging can be exploited, and whether real matches bear that out."""

import sys

import numpy as np

import pegboard
from benchmarks.duels import duel, mean_and_margin
from benchmarks.measuring import report
from pegboard.games import cribbage
from pegboard_strategies.cribbage import Champion

PLAYERS = ("equilibrium", "greedy", "principles", "champion")
GAMES, GOAL = 40, 10_000
"""About 30,000 deals, nearly all of them far from the end of a game."""
SOLVED = 0.02


def with_the_same_discards(name: str, pegging: object) -> dict[str, object]:
    """A player that pegs as given, and discards as in a first deal."""

    class Pegger(cribbage.BatchStrategy):
        memory_size = Champion.memory_size

        def discard_batch(self, batch):
            return Champion(board=False).discard_batch(batch)

        def play_batch(self, batch):
            return pegging.play_batch(cribbage.Batch(batch.rows, np.zeros_like(batch.memory)))

    return {"name": name, "strategy": Pegger}


def outpegs(one: object, other: object) -> str:
    """The points a deal by which one pegging beats another in a match, with the 95% margin."""
    players = with_the_same_discards("one", one), with_the_same_discards("other", other)
    games = duel(*players, GAMES, rules={"goal": GOAL}, workers=0).games
    lead = (games.pegging_1 - games.pegging_2) * np.where(games.player_1 == "one", 1, -1)
    return "{:+.3f} ± {:.3f}".format(
        *mean_and_margin((lead / games.rounds).groupby(games.trial).mean())
    )


def main(names: list[str]) -> None:
    """Find each best response, and play both it and `equilibrium` against the player."""
    for name in names:
        found = cribbage.pegging_exploitability(name)
        figure = f"{found.at_least:.3f} to {found.points:.3f}"
        target = (f"{SOLVED}", found.points < SOLVED) if name == "equilibrium" else ()
        report(f"{name}, exploitable by", figure, *target)
        player = pegboard.player(name, game="cribbage").instance
        report("  the best response wins", outpegs(found.response, player))
        if name != "equilibrium":
            wins = outpegs(cribbage.load_pegging(), player)
            report("  the equilibrium wins", f"{wins}, where the solver says {found.mistakes:.3f}")


if __name__ == "__main__":
    main(sys.argv[1:] or list(PLAYERS))
