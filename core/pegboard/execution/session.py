"""Ways to map a task over a run: in this process, or in worker processes."""

import contextlib
import functools
import io
import os
import sys
import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from tqdm import tqdm

from pegboard.execution.stage import PlayerLost, Setup, Stage
from pegboard.execution.supervisor import Supervisor
from pegboard.execution.worker import Reply
from pegboard.runtime.pulse import COMPILING_NOTICE
from pegboard.terminal import note, printable

T = TypeVar("T")

TASKS_A_WORKER = 4
LINES_SHOWN, WIDTH_SHOWN = 10, 200


class Executor(Protocol):
    """Runs `task(stage, *args)` somewhere."""

    @property
    def window(self) -> int:
        """How many tasks to have under way."""

    @property
    def local(self) -> "Executor":
        """One on this machine: itself, unless it is a cluster."""

    def submit(
        self, players: Collection[int], task: Callable[..., T], *args: Any
    ) -> Callable[[], T]:
        """Start a task that involves `players`. Call the result to wait for its value."""

    def close(self) -> None:
        """Drop what is under way, and leave no process behind."""


def every_core() -> int:
    """The number of cores that this process may use."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class Echo:
    """Opens replies, and shows the first lines that strategies print in a run."""

    def __init__(self) -> None:
        self._left = LINES_SHOWN

    def open(self, reply: Reply) -> Any:
        """The reply's value, or its error raised."""
        for line in reply.printed.splitlines():
            if self._left > 0:
                note(f"printed: {line[:WIDTH_SHOWN]}{'...' * (len(line) > WIDTH_SHOWN)}")
            elif self._left == 0:
                note("Further printing is hidden. To see it all, use --workers 0.")
            self._left -= 1
        if reply.error:
            raise reply.error
        return reply.value


class _AboveTheBar(io.TextIOBase):
    """Standard error, with any progress bar moved out of the way."""

    def write(self, text: str) -> int:
        with tqdm.external_write_mode(file=sys.stderr):
            sys.stderr.write(printable(text))
        return len(text)


class InProcess:
    """Plays here, where a debugger can follow. There are no timeouts."""

    window = 1

    def __init__(self, setup: Setup) -> None:
        self._setup, self.local = setup, self

    @functools.cached_property
    def _stage(self) -> Stage:
        return Stage(self._setup)

    def submit(
        self, players: Collection[int], task: Callable[..., T], *args: Any
    ) -> Callable[[], T]:
        def run() -> T:
            with contextlib.redirect_stdout(_AboveTheBar()):
                return self._stage.run(task, *args)

        return run

    def close(self) -> None:
        pass


class Processes:
    """Plays in worker processes, each minded by a thread."""

    def __init__(self, setup: Setup, workers: int) -> None:
        self.window, self.local = TASKS_A_WORKER * workers, self
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="pegboard")
        self._supervisors = [Supervisor(setup, self._announce) for _ in range(workers)]
        self._unclaimed = list(self._supervisors)
        self._mine = threading.local()
        self._lost: dict[int, PlayerLost] = {}
        self._announced = threading.Lock()
        self._echo = Echo()

    def _announce(self) -> None:
        if self._announced.acquire(blocking=False):
            note(COMPILING_NOTICE)

    def submit(
        self, players: Collection[int], task: Callable[..., T], *args: Any
    ) -> Callable[[], T]:
        future = self._threads.submit(self._run, players, task, args)
        return lambda: self._echo.open(future.result())

    def _run(self, players: Collection[int], task: Callable[..., Any], args: Any) -> Reply:
        for number in players:
            if number in self._lost:  # no need to sit through the same hang again
                return Reply(error=self._lost[number])
        if not hasattr(self._mine, "supervisor"):
            self._mine.supervisor = self._unclaimed.pop()
        reply: Reply = self._mine.supervisor.run(task, *args)
        if isinstance(reply.error, PlayerLost):
            self._lost[reply.error.number] = reply.error
        return reply

    def close(self) -> None:
        # The workers go first: Linux kills one without ceremony when its thread ends.
        for supervisor in self._supervisors:
            supervisor.close()
        self._threads.shutdown(cancel_futures=True)
