"""Saving a report: as one page, or as tables for a spreadsheet."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from pegboard.analysis.findings import Findings
from pegboard.analysis.report.page import page
from pegboard.analysis.report.parts import Section
from pegboard.analysis.statistics.ranks import ranks
from pegboard.analysis.wording import UNFINISHED, counted
from pegboard.errors import PegboardError
from pegboard.results.saving import saving
from pegboard.terminal import printable

FORMULA_STARTS = ("=", "+", "-", "@")
FORMULA_AFTER_A_BREAK = re.compile(r'([;\n])(?=[\s"]*[=+\-@])')
UNFINISHED_NOTE = "UNFINISHED.txt"
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel misreads UTF-8."""


def write_page(sections: Sequence[Section], file: Path) -> None:
    """Write a report to `file`."""
    _write(file, page(sections))


def write_csv(findings: Findings, folder: Path) -> None:
    """Write the summary tables into `folder`, replacing those of an earlier export."""
    swept = bool(findings.sweeps)
    tables = {
        "standings": findings.standings,
        "entrants": _gradebook(findings),
        "pairs": findings.pairs,
        "players": findings.players,
        "faults": findings.faults,
        "breakdown": findings.breakdown,
        "effects": findings.effects if swept or len(findings.ablations) else None,
        "interactions": findings.interactions if swept else None,
    }
    for name, table in tables.items():
        if table is not None:
            write_table(table, folder / f"{name}.csv")
    if findings.manifest.complete:
        (folder / UNFINISHED_NOTE).unlink(missing_ok=True)
    else:
        _write(folder / UNFINISHED_NOTE, f"{UNFINISHED}\n")


def write_table(table: pd.DataFrame, file: Path) -> None:
    """Write one table for a spreadsheet."""
    _write(file, BYTE_ORDER_MARK + _inert(table).to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC))


def _gradebook(findings: Findings) -> pd.DataFrame:
    """A row for everything handed in, by name, with the figures of those that played."""
    standings, working = findings.standings, findings.rates_against_working
    figures = standings[["player", "win_rate", "low", "high", "games", "faults"]].assign(
        status="played",
        rate_against_working=(
            standings["win_rate"] if working is None else standings["player"].map(working)
        ),
    )
    figures.insert(1, "rank", ranks(standings))
    table = findings.entrants.merge(figures, "left", ["player", "status"])
    firsts = findings.faults.drop_duplicates("player").set_index("player")["message"]
    for row in table[table["faults"] > 0].itertuples():
        first = f", the first by: {firsts[row.player]}" if row.player in firsts else ""
        forfeits = f"forfeited {counted(int(row.faults), 'game')}{first}"
        table.loc[row.Index, "reason"] = "; ".join(filter(None, [row.reason, forfeits]))
    table = table.astype({"games": "Int64", "faults": "Int64"})
    return table.sort_values("player", key=lambda names: names.str.casefold(), kind="stable")


def _inert(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with an apostrophe before any text that a spreadsheet would take for a formula."""

    def inert(value: object, first: bool = False) -> object:
        if not isinstance(value, str):
            return value
        text = value if value.isprintable() else printable(value)
        if not first:  # where cells end at semicolons, only a line's first quotes are honoured
            text = FORMULA_AFTER_A_BREAK.sub(r"\1'", text)
        return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text

    table = table.copy()
    for name in table.columns:
        if table[name].dtype.kind not in "biuf":
            cells = [inert(one, name == table.columns[0]) for one in table[name]]
            table[name] = pd.Series(cells, table.index, object)
    return table.rename(columns=inert)


def _write(file: Path, text: str) -> None:
    try:
        with saving(file) as draft:
            draft.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise PegboardError(f"cannot write {file}: {error.strerror}.") from None
