"""A heat: games between the same seats, played side by side, one to a lane.

Under `series` the same instances play heat after heat, so a lane is one series.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit.faults import DESCRIBED_FAULTS, Fault, IllegalMove
from pegboard.gamekit.questions import Questions, Sitting

if TYPE_CHECKING:
    from pegboard.gamekit.game import Prepared
    from pegboard.gamekit.seat import Faults, Seat

DRAW = -1

Witness = Callable[["Heat", int, Questions, Sequence[Any]], None]
"""Is told of each `ask`: the heat, the seat, the questions and the moves."""


class Event(NamedTuple):
    """A row of a replay. `seat` is 1 or 2, and the scores are those after the event."""

    round: int
    seat: int
    event: str
    detail: str
    points: int
    score_1: int
    score_2: int


class Heat:
    """The games for `Game.play_heat` to play. Seats are indexed from 0."""

    lanes: int
    """How many games there are."""
    prepared: list[Prepared]
    """For each seat, what `Game.prepare` made of its player."""
    seat_keys: NDArray[np.uint64]
    """For each lane and seat, the key to the player's own random choices."""
    events: list[Event] | None
    """In a replay, which has one lane, the list of events. Bring it up to date before `ask`."""
    memory: dict[str, Any]
    """The game's own, for what must last from one heat of a series to the next."""
    faults: dict[int, dict[int, Fault]]
    """By lane, the seats that have forfeited, in that order."""

    def __init__(
        self,
        seed: int,
        trials: NDArray[np.int64],
        seats: Sequence[Seat],
        *,
        after: Heat | None = None,
        events: list[Event] | None = None,
        apart: int = 0,
        witness: Witness | None = None,
    ) -> None:
        """`after` is the series' last heat. For `apart`, see `Seat.begin`."""
        self._seed, self._trials, self._seats = seed, trials, seats
        self._apart, self._finished, self._witness = apart, 0, witness
        self.lanes, self.prepared = len(trials), [seat.prepared for seat in seats]
        self.events, self.faults, self.memory = events, {}, after.memory if after else {}
        keys = [self._keys(f"seat {number + 1}") for number in range(len(seats))]
        self.seat_keys = np.stack(keys, axis=1)
        self._described = [
            len(trials)
            if one.described_below is None
            else int(trials.searchsorted(one.described_below))
            for one in seats
        ]
        for seat, own, described in zip(seats, keys, self._described, strict=True):
            seat.begin(own, after is not None, max(apart, seat.draws), described)

    @cached_property
    def luck(self) -> NDArray[np.uint64]:
        """For each lane, the key to its dice or cards. No strategy may see it."""
        return self._keys("luck")

    def ask(self, seat: int, questions: Questions) -> Sequence[Any]:
        """A move for each question. `no_move` is a forfeit, which ends that seat's game."""
        asked, started = self._seats[seat], perf_counter()
        moves, faults = asked.answer(questions)
        asked.seconds += perf_counter() - started
        if faults:
            self._forfeit(seat, faults)
        if self._witness:
            self._witness(self, seat, questions, moves)
        return moves

    def refuse(
        self, seat: int, questions: Questions, why: Mapping[int, IllegalMove | Fault]
    ) -> None:
        """Forfeit games, by their place in `questions`: the rules or the player's table say so."""
        lanes, views = questions.lanes, None
        for place, reason in why.items():
            lane = int(lanes[place])
            fault = reason if isinstance(reason, Fault) else Fault.of(reason)
            wanted = lane < self._described[seat] and len(self.faults) < DESCRIBED_FAULTS
            if wanted or not self.faults:
                views = views or list(questions.views(Sitting(0) for _ in lanes))
                fault = replace(fault, view=repr(views[place]))
            self._forfeit(seat, {lane: fault})

    def finish(
        self, given: Any, ending: Callable[[int], Questions], first_lane: int = 0
    ) -> NDArray[Any]:
        """Tell each seat how some games ended, from `ending(seat)`, and return who really won.

        `given` has a seat or DRAW for each lane from `first_lane` on. Forfeits overrule it.
        """
        winners = np.array(given)
        self._finished += len(winners)
        for index, seat in enumerate(self._seats):
            if seat.prepared.stateful:
                self._overrule(winners, first_lane)
                won = [None if one == DRAW else one == index for one in winners.tolist()]
                started = perf_counter()
                self._forfeit(index, seat.tell(ending(index), won))
                seat.seconds += perf_counter() - started
        self._overrule(winners, first_lane)
        return winners

    def _keys(self, purpose: str) -> NDArray[np.uint64]:
        """For each lane, a key that depends on the seed, the trial and `purpose` alone."""
        from pegboard.chance import trial_keys

        return trial_keys(self._seed, purpose, self._trials)

    def _forfeit(self, seat: int, faults: Faults) -> None:
        for lane, fault in faults.items():
            out = self.faults.setdefault(lane, {})
            if len(out) < len(self._seats) - 1:  # the last seat left has won, whatever it does
                out.setdefault(seat, fault)

    def _overrule(self, winners: NDArray[Any], first_lane: int) -> None:
        """Give a game to the only seat that has not forfeited it."""
        lanes = range(first_lane, first_lane + len(winners))
        for lane in self.faults if len(self.faults) < len(lanes) else lanes:
            if lane in lanes and len(self.faults.get(lane, ())) == len(self._seats) - 1:
                (winners[lane - first_lane],) = set(range(len(self._seats))) - {*self.faults[lane]}
