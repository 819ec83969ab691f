"""Asking one seat for its decisions, in batches or view by view, and forfeiting its faults."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit.heat import PLAIN_LANES, Heat, Prepared
from pegboard.gamekit.player import Player
from pegboard.games.cribbage.batch import Batch, BatchStrategy, codes_answered
from pegboard.games.cribbage.cards import NO_CARD, THROWN
from pegboard.games.cribbage.play.answers import CODES_OF, refusal_of_codes
from pegboard.games.cribbage.play.lockstep import Lanes, answer_all, observe, waiting
from pegboard.games.cribbage.play.rules import Phase, States
from pegboard.games.cribbage.rows import Rows
from pegboard.games.cribbage.views import LazyGenerator, View
from pegboard.runtime.pulse import reraise_interrupt

Answers = NDArray[np.int64]

METHODS = {Phase.DISCARD: "discard", Phase.PLAY: "play"}
BATCH_LANES = 2048


def prepare(player: Player) -> Prepared:
    """Find which of a player's methods take batches."""
    target = player.strategy.target
    if isinstance(target, functools.partial):
        target = target.func
    kind = target if isinstance(target, type) else type(target)
    batched = frozenset(
        name
        for name in METHODS.values()
        if issubclass(kind, BatchStrategy) and _inherits(kind, target, name)
    )
    if len(batched) == len(METHODS):
        return Prepared(batched, "asked in batches", lanes=BATCH_LANES)
    how = "asked partly in batches" if batched else "asked move by move"
    return Prepared(batched, how, lanes=PLAIN_LANES)


def _inherits(kind: type, target: Any, name: str) -> bool:
    """Whether the one-view method is still the one that only passes the view on as a batch."""
    return getattr(kind, name) is getattr(BatchStrategy, name) and name not in vars(target)


@dataclass
class Carried:
    """What a seat keeps from one game of a series to the next."""

    batch_instance: Any = None
    memory: NDArray[np.float64] | None = None
    last_games: States | None = None


class Asker:
    """Stands between the games of a heat and one seat's strategy."""

    def __init__(self, heat: Heat, index: int, states: States) -> None:
        self.heat, self.index, self.states = heat, index, states
        self.seat = heat.seats[index]
        self.batched: frozenset[str] = self.seat.prepared.value
        if self.seat.state is None:
            self.seat.state = Carried()
        self.carried: Carried = self.seat.state

    def decide(self, phase: Phase) -> bool:
        """Make the seat's move in every game that waits for one. False if none does."""
        lanes = waiting(self.states, phase.value, self.index)
        if len(lanes) == 0:
            return False
        method, rows = METHODS[phase], observe(self.states, lanes, self.index)
        ask = self._ask_batch if method in self.batched else self._ask_each
        answers = ask(method, lanes, rows)
        for place in answer_all(self.states, lanes, answers):
            error = refusal_of_codes(method, answers[place].tolist())
            self._forfeit(int(lanes[place]), error, rows[place])
        return True

    def tell_results(self, winners: NDArray[np.int64]) -> None:
        """Call `game_over` on the instances that have it."""
        all_batched = len(self.batched) == len(METHODS)
        if all_batched and not hasattr(self.carried.batch_instance, "game_over"):
            return
        player, rows = self.seat.player, observe(self.states, np.arange(len(winners)), self.index)
        for lane, row in enumerate(rows):
            view = View(row, self._chances[lane], bool(winners[lane] == self.index))
            try:
                player.call(_tell, self._instance(lane), view)
            except BaseException as error:
                self._forfeit(lane, error, row)

    def _ask_each(self, method: str, lanes: Lanes, rows: Rows) -> Answers:
        call, chances = self.seat.player.call, self._chances
        unanswered = (NO_CARD,) * _width(method)
        answers = []
        for lane, row in zip(lanes.tolist(), rows, strict=True):
            try:
                answers.append(call(_ask, self._instance(lane), method, View(row, chances[lane])))
            except BaseException as error:
                self._forfeit(lane, error, row)
                answers.append(unanswered)
        return np.array(answers, np.int64)

    def _ask_batch(self, method: str, lanes: Lanes, rows: Rows) -> Answers:
        """On a fault, ask again by halves, so that only the rows that cause it are lost."""
        try:
            memory = self._memory()
            batch = Batch(rows, memory[lanes])
            answers = self.seat.player.call(_ask_all, self.carried.batch_instance, method, batch)
            memory[lanes] = batch.memory
        except BaseException as error:
            reraise_interrupt(error)
            if len(lanes) == 1:
                self._forfeit(int(lanes[0]), error, rows[0])
                return np.full((1, _width(method)), NO_CARD, np.int64)
        else:
            return answers
        halves = (slice(len(lanes) // 2), slice(len(lanes) // 2, None))
        return np.concatenate([self._ask_batch(method, lanes[half], rows[half]) for half in halves])

    def _memory(self) -> NDArray[np.float64]:
        """Every lane's memory. The first call makes the instance that batches go to."""
        carried = self.carried
        if carried.memory is None:
            carried.batch_instance = self.seat.player.create()
            carried.memory = np.zeros((len(self.states), carried.batch_instance.memory_size))
        return carried.memory

    def _instance(self, lane: int) -> Any:
        if self.batched and lane not in self.seat.instances:
            # What the batch half of a strategy learns, its plain half must know too.
            self.seat.instance(lane)._memory = self._memory()[lane : lane + 1]
        return self.seat.instance(lane)

    @functools.cached_property
    def _chances(self) -> list[LazyGenerator]:
        return [LazyGenerator(key) for key in self.heat.seat_keys[self.index].tolist()]

    def _forfeit(self, lane: int, error: BaseException, row: np.void) -> None:
        self.heat.forfeit(self.index, lane, error, View(row, self._chances[lane]))
        self.states["phase"][lane] = Phase.OVER


def _width(method: str) -> int:
    return THROWN if method == "discard" else 1


# Reading an answer can run a player's code too, so these three run against its clock.
def _ask(instance: Any, method: str, view: View) -> tuple[int, ...]:
    return CODES_OF[method](getattr(instance, method)(view), view)


def _ask_all(instance: Any, method: str, batch: Batch) -> Answers:
    size = len(batch)
    answer = getattr(instance, f"{method}_batch")(batch)
    shape = (size, THROWN) if method == "discard" else (size,)
    return codes_answered(answer, shape).reshape(size, -1)


def _tell(instance: Any, view: View) -> None:
    if hasattr(instance, "game_over"):
        instance.game_over(view)
