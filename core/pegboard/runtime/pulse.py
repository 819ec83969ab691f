"""The pulse of this process: whose code is running, and whether it is getting anywhere.

A worker keeps these cells in memory shared with its supervisor, which can therefore blame a hang
or a crash on the right player even when the interpreter is stuck or gone.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import IntEnum
from mmap import mmap
from time import perf_counter

WHO, BEAT, ACTIVITY, PROBING = range(4)
PULSE_BYTES = 4 * 8
NOBODY = 0


class Activity(IntEnum):
    """What the running code is doing, which sets how long it may take."""

    DECIDING = 0
    LOADING = 1
    PREPARING = 2
    COMPILING = 3


class Pulse:
    """The running player's number, a count of calls, the activity, and whether a Probe asks."""

    def __init__(self) -> None:
        self.cells = memoryview(bytearray(PULSE_BYTES)).cast("q")
        self.supervised = False
        self.excused = 0.0
        """The seconds that have gone on compiling and on starting processes."""

    def share(self, memory: mmap) -> None:
        """Keep the cells where a supervisor can read them."""
        self.cells = memoryview(memory).cast("q")
        self.supervised = True

    def switch(self, activity: int) -> int:
        """Start an activity afresh, and return the one that it replaces."""
        before = self.cells[ACTIVITY]
        self.cells[BEAT] += 1
        self.cells[ACTIVITY] = activity
        return before

    @contextmanager
    def doing(self, activity: Activity) -> Iterator[None]:
        """Allow the code inside at least as long as `activity` gets."""
        before = self.switch(max(activity, self.cells[ACTIVITY]))
        try:
            yield
        finally:
            self.switch(before)

    def clock(self) -> float:
        """What players are timed by. It does not count what is `excused`."""
        return perf_counter() - self.excused

    @contextmanager
    def excusing(self) -> Iterator[None]:
        """Charge the time inside to nobody."""
        before = self.clock()
        try:
            yield
        finally:
            self.excused += self.clock() - before


pulse = Pulse()


def preparing() -> AbstractContextManager[None]:
    """Mark one-off work, such as solving a table, so that it gets longer than a decision."""
    return pulse.doing(Activity.PREPARING)


def reraise_interrupt(error: BaseException) -> None:
    """Let a real Ctrl-C through. Workers ignore the signal, so there it is a strategy's doing."""
    if isinstance(error, KeyboardInterrupt) and not pulse.supervised:
        raise error
