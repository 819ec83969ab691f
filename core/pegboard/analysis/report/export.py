"""Saving a report: as one page, or as tables for a spreadsheet."""

import contextlib
import csv
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from pegboard.analysis.findings import Findings
from pegboard.analysis.report.page import page
from pegboard.analysis.report.sections import sections
from pegboard.analysis.wording import UNFINISHED
from pegboard.errors import PegboardError
from pegboard.results.manifest import MANIFEST
from pegboard.results.shards import GAMES
from pegboard.terminal import printable

FORMULA_STARTS = ("=", "+", "-", "@")
FORMULA_AFTER_A_BREAK = re.compile(r'([;\n])(?=[\s"]*[=+\-@])')
UNFINISHED_NOTE = "UNFINISHED.txt"


def write_html(findings: Findings, file: Path) -> None:
    """Write the report to `file`."""
    with _writing(findings, file, "Give the name of a file, such as report.html."):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(page(sections(findings)), encoding="utf-8")


def write_csv(findings: Findings, folder: Path) -> None:
    """Write the summary tables into `folder`, replacing those of an earlier export."""
    swept = bool(findings.sweeps)
    tables = {
        "standings": findings.standings,
        "pairs": findings.pairs,
        "players": findings.players,
        "faults": findings.faults,
        "breakdown": findings.breakdown,
        "effects": findings.effects if swept else None,
        "interactions": findings.interactions if swept else None,
    }
    with _writing(findings, folder, "Give a folder that you can write to."):
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in tables.items():
            if table is not None:
                # Without the byte order mark, Excel misreads UTF-8.
                _inert(table).to_csv(
                    folder / f"{name}.csv",
                    index=False,
                    encoding="utf-8-sig",
                    quoting=csv.QUOTE_NONNUMERIC,
                )
        if findings.manifest.complete:
            (folder / UNFINISHED_NOTE).unlink(missing_ok=True)
        else:
            (folder / UNFINISHED_NOTE).write_text(f"{UNFINISHED}\n", encoding="utf-8")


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


@contextlib.contextmanager
def _writing(findings: Findings, target: Path, advice: str) -> Iterator[None]:
    try:
        if findings.path is not None and _spoils(findings.path.resolve(), target.resolve()):
            raise PegboardError(f"writing {target} would spoil the results. Choose another place.")
        yield
    except OSError as error:
        raise PegboardError(f"cannot write {target}: {error.strerror}. {advice}") from None


def _spoils(results: Path, target: Path) -> bool:
    """Whether `target` is one of the run's files, or would be a stray among its games."""
    own = target.parent == results and (target.name == MANIFEST or target.suffix == ".parquet")
    return own or target.is_relative_to(results / GAMES)
