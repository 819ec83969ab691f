"""What the profile shows: the win rate along each parameter, with the others as in the pick."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from pegboard.analysis.statistics.intervals import ERROR_RATE
from pegboard.tuning.logbook import Logbook, Row


@dataclass(frozen=True)
class Profile:
    """One parameter's."""

    name: str
    span: str
    """Its range or its choices, as they could be typed."""
    pick: Row
    others: list[Row]
    confirmed: float
    """The pick's win rate in its confirmation, which has far more games than its profile."""

    @property
    def is_choice(self) -> bool:
        """Whether its values have no order."""
        return self.span.startswith("[")

    @property
    def rows(self) -> list[Row]:
        """The pick among the others, in the order of their values if they have one."""
        rows = [self.pick, *self.others]
        return rows if self.is_choice else sorted(rows, key=self.value)

    def value(self, row: Row) -> Any:
        """The parameter's in a row."""
        return row.values[self.name]

    def win_rate(self, row: Row) -> float:
        """The confirmed one, moved by as much as a row is ahead of the pick on the same trials."""
        return min(max(self.confirmed + (row.score.ahead or 0), 0), 1)

    @property
    def worst(self) -> Row | None:
        """The value that lost the most, of those that are clearly behind the pick."""
        behind = [one for one in self.others if self._clear(one) < 0]
        return min(behind, key=lambda one: one.score.ahead or 0, default=None)

    @property
    def better(self) -> list[Row]:
        """Those that are clearly ahead of the pick."""
        return [one for one in self.others if self._clear(one) > 0]

    def _clear(self, row: Row) -> float:
        """How far it is ahead; or 0 if chance could have put one of so many values that far."""
        score = row.score
        if score.ahead is None or score.ahead_low is None or score.ahead_high is None:
            return 0
        tail = NormalDist().inv_cdf
        wider = tail(ERROR_RATE / 2 / len(self.others)) / tail(ERROR_RATE / 2)
        reach = wider * (score.ahead_high - score.ahead_low) / 2
        return score.ahead if abs(score.ahead) > reach else 0


def profiles(logbook: Logbook) -> list[Profile]:
    """Each parameter's, the one that matters most first. Empty until they have been played."""
    confirmed = sum(pick.score.win_rate or 0 for pick, _ in logbook.rounds("confirmation")[-1:])
    found = [
        Profile(name, span, pick, [one for one in others if one.varied == name], confirmed)
        for pick, *others in logbook.rounds("profile")
        for name, span in logbook.footer.terms.vary
        if pick.score.status == "played"
    ]
    return sorted(found, key=lambda one: (one.worst and one.worst.score.ahead) or 0)
