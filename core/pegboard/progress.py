"""Progress bars, on standard error."""

import sys
import time
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

from pegboard.terminal import notes_stream

LAYOUT = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}, {rate_fmt}{postfix}]"
REDRAW_SECONDS, LOG_SECONDS = 0.1, 30.0


class _Bar(tqdm):  # type: ignore[type-arg]
    """After a note, tqdm redraws even a bar whose `delay` is not over, and never clears it."""

    delay: float

    def __init__(self, seconds_left: Callable[[], float] | None, **options: Any) -> None:
        self.seconds_left = seconds_left
        super().__init__(**options)

    @property
    def format_dict(self) -> dict[str, Any]:
        found = dict(super().format_dict)
        if self.seconds_left:
            left = self.format_interval(self.seconds_left())
            found["bar_format"] = LAYOUT.replace("{remaining}", left)
        return found

    def display(self, msg: str | None = None, pos: int | None = None) -> Any:
        if self.delay and time.time() < self.start_t + self.delay:
            return False
        self.delay = 0
        return super().display(msg, pos)


def progress_bar(
    shown: bool, seconds_left: Callable[[], float] | None = None, **options: Any
) -> Any:
    """A tqdm bar. Where nobody is watching, as in a log file, it is seldom redrawn.

    `seconds_left` replaces its estimate, which takes all that it counts to cost alike.
    """
    watched = notes_stream().isatty() or "ipykernel" in sys.modules
    interval = REDRAW_SECONDS if watched else LOG_SECONDS
    return _Bar(
        seconds_left,
        disable=not shown,
        file=notes_stream(),
        mininterval=interval,
        maxinterval=LOG_SECONDS,
        **options,
    )
