"""The field: who plays whom, once files are loaded and every entrant has been inspected."""

import contextlib
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pegboard.errors import InvalidCombination, PegboardError, StrategyFault, located, quoted
from pegboard.execution.inspection import are_valid, inspect_entrant, strategy_names
from pegboard.execution.session import Session
from pegboard.execution.stage import PlayerLost
from pegboard.gamekit.faults import Fault
from pegboard.plugins.specs import Spec
from pegboard.progress import progress_bar
from pegboard.results.blocks import Pairing
from pegboard.results.entrant import Entrant
from pegboard.results.fingerprint import Fingerprint
from pegboard.results.manifest import Withdrawal
from pegboard.terminal import note
from pegboard.tournament.entries import Entries, check_players

MOST_PAIRINGS = 1_000_000
SAMPLE_SECONDS, ALL_SAMPLES_SECONDS = 0.1, 200.0
NOTED_NAMES = 5
POINTS_A_TASK = 250
QUIET_SECONDS = 3


class Field:
    """The players of a run. `known` are those of the folder's last run."""

    def __init__(
        self, entries: Entries, session: Session, known: Sequence[Entrant], progress: bool
    ) -> None:
        self._config, self._references = entries.config, set(entries.references)
        self.entrants: dict[str, Entrant] = {}
        self.withdrawn: list[Withdrawal] = []
        entered = list(self._load_files(entries, session))
        self._check_size_ahead(entered, session)
        for entrant in self._inspect(entered, session, known, progress):
            self._admit(entrant)
        gone = {one.player for one in self.withdrawn}
        for name, problem in entries.references.items():
            if name in self.entrants:
                self._put_against(name)
            elif not gone & {name, name.partition(":")[0]}:
                raise PegboardError(problem)
        self._check_size(list(self.entrants.values()))
        self.fingerprints = {
            name: Fingerprint.of(one.ingredients) for name, one in self.entrants.items()
        }
        """They grow as play turns up more ingredients."""
        note_each({name: one.notes for name, one in self.entrants.items()})

    def _load_files(self, entries: Entries, session: Session) -> Iterator[Entrant]:
        """Replace each file under `from` with its strategies."""
        files = [one for one in entries.entrants if one.file]
        asked = {
            one.number: session.submit(strategy_names, one.source, one.number) for one in files
        }
        stems = Counter(name for name, _ in {(one.name, one.file) for one in files})
        for one in entries.entrants:
            if one.file is None:
                yield one
                continue
            path = Path(one.file.path)
            owner = one.name if stems[one.name] == 1 else f"{path.parent.name}/{one.name}"
            try:
                names = asked[one.number]()
            except PlayerLost as lost:
                self.withdraw(owner, lost.fault)
                continue
            if not names:
                game = entries.game.name
                note(f'Warning: {path.name} enters nobody: it has no @pegboard.strategy("{game}").')
            for name in names:
                yield entries.entrant(one, f"{owner}:{name}", Spec(name, plugin=one.plugin))

    def _inspect(
        self, entered: list[Entrant], session: Session, known: Sequence[Entrant], progress: bool
    ) -> Iterator[Entrant]:
        seconds = min(SAMPLE_SECONDS, ALL_SAMPLES_SECONDS / max(len(entered), 1))
        # A sample as long as the last run's spares playing that one too, to compare.
        samples = {one.spec: one.sample for one in known}
        sized = (replace(one, sample=samples.get(one.spec, 0)) for one in entered)
        started = [(one, session.submit(inspect_entrant, one, seconds)) for one in sized]
        options = {"desc": "checking", "unit": " players", "delay": QUIET_SECONDS, "leave": False}
        skipped: dict[str, list[str]] = {}
        for one, wait in progress_bar(progress, iterable=started, **options):
            try:
                found = wait()
            except PlayerLost as lost:
                self.withdraw(one.name, lost.fault)
                continue
            if isinstance(found, Entrant):
                yield found
            elif one.swept and isinstance(found, InvalidCombination):
                skipped.setdefault(one.where, []).append(str(found))
            elif one.file:
                self.withdraw(one.name, Fault("load", str(found)))
            else:
                with located(one.where), located(one.name):
                    raise found
        _report_skipped(skipped, Counter(one.where for one in entered))

    def _admit(self, one: Entrant) -> None:
        if one.may_relabel and one.label and one.label not in self.entrants:
            one = replace(one, name=one.label)
        other = self.entrants.setdefault(one.name, one)
        if other is one:
            return
        if one.in_players or other.in_against or other.spec != one.spec:
            raise PegboardError(
                f"{one.where}: two players are named {quoted(one.name)}. "
                'Give one another name, as in { name = "...", strategy = "..." }.'
            )
        self._put_against(one.name)

    def _put_against(self, name: str) -> None:
        self.entrants[name] = replace(self.entrants[name], in_against=True)

    def _check_size_ahead(self, entrants: list[Entrant], session: Session) -> None:
        """Refuse too large a field before it is prepared. Only a sweep's valid points count."""
        with contextlib.suppress(PegboardError):
            return self._check_size(entrants)
        valid = [one for one in entrants if not one.swept]
        swept = [one for one in entrants if one.swept]
        for start in range(0, len(swept) + 1, POINTS_A_TASK):
            points = swept[start : start + POINTS_A_TASK]
            with contextlib.suppress(PlayerLost):  # its inspection will say so
                passed = session.submit(are_valid, points)()
                valid += itertools.compress(points, passed)
            self._check_size(valid)
        return None

    def _check_size(self, entered: Sequence[Entrant]) -> None:
        players = {one.name for one in entered if one.in_players}
        against = {one.name for one in entered if one.in_against} | self._references
        count = len(players) * len(against) if against else math.comb(len(players), 2)
        with located(self._config.at("players")):
            check_players(len(players | against))
            if count > MOST_PAIRINGS:
                raise PegboardError(
                    f"{count:,} pairings or more, and the limit is {MOST_PAIRINGS:,}. "
                    "Use `against` for a gauntlet."
                )

    def pairings(self) -> list[Pairing]:
        """Every pair that meets, with the names of each in sorted order."""
        players = [name for name, one in self.entrants.items() if one.in_players]
        against = [name for name, one in self.entrants.items() if one.in_against]
        pairs: Iterable[Pairing] = itertools.combinations(players, 2)
        if self._config.against:
            pairs = itertools.product(players, against)
        return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})

    def withdraw(self, name: str, fault: Fault) -> None:
        """Take a player or a file out of the run; or stop the run, if the config says so."""
        self.entrants.pop(name, None)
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
