"""The parameters that vary, and how a point of the unit cube stands for their values."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.errors import PegboardError, located, quoted
from pegboard.plugins.specs import literal
from pegboard.tournament.sweeps import Range

Point = NDArray[np.float64]
Values = dict[str, Any]

MOST_COORDINATES = 100
FEWEST_STEPS = 1_000
"""Decimals with no step of their own are rounded, so that a spec is short enough to type."""
RIM = 0.05
"""This much of a coordinate, at each end, stands for the end itself. So a search can rest there."""
EDGE = 0.02
"""The share of a range that counts as its edge."""
PROFILE_VALUES = 7
EXAMPLE = "Give a range such as 10..35 or 0.0..0.5, or a list of choices such as [False, True]."


@dataclass(frozen=True)
class Numbers:
    """A parameter that takes the steps of a range. It has one coordinate."""

    steps: Range
    text: str
    width = 1

    @property
    def samples(self) -> list[Any]:
        """A few values, evenly spread from end to end."""
        last, gaps = self.steps.count - 1, PROFILE_VALUES - 1
        indices = sorted({round(Fraction(last * place, gaps)) for place in range(PROFILE_VALUES)})
        return [self.steps.value(index) for index in indices]

    def value(self, at: Point) -> Any:
        """What its coordinate stands for."""
        share, count = (at[0] - RIM) / (1 - 2 * RIM), self.steps.count
        return self.steps.value(min(max(math.floor(share * count), 0), count - 1))

    def holds(self, value: Any) -> bool:
        """Whether `value` lies between the ends."""
        low, high = self.samples[0], self.samples[-1]
        return type(value) in (int, float) and bool(low <= value <= high)

    def coordinates(self, value: Any) -> list[float]:
        """Where a search starts: at `value`, or if that is not in the range, in the middle."""
        if not self.holds(value):
            return [0.5]
        count = self.steps.count
        return [RIM + (1 - 2 * RIM) * (self._share(value) * (count - 1) + 0.5) / count]

    def at_edge(self, value: Any) -> bool:
        """Whether a better value may lie beyond the range."""
        return self.steps.count > 2 and not EDGE < self._share(value) < 1 - EDGE

    def _share(self, value: float) -> float:
        low, high = self.samples[0], self.samples[-1]
        return float((value - low) / (high - low))


@dataclass(frozen=True)
class Choice:
    """A parameter that takes one of some values, which have no order.

    Two share a coordinate. More have one each, and the highest wins.
    """

    samples: list[Any]
    """All of them."""

    @property
    def text(self) -> str:
        """As it could be typed."""
        return repr(self.samples)

    @property
    def width(self) -> int:
        """The number of its coordinates."""
        return 1 if len(self.samples) == 2 else len(self.samples)

    def value(self, at: Point) -> Any:
        """What its coordinates stand for."""
        return self.samples[int(at[0] > 0.5) if len(at) == 1 else int(at.argmax())]

    def holds(self, value: Any) -> bool:
        """Whether `value` is one of them. True is not 1."""
        return repr(value) in map(repr, self.samples)

    def coordinates(self, value: Any) -> list[float]:
        """Where a search starts: nearly even, with `value` just ahead."""
        leans = [0.01 * (repr(one) == repr(value)) for one in self.samples]
        return [0.5 + leans[1] - leans[0]] if self.width == 1 else [0.5 + one for one in leans]

    def at_edge(self, value: Any) -> bool:
        """Never, since nothing lies beyond a choice."""
        return False


class Space:
    """What `vary` asks for."""

    def __init__(self, vary: Mapping[str, Any]) -> None:
        if not (isinstance(vary, Mapping) and vary and all(isinstance(one, str) for one in vary)):
            raise PegboardError('say which parameters to vary, like vary={"base": (10, 35)}.')
        self.parameters: dict[str, Numbers | Choice] = {}
        for name, given in vary.items():
            with located(f"vary {name}"):
                self.parameters[name] = _parameter(given)
        self.width = sum(one.width for one in self.parameters.values())
        if self.width > MOST_COORDINATES:
            raise PegboardError(
                f"vary has {self.width:,} ranges and choices, and the limit is {MOST_COORDINATES}. "
                "Tune a few at a time."
            )

    def values(self, point: Point) -> Values:
        """What a point stands for."""
        ends = np.cumsum([one.width for one in self.parameters.values()])
        parts = zip(self.parameters.items(), np.split(point, ends[:-1]), strict=True)
        return {name: one.value(at) for (name, one), at in parts}

    def within(self, values: Mapping[str, Any]) -> Values:
        """Those of `values` that the space holds."""
        known = ((name, one) for name, one in self.parameters.items() if name in values)
        return {name: values[name] for name, one in known if one.holds(values[name])}

    def point(self, values: Mapping[str, Any]) -> Point:
        """Where a search from `values` starts."""
        each = (one.coordinates(values.get(name)) for name, one in self.parameters.items())
        return np.concatenate(list(each))

    def profile(self, values: Values) -> list[tuple[str, Values]]:
        """`values` with one parameter at a time moved across its range, each with its name."""
        return [
            (name, values | {name: value})
            for name, one in self.parameters.items()
            for value in one.samples
            if repr(value) != repr(values[name])
        ]


def _parameter(given: Any) -> Numbers | Choice:
    if isinstance(given, range):
        given = f"{given[0]}..{given[-1]} step {given.step}" if given else []
    given = literal(given)
    if isinstance(given, list):
        return _choice(given)
    if isinstance(given, tuple):
        if len(given) != 2 or not all(type(one) in (int, float) for one in given):
            raise PegboardError(
                f"a tuple is the two ends of a range, and {quoted(given)} is not. "
                "For choices, give a list."
            )
        given = f"{given[0]!r}..{given[1]!r}"
    if not (isinstance(given, str) and (steps := Range.parse(given))):
        raise PegboardError(f"cannot read {quoted(given)}. {EXAMPLE}")
    if steps.low + (steps.step or 0) > steps.high or float(steps.low) == float(steps.high):
        raise _one_value(given)
    text = f"{steps.plain(steps.low)}..{steps.plain(steps.high)}"
    if steps.step is None:
        return Numbers(_rounded(steps), text)
    return Numbers(steps, text + f" step {steps.plain(steps.step)}" * (not _by_ones(steps)))


def _by_ones(steps: Range) -> bool:
    return steps.whole and steps.step == 1


def _rounded(decimals: Range) -> Range:
    """The multiples of a power of ten that lie in a range."""
    step = Fraction(10) ** math.floor(math.log10((decimals.high - decimals.low) / FEWEST_STEPS))
    return replace(decimals, low=math.ceil(decimals.low / step) * step, step=step)


def _choice(given: Sequence[Any]) -> Choice:
    distinct = list({repr(one): one for one in given}.values())
    if len(distinct) < 2:
        raise _one_value(given)
    return Choice(distinct)


def _one_value(given: object) -> PegboardError:
    return PegboardError(
        f"{quoted(given)} leaves nothing to choose. Give two values or more, or fix the "
        "parameter in the strategy, as in hold_at(n=25)."
    )
