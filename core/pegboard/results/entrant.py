"""An entrant: a player as plain data, from its entry in a config to its record in the manifest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

STORED = (
    *("name", "strategy", "plugin", "spec", "file", "parameters"),
    *("swept", "how", "sample", "ingredients"),
    *("origin", "remark", "call", "command", "handed_in", "isolated", "lanes", "probed"),
)
"""The fields that the manifest keeps. The others last for one run."""


@dataclass(frozen=True)
class FileRecord:
    """Where a plugin file was: in full, and as seen from the result folder."""

    path: str
    relative: str = ""


@dataclass(frozen=True)
class Entrant:
    """Entering it sets the first fields, and its inspection the rest."""

    name: str = ""
    strategy: str = ""
    """Empty for a program, and for a file until it has been loaded."""
    plugin: str = ""
    spec: str = ""
    """The plugin, the strategy and its arguments, as they are typed."""
    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    number: int = 0
    """What a worker's pulse calls it."""
    source: int | None = None
    """Its place in `Setup.sources`; None if the plugins provide it."""
    file: FileRecord | None = None
    """The file under `from`, the `submissions`, or the folder of a `command`."""
    origin: str = ""
    """Its file or command, as the config's author would look for it."""
    remark: str = ""
    """How its file and strategy were picked, where there was a choice."""
    call: str = ""
    command: tuple[str, ...] = ()
    handed_in: bool = False
    isolated: bool = False
    """Whether it gets a process of its own."""
    where: str = ""
    """Its entry's place in the config, for messages."""
    in_players: bool = True
    in_against: bool = False
    swept: tuple[str, ...] = ()
    may_relabel: bool = False

    parameters: dict[str, Any] = field(default_factory=dict)
    how: str = ""
    sample: int = 0
    """How many sample games went into its fingerprint."""
    ingredients: dict[str, str] = field(default_factory=dict)
    """Those of its fingerprint."""
    files: tuple[str, ...] = ()
    """The files behind them."""
    label: str | None = None
    """What it would be called as a point of a sweep."""
    seconds_a_game: float = 0.0
    own_seconds_a_game: float = 0.0
    lanes: int = 0
    """The most games that it can play side by side, if that is fewer than usual."""
    probed: bool = True
    """Whether it may be asked about positions outside any game."""
    draws: int = 0
    """The global generators that it draws from, as `Drawn` counts them."""
    described_below: int | None = None
    """The trial from which enough of its forfeits have been described."""
    repeatable: bool = True
    notes: tuple[str, ...] = ()
