"""Trying out a plugin file before it enters a tournament."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pegboard.errors import PegboardError
from pegboard.execution.blocks import play_blocks
from pegboard.execution.session import Executor, Processes
from pegboard.execution.stage import PlayerLost, Setup, Stage, blaming
from pegboard.gamekit.faults import Fault
from pegboard.plugins.catalog import Catalog, Plugin
from pegboard.plugins.files import PluginFile, plugin_files
from pegboard.plugins.lookup import plugin_sources
from pegboard.plugins.marks import mark_of, marked_in
from pegboard.results.blocks import Block, FaultRow
from pegboard.tournament.config import DEFAULT_TIMEOUT, load_config
from pegboard.tournament.entries import Entries
from pegboard.tournament.field import Field, Member

SPARRING_PARTNER = "random"
"""Played too where the game has one, since it leads a strategy into odd positions."""
SECONDS_A_PAIRING = 0.5
MOST_TRIALS = 5_000


@dataclass(frozen=True)
class Verdict:
    """How one strategy did. With no games it could not play, and `fault` says why."""

    player: str
    game: str = ""
    how: str = ""
    repeatable: bool = True
    games: int = 0
    faults: int = 0
    games_a_second: float = 0.0
    fault: Fault | FaultRow | None = None


def check(
    path: Path, plugins: Sequence[Path], timeout: float = DEFAULT_TIMEOUT
) -> Iterator[Verdict]:
    """A verdict on each strategy of the file, or of the files in a folder, at `path`."""
    files, sources = plugin_files(path), plugin_sources(plugins)
    known = list(Catalog(sources).games)
    for file in files:
        survey = Processes(Setup("", {}, 0, 1, timeout, sources=(file,)), 1)
        try:
            with contextlib.closing(survey):
                games, has_games = survey.submit((), _games_in, file, known)()
        except PlayerLost as lost:
            yield Verdict(file.name, fault=lost.fault)
            continue
        for game in games:
            keys = {"game": game, "timeout": timeout, "plugins": sources + [file] * has_games}
            yield from _check_game(file, keys)


def _games_in(stage: Stage, file: PluginFile, known: list[str]) -> tuple[list[str], bool]:
    """The games that `file` has strategies for, and whether it brings any of its own."""
    with blaming(1):
        module = file.load()
        plugin = Plugin(file.name, module)
        own = [game.name for game in plugin.call("pegboard_games")]
        for mark in filter(None, map(mark_of, marked_in(module))):
            if mark.game not in known + own:
                raise PegboardError(f'{mark.name} is for "{mark.game}", and there is no such game.')
        games = [game for game in dict.fromkeys(known + own) if plugin.strategies(game)]
        if not games:
            raise PegboardError("it has no strategy. Mark one with @pegboard.strategy(GAME).")
    return games, bool(own)


def _check_game(file: PluginFile, keys: dict[str, object]) -> Iterator[Verdict]:
    config = load_config({"players": [{"from": file.path}], **keys})
    entries = Entries(config)
    if sum(one.name == SPARRING_PARTNER for one in entries.catalog.strategies(config.game)) == 1:
        entries = Entries(
            load_config({"players": [{"from": file.path}], "against": [SPARRING_PARTNER], **keys})
        )
    with contextlib.closing(Processes(entries.setup, 1)) as executor:
        field = Field(entries, executor, [], progress=False)
        for one in field.withdrawn:
            yield Verdict(
                one.player, config.game, fault=Fault(one.fault, one.message, "", one.traceback)
            )
        partners = [one for one in field.members.values() if one.candidate.in_against]
        for member in field.members.values():
            if member.candidate.in_players:
                yield _spar(executor, config.game, member, partners)


def _spar(executor: Executor, game: str, member: Member, partners: list[Member]) -> Verdict:
    entrant, profile = member.entrant, member.profile
    trials = int(np.clip(SECONDS_A_PAIRING / (2 * profile.seconds_a_game), 1, MOST_TRIALS))
    opponents = [entrant, *(one.entrant for one in partners)]
    work = [(Block(entrant.name, one.name, 0, trials), entrant, one) for one in opponents]
    try:
        played = executor.submit((), play_blocks, work)()
    except PlayerLost as lost:
        return Verdict(entrant.name, game, profile.how, fault=lost.fault)
    return Verdict(
        player=entrant.name,
        game=game,
        how=profile.how,
        repeatable=profile.repeatable,
        games=sum(one.block.games for one in played),
        faults=sum(int(np.count_nonzero(one.columns["fault_seat"])) for one in played),
        games_a_second=played[0].block.games / played[0].seconds,
        fault=next((row for one in played for row in one.faults), None),
    )
