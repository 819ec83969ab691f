"""`match`: two players, with the results in memory."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

from pegboard.api.outcome import ending_with_faults
from pegboard.api.run import conduct, open_session
from pegboard.errors import PegboardError
from pegboard.plugins.lookup import plugin_sources
from pegboard.progress import progress_bar
from pegboard.results.blocks import Played
from pegboard.results.store import Memory
from pegboard.tournament.config import MOST_GAMES, load_config
from pegboard.tournament.entries import Entries, is_named
from pegboard.tournament.schedule import stretches

if TYPE_CHECKING:
    from pegboard.api.results import Results

DEFAULT_MARGIN = 0.01


@ending_with_faults
def match(
    a: object,
    b: object,
    *,
    game: str,
    games: int | None = None,
    until_decided: bool = False,
    margin: float | None = None,
    seed: int = 0,
    rules: Mapping[str, Any] | None = None,
    series: int = 1,
    plugins: Iterable[object] = (),
    workers: int | None = None,
    progress: bool = True,
) -> Results:
    """Play two players, given as specs or objects. The answer is the results' `verdict`.

    With `until_decided`, play until one is shown to be better, or their win rates are shown to be
    within `margin` of a half. The default margin is 0.01.
    """
    if until_decided and games is not None:
        raise PegboardError("give a number of games or play until decided, not both.")
    if margin is not None and not until_decided:
        raise PegboardError("a margin is for a match played until decided. Ask for that too.")
    entries = match_entries(
        a,
        b,
        isolating=workers != 0,
        game=game,
        games=games,
        seed=seed,
        rules=rules,
        series=series,
        plugins=plugin_sources(plugins),
    )
    if until_decided:
        margin = DEFAULT_MARGIN if margin is None else margin
        results = _until_decided(entries, margin, workers, progress)
    else:
        results = conduct(
            entries, open_session(entries.setup, workers), Memory(), progress=progress
        )
    entries.catalog.finished(results)
    return results


def match_entries(a: object, b: object, *, isolating: bool = True, **keys: Any) -> Entries:
    """The entries for a config of two. A player may meet itself."""
    if isinstance(a, str) and isinstance(b, str) and a.strip() == b.strip():
        b = {"name": f"{b.strip()} 2", "strategy": b}
    entries = Entries(load_config({"players": [a, b]}, **keys), isolating=isolating)
    if len(entries.entrants) != 2 or any(
        one.swept or not is_named(one) for one in entries.entrants
    ):
        raise PegboardError('a match is between two players. For a "sweep" or a folder, use run.')
    return entries


def _until_decided(entries: Entries, margin: float, workers: int | None, progress: bool) -> Results:
    from pegboard.analysis.statistics.sequential import SMALLEST_MARGIN, Evidence, most_units
    from pegboard.analysis.verdict import outcome_of

    if not (isinstance(margin, Real) and SMALLEST_MARGIN <= margin < 0.5):
        raise PegboardError(
            f"the margin is a share of the games, from {SMALLEST_MARGIN} to below 0.5, "
            f"not {margin!r}. For one point of win rate, give 0.01."
        )
    config, margin = entries.config, float(margin)
    unit = 2 * config.series
    config.games = min(most_units(margin), MOST_GAMES // unit) * unit
    evidence = Evidence(config.series)
    # Blocks are cut by measured speed. Looking only where stretches end keeps the stop repeatable.
    looks = {stretch.stop for stretch in stretches(config.trials, config.series)}
    bar = progress_bar(progress, desc=entries.game.name, unit=" games", unit_scale=True, delay=0.1)

    def enough(played: Played) -> bool:
        evidence.add(played.columns["winner"])
        bar.update(played.block.games)
        if played.block.stop not in looks:
            return False
        low, high = evidence.interval()
        bar.set_postfix_str(f"within {(high - low) / 2:.2%}", refresh=False)
        return outcome_of(low, high, margin) != "undecided"

    with bar:
        session = open_session(entries.setup, workers)
        results = conduct(entries, session, Memory(), progress=False, enough=enough)
    return results._stopped_early(evidence.interval(), margin)
