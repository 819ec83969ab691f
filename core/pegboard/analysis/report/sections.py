"""What the report says, in order. A section with nothing to say is left out."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from pegboard.analysis import plots
from pegboard.analysis.findings import Findings
from pegboard.analysis.report.faults import first_faults
from pegboard.analysis.report.overview import overview, title
from pegboard.analysis.report.parts import Fold, Listing, Paragraph, Part, Plot, Section, Verbatim
from pegboard.analysis.report.ranking import MOST_SHOWN_WHOLE, ranking, whole_ranking
from pegboard.analysis.statistics.cycles import cycles
from pegboard.analysis.statistics.effects import labels, largest
from pegboard.analysis.statistics.ratings import groups
from pegboard.analysis.statistics.sweeps import Sweep
from pegboard.analysis.wording import (
    one_line,
    percent_decimals,
    rate_with_interval,
    replay_command,
)

MOST_CYCLES, MOST_INTERACTIONS, MOST_SWEEP_PLOTS, MOST_BREAKDOWNS = 10, 8, 8, 20


def sections(findings: Findings) -> list[Section]:
    """The report. Its first section has the title, and says what was run."""
    writers: dict[str, Callable[[Findings], list[Part]]] = {
        "Standings": _standings,
        "Head to head": _head_to_head,
        "Parameters": _parameters,
        "Where the points came from": _breakdown,
        "The games": _games,
        "Faults": fault_parts,
    }
    written = (Section(heading, write(findings)) for heading, write in writers.items())
    opening = Section(title(findings), overview(findings))
    return [opening, *(section for section in written if section.parts)]


def _standings(findings: Findings) -> list[Part]:
    standings = findings.standings
    parts = ranking(standings, findings.against)
    if findings.rated.empty:
        return parts
    tally = findings.tally
    linked = groups(tally)[tally.player_games > 0]
    if (count := len(set(linked.tolist()))) > 1:
        text = f"The players fall into {count} groups that have not met. Compare only within one."
        parts.insert(0, Paragraph(text, warning=True))
    if len(standings) > MOST_SHOWN_WHOLE:
        every = f"All {len(standings):,} players"
        parts.append(Fold(every, lambda: Listing(whole_ranking(standings), ("player",))))
    return [
        Plot("The standings, with intervals", lambda width: plots.plot_standings(findings, width)),
        *parts,
    ]


def _head_to_head(findings: Findings) -> list[Part]:
    if len(findings.rated) < 3 or len(findings.against) == 1:  # the standings have said it all
        return []
    parts: list[Part] = [
        Plot("Win rates by pairing", lambda width: plots.plot_pairs(findings, width))
    ]
    found = cycles(findings.tally)
    if not found:
        return [*parts, Paragraph("The games show no cycle, such as A beats B beats C beats A.")]
    parts.append(Paragraph("No ranking tells the whole story, because these players form cycles."))
    for players, rates in found[:MOST_CYCLES]:
        beaten = zip([*players[1:], players[0]], rates, strict=True)
        links = ", which ".join(f"beats {one_line(name)} ({rate:.1%})" for name, rate in beaten)
        parts.append(Paragraph(f"{one_line(players[0])} {links}."))
    if len(found) > MOST_CYCLES:
        parts.append(Paragraph(f"Those are the shortest and clearest {MOST_CYCLES}."))
    return parts


def _parameters(findings: Findings) -> list[Part]:
    if not findings.sweeps:
        return []
    curves: list[Part] = [
        _curve(findings, sweep, name)
        for sweep in findings.sweeps
        for name in sweep.swept
        if len(sweep.values[name]) > 2
    ]
    parts, effects, interactions = (
        curves[:MOST_SWEEP_PLOTS],
        findings.effects,
        findings.interactions,
    )
    if effects.empty:
        return [*parts, Paragraph("No two swept players differ in just one parameter.")]
    shown = largest(effects)
    text = "An effect is the change in points of win rate, with all other parameters held equal."
    if len(shown) < len(effects):
        text += " The table has each parameter's largest."
    parts.append(Paragraph(text))
    if len(shown) > 1 or not curves:  # else it would be the curve again
        parts.append(Plot("The effects", lambda width: plots.plot_effects(findings, width)))
    parts.append(_changes(shown, "parameter"))
    if not interactions.empty:
        text = (
            "An interaction is what two changes gain together, beyond the sum of what each gains."
        )
        if len(interactions) > MOST_INTERACTIONS:
            text += (
                f" These are the strongest {MOST_INTERACTIONS} of {len(interactions):,}, "
                "so chance may flatter them."
            )
        parts += [Paragraph(text), _changes(interactions.head(MOST_INTERACTIONS), "interaction")]
    return parts


def _curve(findings: Findings, sweep: Sweep, name: str) -> Plot:
    return Plot(f"Win rate by {name}", lambda width: plots.plot_sweep(findings, sweep, name, width))


def _changes(table: pd.DataFrame, what: str) -> Listing:
    digits = percent_decimals(table["high"] - table["low"])
    effect, low, high = (
        [f"{100 * value:+z.{digits}f}" for value in table[name]]
        for name in ("effect", "low", "high")
    )
    cells = {
        what: [one_line(label) for label in labels(table)],
        "effect": effect,
        "95% interval": [" to ".join(ends) for ends in zip(low, high, strict=True)],
        "comparisons": [f"{count:,}" for count in table["comparisons"]],
    }
    return Listing(pd.DataFrame(cells), (what,))


def _breakdown(findings: Findings) -> list[Part]:
    if findings.breakdown is None:
        return []
    shown = findings.breakdown.head(MOST_BREAKDOWNS)
    cells = shown.iloc[:, 1:].map("{:z,.1f}".format).rename(columns=one_line)
    cells.insert(0, "player", shown["player"].map(one_line))
    cut = f", for the best {MOST_BREAKDOWNS} players" * (len(shown) < len(findings.breakdown))
    return [
        Paragraph(f"Mean points a game{cut}."),
        Plot("Points by source", lambda width: plots.plot_breakdown(shown, width)),
        Listing(cells, ("player",)),
    ]


def _games(findings: Findings) -> list[Part]:
    course = findings.course
    if course is None:
        return []
    parts: list[Part] = [
        Paragraph(f"The first seat won {rate_with_interval(*course.first_seat)}."),
        Paragraph(
            f"The mean length was {course.mean_length:,.1f} turns, as this game counts them. The "
            f"median was {course.length_at(0.5):,}, the shortest {course.length_at(0):,} and the "
            f"longest {course.length_at(1):,}."
        ),
    ]
    if findings.standings["faults"].any():
        parts.append(Paragraph("Forfeited games are left out of these figures."))
    return [
        *parts,
        Plot("The lengths of the games", lambda width: plots.plot_lengths(course, width)),
    ]


def fault_parts(findings: Findings) -> list[Part]:
    """Each player's first fault."""
    parts: list[Part] = []
    for heading, details, game, *_ in first_faults(findings.faults, findings.standings):
        parts.append(Paragraph(heading))
        if game and findings.path is not None:
            parts.append(Verbatim(replay_command("DIR", *game)))
        if details.strip():
            parts.append(Fold("Details", partial(Verbatim, details.strip())))
    return parts or [Paragraph("No strategy faulted.")]
