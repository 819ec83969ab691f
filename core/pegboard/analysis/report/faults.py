"""Who failed and how, for the end of a run, for the report and for an entrant's own page."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from pegboard.analysis.findings import Findings
from pegboard.analysis.report.parts import Fold, Paragraph, Part, Verbatim
from pegboard.analysis.wording import counted, one_line, replay_command, some_names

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
MOST_FORFEITERS_NAMED = 3


class FirstFault(NamedTuple):
    """What went wrong for one player."""

    heading: str
    details: str
    game: tuple[object, ...] | None
    """The players by seat and the trial of a forfeit; None for a withdrawal."""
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
                (*seated_in(row), row.trial),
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


def seated_in(fault: Any) -> list[str]:
    """The names by seat, in a row of the faults that names a game."""
    return [name for column, name in fault._asdict().items() if column.startswith("player_")]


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


def failures(findings: Findings) -> Iterator[str]:
    """Sentences that name who failed. They quote nothing that an entrant wrote."""
    standings, entrants = findings.standings, findings.entrants
    faulty = standings[standings["faults"] > 0].sort_values(
        "faults", ascending=False, kind="stable"
    )
    for row in faulty.head(MOST_FORFEITERS_NAMED).itertuples():
        share = "all" if row.faults == row.games else f"{row.faults:,} of"
        yield f"{one_line(row.player)} forfeited {share} {counted(row.games, 'game')}."
    if others := list(faulty["player"][MOST_FORFEITERS_NAMED:]):
        yield f"{some_names(others)} forfeited games too."
    if (rates := findings.rates_against_working) is not None:
        lift = (findings.working.set_index("player")["win_rate"] - rates).max()
        if lift > 0:
            yield (
                f"Wins against {some_names(findings.forfeiting)} lift the others' win rates, by "
                f"as much as {100 * lift:.1f} points. The standings also give the rates "
                "without those games."
            )
    for status, fate in (
        ("withdrawn", "had to be withdrawn, and none of those games count"),
        ("skipped", "could not be entered"),
    ):
        if names := list(entrants["player"][entrants["status"] == status].unique()):
            yield f"{some_names(names)} {fate}."


def fault_parts(findings: Findings) -> list[Part]:
    """Each player's first fault, and what became of each hand-in that did not simply play."""
    parts: list[Part] = []
    for heading, details, game, *_ in first_faults(findings.faults, findings.standings):
        parts.append(Paragraph(heading))
        if details.strip():
            parts.append(Fold("Details", partial(Verbatim, details.strip())))
        if game and findings.typed_path is not None:
            parts.append(Verbatim(f"To watch it: {replay_command(findings.typed_path, *game)}"))
    parts = parts or [Paragraph("No strategy faulted.")]
    entrants = findings.entrants
    remarked = entrants[(entrants["status"] != "withdrawn") & (entrants["reason"] != "")]
    return [*parts, *(Paragraph(fate_of(row)) for row in remarked.itertuples())]


def fate_of(entrant: Any) -> str:
    """A row of the entrants that has a reason, as a sentence."""
    what = "played" if entrant.status == "played" else f"was {entrant.status}"
    return one_line(f"{entrant.player} ({entrant.source}) {what}: {entrant.reason}")
