"""Each player's first fault in words, for the end of a run and for the report."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from pegboard.analysis.wording import counted, one_line

CAUSES = {
    "exception": "by an error",
    "exit": "by exiting",
    "illegal": "by an illegal answer",
    "load": "on loading",
    "timeout": "for hanging",
    "crash": "for crashing",
    "memory": "for their memory",
    "budget": "as too slow for the budget",
}


class FirstFault(NamedTuple):
    """What went wrong for one player."""

    heading: str
    details: str
    game: tuple[str, str, int] | None
    """The two players and the trial of a forfeit; None for a withdrawal."""
    player: str
    cause: str
    """What those whose faults are alike have in common."""


def first_faults(faults: pd.DataFrame, standings: pd.DataFrame) -> Iterator[FirstFault]:
    """One for each player in `faults`."""
    forfeits = standings.set_index("player")["faults"]
    for row in faults.drop_duplicates("player").itertuples():
        name = one_line(row.player)
        if isinstance(row.player_1, str):
            games = counted(forfeits.get(row.player, 0), "game")
            yield FirstFault(
                f"{name} forfeited {games}. The first: {row.message}",
                f"It saw {row.view}\n{row.traceback}".strip(),
                (row.player_1, row.player_2, row.trial),
                row.player,
                f"Forfeited games {_cause(row.fault, row.message)}",
            )
        else:
            yield FirstFault(
                f"{name} was withdrawn: {row.message}",
                row.traceback,
                None,
                row.player,
                f"Withdrawn {_cause(row.fault, row.message)}",
            )


def _cause(kind: str, message: str) -> str:
    error = re.match(r"\w+(Error|Exception)\b", message)
    return f"{CAUSES.get(kind, kind)} ({error[0]})" if error else CAUSES.get(kind, kind)


def by_cause(
    firsts: Sequence[FirstFault], entrants: pd.DataFrame
) -> list[tuple[str, list[str], str]]:
    """Each cause of a fault or of being left out, with its players and the first one's case."""
    cases = [(one.cause, one.player, one.heading) for one in firsts]
    for row in entrants[entrants["status"].isin(["skipped", "replaced"])].itertuples():
        why = re.sub(r'"[^"]*"', "it", re.split(r"\. |: |\(", row.reason)[0])
        cases.append(
            (f"{row.status.capitalize()}, as {why}", row.player, f"{row.source}: {row.reason}")
        )
    picked = entrants[(entrants["status"] == "played") & (entrants["reason"] != "")]
    cases += [
        ("Had more than one candidate", row.player, f"{row.player}: {row.reason}")
        for row in picked.itertuples()
    ]
    groups: dict[str, tuple[list[str], str]] = {}
    for cause, player, case in cases:
        groups.setdefault(cause, ([], case))[0].append(one_line(player))
    return [(cause, names, case) for cause, (names, case) in groups.items()]
