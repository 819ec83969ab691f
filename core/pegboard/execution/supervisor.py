"""Running tasks in a worker process, and naming the player who hangs or kills it.

Process pools time a whole task and cannot say whose code was running, so this reads the worker's
pulse instead. A worker is a fresh interpreter, as under `spawn`, but never imports `__main__`.
"""

import contextlib
import mmap
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pegboard.errors import PegboardError
from pegboard.execution.stage import PlayerLost, Setup
from pegboard.execution.worker import Reply
from pegboard.gamekit.faults import Fault
from pegboard.runtime.pulse import ACTIVITY, NOBODY, PULSE_BYTES, WHO, Activity

WORKER = "pegboard.execution.worker"
POLL_SECONDS = 0.05
LOADING_FACTOR, SHORTEST_LOADING = 3, 10.0
SHORTEST_PREPARING = 600.0
MOST_ATTEMPTS = 3
KILLED_FROM_OUTSIDE = (-9, -15)
SAME_SET_ORDER = {"PYTHONHASHSEED": "0"}
"""Whatever the environment says: a Dask nanny sets another."""
WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # Otherwise glibc hands each block's arrays back to the system, and faults them in again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
}


def allowance(activity: int, timeout: float) -> float:
    """The seconds that a player may spend on one call."""
    if activity == Activity.DECIDING:
        return timeout
    shortest = SHORTEST_LOADING if activity == Activity.LOADING else SHORTEST_PREPARING
    return max(LOADING_FACTOR * timeout, shortest)


def _shared_pulse() -> tuple[Path, memoryview]:
    """A file for a worker's pulse, and its cells."""
    file = None
    try:
        descriptor, name = tempfile.mkstemp(prefix="pegboard-pulse-")
        with os.fdopen(descriptor, "r+b", buffering=0) as opened:
            file = Path(name)
            opened.write(bytes(PULSE_BYTES))
            return file, memoryview(mmap.mmap(descriptor, PULSE_BYTES)).cast("q")
    except (OSError, ValueError) as error:
        if file:
            file.unlink()
        raise PegboardError(
            f"cannot write a temporary file, which a worker needs ({error}). "
            "Make room or lift the limit on file sizes, or set TMPDIR to another folder."
        ) from None


class _Process:
    """One worker, with a thread that kills it when its pulse stops."""

    def __init__(self, timeout: float, on_compiling: Callable[[], None]) -> None:
        self.pulse_file, self.cells = _shared_pulse()
        self.hung: PlayerLost | None = None
        self._stopped = threading.Event()
        self._stopping = threading.Lock()
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-m", WORKER, str(os.getpid()), self.pulse_file],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=WORKER_ENVIRONMENT | dict(os.environ) | SAME_SET_ORDER,
            start_new_session=True,
        )
        threading.Thread(target=self._watch, args=(timeout, on_compiling), daemon=True).start()

    def ask(self, *messages: object) -> Reply:
        requests, replies = self.popen.stdin, self.popen.stdout
        assert requests is not None
        assert replies is not None
        for message in messages:
            requests.write(pickle.dumps(message))
        requests.flush()
        reply: Reply = pickle.load(replies)
        return reply

    def _watch(self, timeout: float, on_compiling: Callable[[], None]) -> None:
        # Polls are counted rather than timed, so a machine that sleeps blames nobody.
        seen, polls = self.cells.tolist(), 0
        while not self._stopped.wait(POLL_SECONDS) and self.popen.poll() is None:
            now = self.cells.tolist()
            seen, polls = now, polls + 1 if now == seen else 0
            if now[ACTIVITY] == Activity.COMPILING:
                on_compiling()
            seconds = allowance(now[ACTIVITY], timeout)
            if now[WHO] != NOBODY and polls * POLL_SECONDS >= seconds:
                doing = "on one decision" if now[ACTIVITY] == Activity.DECIDING else "to load"
                message = f"took more than {seconds:g} s {doing}"
                self.hung = PlayerLost(now[WHO], Fault("timeout", message))
                break
        self.kill()

    def kill(self) -> None:
        """End the worker and anything that it started."""
        with self._stopping:
            if not self._stopped.is_set():
                self._stopped.set()
                with contextlib.suppress(OSError):
                    if sys.platform == "win32":
                        self.popen.kill()
                    else:
                        os.killpg(self.popen.pid, signal.SIGKILL)
                self.popen.wait()
                self.drop_pulse_file()

    def drop_pulse_file(self) -> None:
        with contextlib.suppress(OSError):
            self.pulse_file.unlink()

    def close_pipes(self) -> None:
        for pipe in (self.popen.stdin, self.popen.stdout):
            with contextlib.suppress(OSError):
                assert pipe is not None
                pipe.close()


class Supervisor:
    """Keeps one worker going, for one thread to run tasks in."""

    def __init__(self, setup: Setup, on_compiling: Callable[[], None] = lambda: None) -> None:
        self._setup, self._on_compiling = setup, on_compiling
        self._process: _Process | None = None
        self._closed = False
        self._busy = threading.Lock()
        self._suspects: set[int] = set()

    def run(self, task: Callable[..., Any], *args: Any) -> Reply:
        """Run `task(stage, *args)` in the worker, starting a new one if need be."""
        with self._busy:
            for _ in range(MOST_ATTEMPTS):
                try:
                    return self._ask(task, *args)
                except PegboardError as error:
                    return Reply(error=error)
                except (EOFError, OSError, pickle.UnpicklingError):
                    if lost := self._inquest():
                        return Reply(error=lost)
        problem = "workers keep dying while no strategy is running. Is the machine out of memory?"
        return Reply(error=PegboardError(f"{problem} Try fewer --workers, or --workers 0."))

    def _ask(self, *request: Any) -> Reply:
        if self._process is None and not self._closed:
            self._process = _Process(self._setup.timeout, self._on_compiling)
            if not self._closed and (started := self._process.ask(sys.path, self._setup)).error:
                self._inquest()
                return started
            self._process.drop_pulse_file()
        if self._process is None or self._closed:
            return Reply(error=PegboardError("the run has ended."))
        return self._process.ask(request)

    def _inquest(self) -> PlayerLost | None:
        """Clear the dead worker away, and name the player to blame if there is one."""
        process, self._process = self._process, None
        if process is None:
            return None
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.popen.wait(POLL_SECONDS)  # its own exit status, if it is on its way out
        process.kill()
        process.close_pipes()
        who, status = process.cells[WHO], process.popen.returncode
        if process.hung or who == NOBODY:
            return process.hung
        if status in KILLED_FROM_OUTSIDE and who not in self._suspects:
            self._suspects.add(who)  # once may be someone else's doing
            return None
        how = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
        return PlayerLost(who, Fault("crash", f"killed its worker ({how})"))

    def close(self) -> None:
        """End the worker, from any thread."""
        self._closed = True
        if process := self._process:
            process.kill()
        with self._busy:
            self._inquest()
