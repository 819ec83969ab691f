"""The field: who plays whom, once files are loaded and every entrant has been inspected."""

import contextlib
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pegboard.errors import InvalidCombination, PegboardError, StrategyFault, located, quoted
from pegboard.execution.inspection import Profile, are_valid, inspect_entrant, strategy_names
from pegboard.execution.session import Executor, InProcess
from pegboard.execution.stage import Entrant, PlayerLost, Stage
from pegboard.gamekit.faults import Fault
from pegboard.gamekit.game import Game
from pegboard.gamekit.player import Player
from pegboard.plugins.lookup import plugin_sources
from pegboard.plugins.specs import Spec
from pegboard.progress import progress_bar
from pegboard.results.blocks import Pairing
from pegboard.results.fingerprint import Fingerprint
from pegboard.results.manifest import PlayerRecord, Withdrawal
from pegboard.terminal import note
from pegboard.tournament.config import ConfigSource, load_config
from pegboard.tournament.entries import Candidate, Entries, check_players

MOST_PAIRINGS = 1_000_000
SAMPLE_SECONDS, ALL_SAMPLES_SECONDS = 0.1, 200.0
NOTED_NAMES = 5
POINTS_A_TASK = 250
QUIET_SECONDS = 3


@dataclass(frozen=True)
class Member:
    """A player in the field."""

    candidate: Candidate
    profile: Profile

    @property
    def entrant(self) -> Entrant:
        """The player as workers know it."""
        return self.candidate.entrant


class Field:
    """The players of a run. `known` are those of the folder's last run."""

    def __init__(
        self, entries: Entries, executor: Executor, known: Sequence[PlayerRecord], progress: bool
    ) -> None:
        self._config, self._references = entries.config, set(entries.references)
        self.members: dict[str, Member] = {}
        self.withdrawn: list[Withdrawal] = []
        candidates = list(self._load_files(entries, executor))
        self._check_size_ahead(candidates, executor)
        for member in self._inspect(candidates, executor, known, progress):
            self._admit(member)
        gone = {one.player for one in self.withdrawn}
        for name, problem in entries.references.items():
            if name in self.members:
                self._put_against(name)
            elif not gone & {name, name.partition(":")[0]}:
                raise PegboardError(problem)
        self._check_size([one.candidate for one in self.members.values()])
        self.fingerprints = {
            name: Fingerprint.of(one.profile.ingredients) for name, one in self.members.items()
        }
        """They grow as play turns up more ingredients."""
        note_each({name: one.profile.notes for name, one in self.members.items()})

    def _load_files(self, entries: Entries, executor: Executor) -> Iterator[Candidate]:
        """Replace each file under `from` with its strategies."""
        asked = {
            one.entrant.number: executor.submit(
                (), strategy_names, one.entrant.source, one.entrant.number
            )
            for one in entries.candidates
            if one.file
        }
        stems = Counter(
            path.stem for path in {one.file.path for one in entries.candidates if one.file}
        )
        for one in entries.candidates:
            if one.file is None:
                yield one
                continue
            path = one.file.path
            owner = (
                one.file.name if stems[path.stem] == 1 else f"{path.parent.name}/{one.file.name}"
            )
            try:
                names = asked[one.entrant.number]()
            except PlayerLost as lost:
                self.withdraw(owner, lost.fault)
                continue
            if not names:
                game = entries.game.name
                note(f'Warning: {path.name} enters nobody: it has no @pegboard.strategy("{game}").')
            for name in names:
                spec = Spec(name, plugin=one.file.name)
                entrant = Entrant(
                    next(entries.numbers), f"{owner}:{name}", spec, one.entrant.source
                )
                yield replace(one, entrant=entrant)

    def _inspect(
        self,
        candidates: list[Candidate],
        executor: Executor,
        known: Sequence[PlayerRecord],
        progress: bool,
    ) -> Iterator[Member]:
        seconds = min(SAMPLE_SECONDS, ALL_SAMPLES_SECONDS / max(len(candidates), 1))

        # A fingerprint can only match if its sample is as long as before. A swept point's name is
        # not settled yet, so the spec alone must do for it.
        by_spec = {one.spec: one.sample for one in known}
        by_name = {(one.spec, one.name): one.sample for one in known}

        def start(one: Candidate) -> Callable[[], Profile]:
            spec = str(one.entrant.spec)
            sample = by_name.get((spec, one.entrant.name), by_spec.get(spec))
            return executor.submit((), inspect_entrant, one.entrant, sample, seconds)

        skipped: dict[str, list[str]] = {}
        started = [(one, start(one)) for one in candidates]
        bar = progress_bar(
            progress,
            iterable=started,
            desc="checking",
            unit=" players",
            delay=QUIET_SECONDS,
            leave=False,
        )
        for one, wait in bar:
            try:
                profile = wait()
            except PlayerLost as lost:
                self.withdraw(one.entrant.name, lost.fault)
                continue
            if profile.refusal is None:
                yield Member(one, profile)
            elif one.swept and isinstance(profile.refusal, InvalidCombination):
                skipped.setdefault(one.where, []).append(str(profile.refusal))
            elif one.file:
                self.withdraw(one.entrant.name, Fault("load", str(profile.refusal)))
            else:
                with located(one.where), located(one.entrant.name):
                    raise profile.refusal
        _report_skipped(skipped, Counter(one.where for one in candidates))

    def _admit(self, member: Member) -> None:
        one = member.candidate
        if one.may_relabel and member.profile.label and member.profile.label not in self.members:
            one = replace(one, entrant=replace(one.entrant, name=member.profile.label))
        name = one.entrant.name
        if name not in self.members:
            self.members[name] = Member(one, member.profile)
            return
        other = self.members[name]
        if one.in_players or other.candidate.in_against or other.entrant.spec != one.entrant.spec:
            raise PegboardError(
                f"{one.where}: two players are named {quoted(name)}. "
                'Give one another name, as in { name = "...", strategy = "..." }.'
            )
        self._put_against(name)

    def _put_against(self, name: str) -> None:
        member = self.members[name]
        self.members[name] = Member(replace(member.candidate, in_against=True), member.profile)

    def _check_size_ahead(self, candidates: list[Candidate], executor: Executor) -> None:
        """Refuse too large a field before it is prepared. Only a sweep's valid points count."""
        with contextlib.suppress(PegboardError):
            return self._check_size(candidates)
        valid = [one for one in candidates if not one.swept]
        swept = [one for one in candidates if one.swept]
        for start in range(0, len(swept) + 1, POINTS_A_TASK):
            points = swept[start : start + POINTS_A_TASK]
            with contextlib.suppress(PlayerLost):  # its inspection will say so
                passed = executor.submit((), are_valid, [one.entrant for one in points])()
                valid += itertools.compress(points, passed)
            self._check_size(valid)
        return None

    def _check_size(self, entered: Sequence[Candidate]) -> None:
        players = {one.entrant.name for one in entered if one.in_players}
        against = {one.entrant.name for one in entered if one.in_against} | self._references
        count = len(players) * len(against) if against else math.comb(len(players), 2)
        with located(self._config.at("players")):
            check_players(len(players | against))
            if count > MOST_PAIRINGS:
                raise PegboardError(
                    f"{count:,} pairings or more, and the limit is {MOST_PAIRINGS:,}. "
                    "Use `against` for a gauntlet."
                )

    def _sides(self) -> tuple[list[str], list[str]]:
        roles = {name: member.candidate for name, member in self.members.items()}
        return (
            [name for name, one in roles.items() if one.in_players],
            [name for name, one in roles.items() if one.in_against],
        )

    def pairings(self) -> list[Pairing]:
        """Every pair that meets, with the names of each in sorted order."""
        players, against = self._sides()
        pairs: Iterable[Pairing] = itertools.combinations(players, 2)
        if self._config.against:
            pairs = itertools.product(players, against)
        return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})

    def withdraw(self, name: str, fault: Fault) -> None:
        """Take a player or a file out of the run; or stop the run, if the config says so."""
        self.members.pop(name, None)
        self.withdrawn.append(
            Withdrawal(
                player=name, fault=fault.kind, message=fault.message, traceback=fault.traceback
            )
        )
        if self._config.on_fault == "stop":
            raise StrategyFault(f"{name}: {fault.message}\n{fault.traceback}".strip())
        note(f"Withdrawn: {name}: {fault.message}")


