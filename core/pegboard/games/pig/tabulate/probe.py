"""Asking a function about positions outside any game, and watching what it looks at."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pegboard.errors import InvalidCombination
from pegboard.gamekit.faults import Fault, kind_of
from pegboard.gamekit.player import Player
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.tabulate.table import ASK, FAILURES, HOLD, ROLL
from pegboard.games.pig.views import Sitting, View, chance_of_rolling
from pegboard.runtime.generators import globals_restored, globals_state, seed_globals
from pegboard.runtime.pulse import reraise_interrupt

RETURN_A_CHANCE = "Returning a chance of rolling, such as 0.3, is far faster."
UNLIKELY_SEED = 0x7AB1E_5EED
SCORES = frozenset({"score", "opponent_score", "lead"})
TURNS = frozenset({"turns_left", "opponent_turns_left"})


class NotTabulated(Exception):
    """Why a player has no table, as the rest of a sentence after "because"."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.advice = advice


class TooSlow(NotTabulated):
    """The function is sound so far, but would keep a run waiting."""


@contextmanager
def asking(player: Player, rules: Rules) -> Iterator["Asker"]:
    """An asker for a function. The global generators are left as they were found."""
    with globals_restored():
        # A function that seeds them itself may have left them just as it will leave them again.
        seed_globals(UNLIKELY_SEED)
        yield Asker(player, rules)


@functools.cache
def _watched_view(known: frozenset[str]) -> type[View]:
    """A View that notes the reading of each field that is not `known` to be read."""

    def watched(name: str) -> property:
        read = getattr(View, name).fget

        def note(view: Any) -> Any:
            view._sitting.read.add(name)
            return read(view)

        return property(note)

    fields = {name: watched(name) for name in {*SCORES, *TURNS, "turn_total", "rng"} - known}
    return type("View", (View,), {"__slots__": (), **fields})


class _WatchedSitting(Sitting):
    __slots__ = ("read",)

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, key=0)
        self.read: set[str] = set()


class Asker:
    """Asks a function about positions, and watches what it looks at."""

    def __init__(self, player: Player, rules: Rules) -> None:
        self.rules, self.untouched = rules, globals_state()
        self.call, self.function = player.call, player.create()
        self.sitting = _WatchedSitting(rules)
        self.read = self.sitting.read
        self.view = _watched_view(frozenset())
        self.failure: Fault | None = None
        self.asked = 0
        self.after_roll = sum(1 << face for face in rules.safe_faces)

    def fields_read(self) -> frozenset[str]:
        """The fields read so far, which are from now on served at full speed."""
        self.view = _watched_view(frozenset(self.read))
        return frozenset(self.read)

    def move(self, turn: int, score: int, opponent: int, total: int) -> float:
        """The function's chance of rolling, or the code of its failure."""
        question = (0, turn, score, opponent, total, 0)
        view = self.view(self.sitting, question)
        self.asked += 1
        try:
            answer = self.call(self.function, view)
            return (
                ROLL if answer is True else HOLD if answer is False else chance_of_rolling(answer)
            )
        except InvalidCombination:
            raise
        except BaseException as error:
            reraise_interrupt(error)
            if self.failure is None:
                self.failure = Fault.of(error, View(self.sitting, question))
            return FAILURES[kind_of(error)]

    def turn(self, turn: int, score: int, opponent: int, end: int) -> list[float]:
        """The moves by turn total, short of `end`. Totals that cannot come up get HOLD."""
        ask, after_roll = self.move, self.after_roll
        moves = [HOLD]
        ahead = after_roll  # a bit for each total that can come up, this one lowest
        for total in range(1, end):
            ahead >>= 1
            if not ahead:
                break
            move = ask(turn, score, opponent, total) if ahead & 1 else HOLD
            if move > HOLD:
                ahead |= after_roll
            moves.append(move)
        else:
            if self.rules.goal is None and ahead > 1:
                moves.append(ASK)
        return moves

    def totals(self, moves: list[float]) -> list[int]:
        """The turn totals that `turn` asked about to get `moves`."""
        totals, ahead = [], self.after_roll
        for total, move in enumerate(moves):
            if ahead & 1 and move != ASK:
                totals.append(total)
                if move > HOLD:
                    ahead |= self.after_roll
            ahead >>= 1
        return totals

    def check_chance(self) -> None:
        """Raise NotTabulated if the function has drawn random numbers."""
        if "rng" in self.read:
            raise NotTabulated("it uses view.rng", RETURN_A_CHANCE)
        if globals_state() != self.untouched:
            raise NotTabulated("it draws from a global random generator", RETURN_A_CHANCE)
