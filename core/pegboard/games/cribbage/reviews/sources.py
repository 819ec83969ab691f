"""The two things that can be reviewed, each made into judged moves: a player, and a record."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pegboard import PegboardError
from pegboard.games.cribbage.advice.positions import rows_of
from pegboard.games.cribbage.cards import DEALT
from pegboard.games.cribbage.records.games import Jotted, JottedGame, Standing, follow
from pegboard.games.cribbage.records.text import read_record
from pegboard.games.cribbage.reviews.judge import (
    DISCARD,
    KINDS,
    OPPONENT,
    PLAY,
    Judged,
    chances_before_deal,
    has_a_choice,
    judge,
)
from pegboard.games.cribbage.reviews.moves import JudgedMove

if TYPE_CHECKING:
    from pegboard.commandkit import Recording

SEATS = 2


class Swing(NamedTuple):
    """How one deal moved our chance of winning: before + luck - errors + opponent's = after."""

    game: int
    deal: int
    before: float
    luck: float
    errors: float
    opponent_errors: float
    after: float


@dataclass
class Reviewed:
    """A player's judged moves, in the order of play."""

    name: str
    judged: Sequence[Judged]
    moves: list[JudgedMove]
    trials: dict[int, int]
    """For each game, its trial."""
    remarks: list[str]
    """What was left out or taken on trust."""
    games: Sequence[JottedGame] = ()
    """Those of a record, which alone has what follows."""
    swings: list[Swing] = field(default_factory=list)
    by_event: dict[tuple[int, int], JudgedMove] = field(default_factory=dict)
    """Both sides' moves, by game and place among its events."""


def played(player: object, games: int, goal: int | None, **keys: Any) -> Reviewed:
    """Play against `champion`, and judge the games that the player did not forfeit."""
    from pegboard.commandkit import decisions

    opponent = {"name": f"the judge, {OPPONENT}", "strategy": OPPONENT}
    rules = {} if goal is None else {"goal": goal}
    asked: dict[str, list[tuple[Any, ...]]] = {kind: [] for kind in KINDS}
    trials, faults, total = dict[int, int](), list[Any](), 0
    for some in decisions(player, opponent, game="cribbage", games=games, rules=rules, **keys):
        seat = 1 - some.names.index(opponent["name"])
        name, total, faults = some.names[seat], total + len(some.trials), faults + some.faults
        whole = np.array(some.trials)[some.columns["fault_seat"] == 0]
        trials |= {SEATS * trial + seat: trial for trial in whole.tolist()}
        _gather(some, seat, whole, asked)
    first = f" The first fault: {faults[0].message}" if faults else ""
    if not trials:
        raise PegboardError(f"{name} forfeited every game, so there is nothing to review.{first}")
    judged, moves = [], []
    for kind in KINDS:
        if asked[kind]:
            rows, codes, *places = map(np.concatenate, zip(*asked[kind], strict=True))
            judged.append(judge(kind, rows, codes))
            where = zip(*(one.tolist() for one in places), strict=True)
            moves += [JudgedMove(judged[-1], at, *place) for at, place in enumerate(where)]
    moves.sort(key=lambda move: (move.game, move.deal))
    lost = total - len(trials)
    remarks = [f"{lost:,} of {total:,} games were forfeited, and are left out.{first}"] * bool(lost)
    return Reviewed(name, judged, moves, trials, remarks)


def _gather(some: "Recording", seat: int, whole: Any, into: dict[str, list[Any]]) -> None:
    """Add a seat's rows, moves, games and deals. It last discarded in a trial's current deal."""
    deals: Counter[int] = Counter()
    for one in some.asked:
        if one.seat == seat and (kind := one.questions.method) in KINDS:
            deals.update(one.trials.tolist() * (kind == DISCARD))
            rows = one.questions.rows
            if (kept := np.isin(one.trials, whole) & has_a_choice(rows)).any():
                numbers = [deals[trial] for trial in one.trials[kept].tolist()]
                games = SEATS * one.trials[kept] + seat
                into[kind].append((rows[kept], one.moves[kept], games, np.array(numbers)))


def recorded(name: str, text: str, goal: int | None) -> Reviewed:
    """Judge both sides of a record, each on what it could see."""
    games = follow(read_record(text, goal))
    judged, ours = _judge_side(games, mine=True)
    _, theirs = _judge_side(games, mine=False)
    return Reviewed(
        name,
        judged,
        list(ours.values()),
        {number: number for number in range(len(games))},
        [doubt for game in games for doubt in game.doubts],
        games,
        _swings(games, list(ours.values()), list(theirs.values())),
        ours | theirs,
    )


def _judge_side(
    games: Sequence[JottedGame], mine: bool
) -> tuple[list[Judged], dict[tuple[int, int], JudgedMove]]:
    shown: dict[str, list[tuple[int, Jotted]]] = {kind: [] for kind in KINDS}
    for number, game in enumerate(games):
        for one in game.decisions:
            if one.mine == mine and has_a_choice(rows_of([one.known]))[0]:
                shown[DISCARD if len(one.known["hand"]) == DEALT else PLAY].append((number, one))
    judged, moves = [], {}
    for kind, some in shown.items():
        if some:
            rows = rows_of([one.known for _, one in some])
            judged.append(judge(kind, rows, [one.choice for _, one in some]))
            for index, (game_number, one) in enumerate(some):
                move = JudgedMove(judged[-1], index, game_number, one.deal, one.suited)
                moves[game_number, one.event] = move
    return judged, dict(sorted(moves.items()))


def _swings(
    games: Sequence[JottedGame], ours: Sequence[JudgedMove], theirs: Sequence[JudgedMove]
) -> list[Swing]:
    """Luck is whatever moved the chance that no error shown accounts for."""
    errors: list[dict[tuple[int, int], float]] = [{}, {}]
    for sums, moves in zip(errors, (ours, theirs), strict=True):
        for move in moves:
            sums[move.game, move.deal] = sums.get((move.game, move.deal), 0.0) + move.loss
    last_moves, swings = {move.game: move for move in ours}, []
    for number, game in enumerate(games):
        chances = chances_before_deal(map(astuple, game.starts), game.goal).tolist()
        chances.append(_last_chance(game.end, game.goal, last_moves[number]))
        for deal in range(1, len(chances)):
            own, opposing = (sums.get((number, deal), 0.0) for sums in errors)
            before, after = chances[deal - 1 : deal + 1]
            luck = after - before + own - opposing
            swings.append(Swing(number, deal, before, luck, own, opposing, after))
    return swings


def _last_chance(end: Standing | None, goal: int, last: JudgedMove) -> float:
    if end is None:
        return float(last.judged.chance[last.index])
    if goal in (end.score, end.opponent_score):
        return float(end.score == goal)
    return float(chances_before_deal([astuple(end)], goal)[0])
