"""A worker process: it loads a setup, then runs the tasks that arrive on standard input."""

import ctypes
import io
import mmap
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple

from pegboard.errors import PegboardError
from pegboard.execution.stage import PlayerLost, Stage
from pegboard.runtime.pulse import PULSE_BYTES, pulse

KEPT_OUTPUT = 2_000
PR_SET_PDEATHSIG = 1
PARENT_CHECK_SECONDS = 0.5


class Reply(NamedTuple):
    """How a task ended, and the start of what strategies printed during it."""

    value: Any = None
    error: Exception | None = None
    printed: str = ""


class _Output(io.RawIOBase):
    """Takes any amount of printing, and keeps the start."""

    kept = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += bytes(data[: KEPT_OUTPUT - len(self.kept)])
        return len(data)

    def fileno(self) -> int:
        return 1

    def take(self) -> str:
        kept, self.kept = self.kept, b""
        return kept.decode(errors="replace")


def serve(parent: int, pulse_file: str) -> None:
    """Answer tasks until the supervisor hangs up."""
    _die_with(parent)
    with Path(pulse_file).open("r+b") as file:
        pulse.share(mmap.mmap(file.fileno(), PULSE_BYTES))
    import pegboard.runtime.kernels  # noqa: F401  (so that compiling is never taken for a hang)

    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    output = _silence()
    sys.path += [entry for entry in pickle.load(requests) if entry not in sys.path]
    setup = pickle.load(requests)
    started = _attempt(Stage, setup)
    _send(replies, Reply(error=started.error))
    sys.stdout.flush()
    output.take()  # the supervisor has loaded these plugins too, and shown what they print
    while requests.peek(1):
        reply = _attempt(started.value.run, *pickle.load(requests))
        _send(replies, reply._replace(printed=output.take()))


def _attempt(function: Callable[..., Any], *args: Any) -> Reply:
    try:
        return Reply(function(*args))
    except PlayerLost as error:
        return Reply(error=error)
    except PegboardError as error:
        return Reply(error=PegboardError(str(error)))
    except Exception:
        return Reply(error=RuntimeError(f"a worker failed:\n{traceback.format_exc()}"))


def _send(replies: IO[bytes], reply: Reply) -> None:
    pickle.dump(reply, replies, protocol=pickle.HIGHEST_PROTOCOL)
    replies.flush()


def _silence() -> _Output:
    """Keep strategies away from the terminal and from the supervisor's pipes."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    output = _Output()
    sys.stdout = sys.stderr = io.TextIOWrapper(
        output,
        encoding="utf-8",
        errors="replace",
        write_through=True,
    )
    return output


def _die_with(parent: int) -> None:
    """Leave no worker behind, even if the supervisor is killed while a strategy hangs."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(PARENT_CHECK_SECONDS)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    from pegboard.execution import worker  # under its own name, so that replies unpickle

    worker.serve(int(sys.argv[1]), sys.argv[2])
