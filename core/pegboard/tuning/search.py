"""The search: CMA-ES for a pick, its confirmation on fresh luck, and its profile.

CMA-ES (Hansen) keeps a normal distribution over the parameters, and moves it by the ranks within
each generation. So the luck that a generation shares cancels, and no single score is believed.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from pegboard.errors import PegboardError
from pegboard.tuning.logbook import Phase, Score
from pegboard.tuning.plan import Plan
from pegboard.tuning.rounds import seed_for
from pegboard.tuning.space import Point, Space, Values
from pegboard.tuning.subject import Candidate, Subject

FIRST_SPREAD = 0.25
"""The standard deviation of the first generation, as a share of each range."""
AVERAGED_SHARE = 0.2
"""The pick is the mean of the distribution's centres over this share of the generations."""
MOST_PICKS = 10

Play = Callable[[Phase, Sequence[Candidate], int], list[Score]]
"""Gives the scores of some candidates, among which so many units are shared."""


def search(subject: Subject, space: Space, plan: Plan, seed: int, play: Play) -> Values:
    """Play all three phases, and return the values of the pick."""
    for _, values in zip(range(MOST_PICKS), _picks(subject, space, plan, seed, play), strict=False):
        pick = subject.candidate(values)
        score, _ = play("confirmation", [pick, subject.start], plan.confirmation)
        if score.status == "played":
            moved = [subject.candidate(one, name) for name, one in space.profile(values)]
            play("profile", [pick, *moved], plan.profile)
            return values
    raise PegboardError(
        f"the search found no candidate that can play. {pick.name} was {score.status}: "
        f"{score.reason}\nMend the strategy, or narrow the ranges."
    )


def _picks(subject: Subject, space: Space, plan: Plan, seed: int, play: Play) -> Iterator[Values]:
    """The model's pick; then, in case it cannot play, the nearest candidates that could."""
    centre, playable, generations = _evolve(subject, space, plan, seed, play)
    central = subject.candidate(space.values(centre))
    better = _clearly_better(central.name, generations)
    named = {subject.candidate(space.values(point)).name: point for point in playable}
    centre = centre if better is None else named[better]
    playable.sort(key=lambda point: float(np.linalg.norm(point - centre)))
    picks = map(space.values, [centre, *playable])
    yield from {repr(one): one for one in picks}.values()


def _evolve(
    subject: Subject, space: Space, plan: Plan, seed: int, play: Play
) -> tuple[Point, list[Point], list[dict[str, Score]]]:
    """Where the distribution settles, the points that could play, and each generation's scores."""
    from cmaes import CMA

    playable, centres, generations = [], [], []
    refuge = space.point(subject.start.values)
    model = CMA(
        mean=refuge.copy(),
        sigma=FIRST_SPREAD,
        bounds=np.tile([0.0, 1.0], (space.width, 1)),
        n_max_resampling=1,
        seed=seed_for(seed, "search") % 2**32,
        population_size=plan.population,
    )
    for units in plan.generations:
        points = [model.ask() for _ in range(plan.population)]
        drawn = [subject.candidate(space.values(point)) for point in points]
        distinct = {one.name: one for one in drawn}
        scores = dict(zip(distinct, play("search", list(distinct.values()), units), strict=True))
        generations.append(scores)
        rates = [scores[one.name].win_rate for one in drawn]
        # Those that cannot play rank last, and lead back towards one that could.
        costs = [
            1 + float(np.linalg.norm(point - refuge)) if rate is None else -rate
            for point, rate in zip(points, rates, strict=True)
        ]
        playable += [point for point, rate in zip(points, rates, strict=True) if rate is not None]
        refuge = points[np.argmin(costs)] if min(costs) <= 0 else refuge
        model.tell(list(zip(points, costs, strict=True)))
        centres.append(model.mean.copy())
    last = max(round(AVERAGED_SHARE * len(centres)), 1)
    return np.mean(centres[-last:], axis=0), playable, generations


def _clearly_better(name: str, generations: list[dict[str, Score]]) -> str | None:
    """The candidate that is most surely ahead of `name` over the generations that they shared.

    Between two peaks, the centre lies in the valley. Where the values are few, candidates recur,
    and their games show it. One generation is never enough.
    """
    meetings: dict[str, list[tuple[float, float, float]]] = {}
    for scores in generations:
        played: dict[str, Any] = {key: one for key, one in scores.items() if one.games}
        if own := played.pop(name, None):
            for rival, one in played.items():
                reach = math.hypot(one.high - one.low, own.high - own.low) / 2
                meetings.setdefault(rival, []).append(
                    (one.games, one.win_rate - own.win_rate, reach)
                )
    least = {}
    for rival, met in meetings.items():
        games, ahead, reaches = np.array(met).T
        if len(met) > 1:
            least[rival] = (games @ ahead - np.linalg.norm(games * reaches)) / games.sum()
    return max((one for one in least if least[one] > 0), key=least.__getitem__, default=None)
