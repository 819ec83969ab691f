"""A session keeps workers, and the players that they have prepared, alive between requests."""

import contextlib
import functools
import io
import os
import sys
import threading
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from pegboard.execution.stage import PlayerLost, Setup, Stage
from pegboard.execution.supervisor import Supervisor
from pegboard.execution.worker import Reply
from pegboard.runtime.pulse import COMPILING_NOTICE
from pegboard.terminal import note, printable

T = TypeVar("T")

TASKS_A_WORKER = 4
LINES_SHOWN, WIDTH_SHOWN = 10, 200


class Session(AbstractContextManager["Session"]):
    """Runs `task(stage, *args)` somewhere. Leaving it as a context ends its processes."""

    @property
    def window(self) -> int:
        """How many tasks to have under way."""
        return 1

    @property
    def local(self) -> "Session":
        """One on this machine: itself, unless it is a cluster."""
        return self

    def ship(self, files: Iterable[Path]) -> None:
        """Before the first task, make the files that players use available where they play."""

    @abstractmethod
    def submit(
        self, task: Callable[..., T], *args: Any, players: Collection[int] = ()
    ) -> Callable[[], T]:
        """Start a task that involves `players`. Call the result to wait for its value."""

    def __exit__(self, *_: object) -> None:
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


class InProcess(Session):
    """Plays here, where a debugger can follow. There are no timeouts."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    @functools.cached_property
    def _stage(self) -> Stage:
        return Stage(self._setup)

    def submit(
        self, task: Callable[..., T], *args: Any, players: Collection[int] = ()
    ) -> Callable[[], T]:
        def run() -> T:
            with contextlib.redirect_stdout(_AboveTheBar()):
                return self._stage.run(task, *args)

        return run


class Processes(Session):
    """Plays in worker processes, each minded by a thread."""

    def __init__(self, setup: Setup, workers: int) -> None:
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="pegboard")
        self._supervisors = [Supervisor(setup, self._announce) for _ in range(workers)]
        self._unclaimed = list(self._supervisors)
        self._mine = threading.local()
        self._lost: dict[int, PlayerLost] = {}
        self._announced = threading.Lock()
        self._echo = Echo()

    @property
    def window(self) -> int:
        return TASKS_A_WORKER * len(self._supervisors)

    def _announce(self) -> None:
        if self._announced.acquire(blocking=False):
            note(COMPILING_NOTICE)

    def submit(
        self, task: Callable[..., T], *args: Any, players: Collection[int] = ()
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

    def __exit__(self, *_: object) -> None:
        # The workers go first: Linux kills one without ceremony when its thread ends.
        for supervisor in self._supervisors:
            supervisor.close()
        self._threads.shutdown(cancel_futures=True)