def note_each(notes: Mapping[str, Iterable[str]]) -> None:
    """Write sentences that go on from players' names. Of many that share one, a few are named."""
    subjects: dict[str, list[str]] = {}
    for name, texts in notes.items():
        for text in texts:
            subjects.setdefault(text, []).append(name)
    for text, names in subjects.items():
        for name in names[:NOTED_NAMES]:
            note(f"{name} {text}")
        if names[NOTED_NAMES:]:
            note(f"The same goes for {len(names) - NOTED_NAMES:,} more players.")


def _report_skipped(skipped: Mapping[str, list[str]], points: Mapping[str, int]) -> None:
    for where, reasons in skipped.items():
        if len(reasons) == points[where]:
            raise InvalidCombination(f"{where}: no point of the sweep is valid: {reasons[0]}")
        note(f"{where}: skipped {len(reasons):,} of {points[where]:,} points as invalid.")


def config_players(
    source: ConfigSource, plugins: Iterable[object] = ()
) -> tuple[Game, list[Player], list[tuple[int, int]]]:
    """A config's game, players and pairings (as indices), loaded in this process."""
    config = load_config(source)
    config.plugins += plugin_sources(plugins)
    entries = Entries(config)
    executor = InProcess(entries.setup)
    field = Field(entries, executor, [], progress=False)
    players = [executor.submit((), Stage.player, one.entrant)() for one in field.members.values()]
    index = {name: number for number, name in enumerate(field.members)}
    pairs = sorted((min(index[a], index[b]), max(index[a], index[b])) for a, b in field.pairings())
    return entries.game, [replace(player, number=0) for player in players], pairs
