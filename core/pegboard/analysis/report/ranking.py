"""The standings as they are shown to people."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from pegboard.analysis.report.parts import Listing, Paragraph, Part
from pegboard.analysis.statistics.standings import COMMON_COLUMNS
from pegboard.analysis.wording import counted, decimals, one_line, percent_decimals

MOST_SHOWN_WHOLE = 100
SHOWN_AT_TOP, SHOWN_AT_BOTTOM, MOST_REFERENCES_SHOWN = 20, 5, 10
TIE_MARK = "~"
GAP = "..."


def ranking(standings: pd.DataFrame, against: Collection[str]) -> list[Part]:
    """The table, cut to its two ends if it is long, and the notes that it needs."""
    if not standings["games"].any():
        return [Paragraph("No games have been played.")]
    table = whole_ranking(standings)
    shown = np.ones(len(table), bool)
    if len(table) > MOST_SHOWN_WHOLE:
        shown[SHOWN_AT_TOP:-SHOWN_AT_BOTTOM] = False
        if len(against) <= MOST_REFERENCES_SHOWN:
            shown |= standings["player"].isin(against).to_numpy()
    gaps = ~shown & np.roll(shown, 1)
    table.loc[gaps] = ""
    table.loc[gaps, "player"] = GAP
    notes = []
    if table["#"][shown].str.contains(TIE_MARK).any():
        notes.append(f"{TIE_MARK} The games cannot tell this player from the next one down.")
    if against:
        notes.append(
            "In a gauntlet the two sides meet different opponents, so the order is by Elo."
        )
    if hidden := int((~shown).sum()):
        notes.append(f"{counted(hidden, 'more player')} in the middle: see standings.parquet.")
    return [Listing(table[shown | gaps], ("player",), spare=("games",)), *map(Paragraph, notes)]


def whole_ranking(standings: pd.DataFrame) -> pd.DataFrame:
    """Every row, as text. Draws and faults get a column only where there were some."""

    def text(values: pd.Series, spec: str) -> pd.Series:
        return values.map(lambda value: "" if pd.isna(value) else format(value, spec)).astype(str)

    played = standings["games"] > 0
    rate = f".{percent_decimals(standings['high'] - standings['low'])}%"
    reach = (standings["elo_high"] - standings["elo_low"]) / 2
    elo = decimals(reach, 0)
    marks = standings["tied_with_next"].map({True: TIE_MARK, False: ""})
    ends = text(standings["low"], rate) + " to " + text(standings["high"], rate)
    table = {
        "#": (marks + text(played.cumsum(), "d")).where(played, ""),
        "player": standings["player"].map(one_line),
        "win rate": text(standings["win_rate"], rate),
        "95% interval": ends.where(played, ""),
        "Elo": text(standings["elo"], f"+z.{elo}f"),
        "+/-": text(reach, f".{elo}f"),
        "games": text(standings["games"], ","),
    }
    table |= {
        name: text(standings[name], ",") for name in ("draws", "faults") if standings[name].any()
    }
    for name in standings.columns.drop(list(COMMON_COLUMNS)):
        table.setdefault(one_line(name).replace("_", " "), text(standings[name], "z,.2f"))
    return pd.DataFrame(table)
