"""A game in pictures, for the replay page."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Frame:
    """One step of a replay: the game just after an event."""

    event: int
    """The event's index."""
    caption: str
    """Plain text that tells what happened."""
    picture: str = ""
    """HTML, which may hold SVG. Pass names through `html.escape`."""


@dataclass(frozen=True)
class Drawing:
    """What `Game.draw` returns."""

    frames: Sequence[Frame]
    style: str = ""
    """CSS for the pictures."""
    round: str = "round"
    """The game's word for what `Event.round` counts."""
