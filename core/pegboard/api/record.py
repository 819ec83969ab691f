"""`record`: every decision of some games, as training data."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from pegboard.api.match import match_entries
from pegboard.api.run import open_session
from pegboard.errors import user_path
from pegboard.plugins.lookup import plugin_sources
from pegboard.progress import progress_bar
from pegboard.terminal import note
from pegboard.tournament.decisions.columns import joined
from pegboard.tournament.decisions.file import write_decisions
from pegboard.tournament.decisions.recording import Recording, recordings
from pegboard.tournament.decisions.table import Forfeits, tabled

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

T = TypeVar("T")

DEFAULT_GAMES = 1_000


def record(
    a: object,
    b: object,
    *,
    game: str,
    games: int | None = None,
    out: str | os.PathLike[str] | None = None,
    seed: int = 0,
    rules: Mapping[str, Any] | None = None,
    plugins: Iterable[object] = (),
    workers: int | None = None,
    progress: bool = True,
) -> pd.DataFrame | None:
    """A row for each decision in the games that `match` plays: the view, the answer and the result.

    With `out`, the rows stream into that Parquet file, and nothing is returned.
    """
    keys = {"game": game, "games": games, "seed": seed, "rules": rules, "plugins": plugins}
    forfeits = Forfeits()
    tables = decision_tables(a, b, forfeits, workers=workers, progress=progress, **keys)
    frame = joined(tables).to_pandas() if out is None else None
    if out is not None:
        write_decisions(tables, user_path(out))
    for text in forfeits.told():
        note(text)
    return frame


def decision_tables(a: object, b: object, forfeits: Forfeits, **keys: Any) -> Iterator[pa.Table]:
    """The rows of `record`, a few games at a time. `forfeits` is added to as they come."""
    for table, lost in _digests(a, b, tabled, **keys):
        forfeits.add(lost)
        yield table


def decisions(a: object, b: object, *, game: str, **keys: Any) -> Iterator[Recording]:
    """The games of `record`, which has the same keywords, as the game's own questions and moves."""
    for played in _digests(a, b, list, game=game, **keys):
        yield from played


def _digests(
    a: object,
    b: object,
    digest: Callable[[list[Recording]], T],
    *,
    games: int | None = None,
    plugins: Iterable[object] = (),
    workers: int | None = None,
    progress: bool = True,
    **keys: Any,
) -> Iterator[T]:
    keys |= {"games": DEFAULT_GAMES if games is None else games, "plugins": plugin_sources(plugins)}
    entries = match_entries(a, b, isolating=workers != 0, **keys)
    config, (first, second) = entries.config, entries.entrants
    entrants = [first, *[second] * (entries.game.seat_count - 1)]
    total = len(entrants) * entries.trials
    if total != config.games:
        note(f"games is rounded up to {total:,}, so that each player has each seat as often.")
    shown: dict[str, Any] = {"desc": entries.game.name, "unit": " games", "unit_scale": True}
    with (
        open_session(entries.setup, workers) as session,
        progress_bar(progress, total=total, delay=1, **shown) as bar,
    ):
        for trials, found in recordings(session, entrants, config.seed, entries.trials, digest):
            bar.update(len(entrants) * len(trials))
            yield found
