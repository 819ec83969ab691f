"""One seat of a heat: its table, and its player to ask where the table has no move."""

import dataclasses
from types import SimpleNamespace
from typing import Any

from numpy.typing import NDArray

from pegboard.gamekit.faults import Fault
from pegboard.gamekit.heat import DRAW, Heat
from pegboard.games.pig.play.history import History, Log
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.tabulate.memo import Remembered
from pegboard.games.pig.tabulate.table import (
    ASK,
    FAILURES,
    HOLD,
    ROLL,
    MoveTable,
    at_total,
    row_of,
    uniform_table,
)
from pegboard.games.pig.views import LANE, FinalView, Question, Sitting, View, chance_of_rolling
from pegboard.runtime.pulse import BEAT, pulse, reraise_interrupt

ALWAYS_ASK = uniform_table(ASK)
KINDS = {code: kind for kind, code in FAILURES.items()}


class Side:
    """Puts the engine's questions to one seat's player."""

    def __init__(self, rules: Rules, heat: Heat, seat: int, log: Log) -> None:
        self._rules, self._heat, self._seat, self._log = rules, heat, seat, log
        self._player, self._prepared = heat.seats[seat].player, heat.seats[seat].prepared
        self._lanes: dict[int, tuple[Sitting, Any]] = {}
        made = self._prepared.value
        self.table = made if isinstance(made, MoveTable) else ALWAYS_ASK
        self._remembered = made if isinstance(made, Remembered) else None

    def answer(self, questions: list[Question], moves: NDArray[Any]) -> None:
        """Set the move in each question's lane, or else forfeit that lane."""
        if self._prepared.digest is None:
            self._player.call(self._ask, questions, moves.data)
        else:
            for question in questions:
                self._heat.forfeit(self._seat, question[LANE], self._failure(question), None)

    def _ask(self, questions: list[Question], moves: Any) -> None:
        # Each call that this loop makes shows in the speed of a class. So it restarts the
        # player's clock itself, and fills its views in without calling their constructor.
        lanes, cells, new = self._lanes, pulse.cells, object.__new__
        for question in questions:
            cells[BEAT] += 1
            lane, view = question[LANE], new(View)
            view._question = question
            try:
                view._sitting, roller = lanes.get(lane) or self._take_seat(lane, view)
                answer = roller.roll(view)
                moves[lane] = (
                    ROLL
                    if answer is True
                    else HOLD
                    if answer is False
                    else chance_of_rolling(answer)
                )
            except BaseException as error:
                self._heat.forfeit(self._seat, lane, error, view)

    def _take_seat(self, lane: int, view: View) -> tuple[Sitting, Any]:
        """Set a lane up. `view` is completed first, to describe a constructor that faults."""
        view._sitting = self._sitting(lane)
        instance = self._remembered or self._heat.seats[self._seat].instance(lane)
        if not hasattr(instance, "roll"):
            instance = SimpleNamespace(roll=self._player.method(instance, "roll"))
        self._lanes[lane] = view._sitting, instance
        return self._lanes[lane]

    def _sitting(self, lane: int) -> Sitting:
        if lane in self._lanes:
            return self._lanes[lane][0]
        key = int(self._heat.seat_keys[self._seat][lane])
        if self._player.is_function:
            return Sitting(self._rules, key)
        return Sitting(
            self._rules, key, History(self._log, lane, self._seat, self._rules.bust).turns
        )

    def _failure(self, question: Question) -> Fault:
        """The fault at which a complete table stops. The player is asked only to describe it."""
        lane, turn, score, opponent, total, _ = question
        kind = KINDS[at_total(self.table.moves, row_of(self.table, turn, score, opponent), total)]
        if len(self._heat.faults) >= self._heat.described_faults:
            return Fault(kind, "")
        view = View(self._sitting(lane), question)
        try:
            chance_of_rolling(self._player.call(self._player.create(), view))
        except BaseException as error:
            reraise_interrupt(error)
            return dataclasses.replace(Fault.of(error, view), kind=kind)
        return Fault(kind, "failed here when it was tabulated, but not now", repr(view))

    def tell_results(self, games: NDArray[Any]) -> None:
        """Call `game_over` on each instance that has it."""
        heat, seat = self._heat, self._seat
        columns = (games[name].tolist() for name in ("scores", "logged", "winner"))
        last_turn = 2 * (self._rules.rounds or 0)
        for lane, (scores, logged, winner) in enumerate(zip(*columns, strict=True)):
            view = None
            if lane in heat.faults:  # perhaps in the other seat's game_over
                winner = 1 - heat.faults[lane][0]
            try:
                if game_over := getattr(heat.seats[seat].instance(lane), "game_over", None):
                    end = (lane, last_turn, scores[seat], scores[1 - seat], 0, logged)
                    won = None if winner == DRAW else winner == seat
                    view = FinalView(self._sitting(lane), end, won)
                    self._player.call(game_over, view)
            except BaseException as error:
                heat.forfeit(seat, lane, error, view)
