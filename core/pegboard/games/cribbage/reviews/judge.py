"""The judge: `champion`'s price for every option of a decision, from what the seat could see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.gamekit import Batch
from pegboard.games.cribbage.advice.positions import rows_of
from pegboard.games.cribbage.cards import KEPT, NO_CARD, SUITS
from pegboard.games.cribbage.scoring import SPLITS
from pegboard.games.cribbage.views import Rows

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]

JUDGE, OPPONENT, TEACHER = "champion(effort=2)", "champion", "principles"
DISCARD, PLAY = KINDS = ("discard", "play")

DOUBT_OF_A_DISCARD = 0.001
DOUBT_IN_THE_PLAY = np.array([0, 0, 0, 0.001, 0.002])
"""What the judge overstates a clear mistake by, for each number of cards that the opponent holds.

`python -m benchmarks review_bias` checks it, by playing both moves out.
"""
GRADES = {"best": 0.0, "good": 1e-9, "doubtful": 0.005, "mistake": 0.015, "blunder": 0.04}
"""Each with the least loss that earns it."""


@dataclass(frozen=True)
class Judged:
    """Decisions of one kind, one a row. An option is one of SPLITS, or a place of `legal`."""

    kind: str
    rows: Rows
    made: Ints
    """The option that was taken."""
    chances: Floats
    """For each option, the chance of winning as the judge states it; -inf for no option."""

    @cached_property
    def cards(self) -> Ints:
        """For each option, the codes of the card played or of the two thrown."""
        return options_of(self.kind, self.rows)

    @cached_property
    def stated_loss(self) -> Floats:
        """The chance given up, before the judge's bias is taken off."""
        return np.asarray(self.chances.max(axis=1).clip(0, 1) - self.chance)

    @cached_property
    def loss(self) -> Floats:
        """The chance given up. A wide gap loses the doubt, and a narrow one nearly all of it."""
        held = KEPT - (self.rows["opponent_played"] != NO_CARD).sum(axis=1)
        doubt = DOUBT_OF_A_DISCARD if self.kind == DISCARD else DOUBT_IN_THE_PLAY[held]
        return discounted(self.stated_loss, doubt)

    @cached_property
    def chance(self) -> Floats:
        """The chance of winning after the move made."""
        return np.asarray(self.chances[np.arange(len(self.made)), self.made].clip(0, 1))

    @cached_property
    def best(self) -> Ints:
        """The best option, which is the one taken if none is better."""
        return np.where(self.loss < GRADES["good"], self.made, self.chances.argmax(axis=1))


def discounted(stated: Floats, doubt: Floats | float) -> Floats:
    """Stated losses less the doubt, in a curve that keeps them in order and above 0."""
    return np.divide(stated**2, stated + doubt, out=np.zeros_like(stated), where=stated > 0)


def grade_of(loss: float) -> str:
    """A word for one decision's loss."""
    return next(name for name, least in reversed(GRADES.items()) if loss >= least)


def options_of(kind: str, rows: Rows) -> Ints:
    """For each row and option, the codes of its cards in order."""
    cards = rows["hand"][:, SPLITS[:, KEPT:]] if kind == DISCARD else rows["legal"][:, :, None]
    return np.sort(cards, axis=2)


def has_a_choice(rows: Rows) -> NDArray[np.bool_]:
    """Which rows are to discard, or may play more than one rank."""
    ranks = rows["legal"] // len(SUITS)
    differs = (ranks != ranks[:, :1]) & (rows["legal"] != NO_CARD)
    return np.asarray(differs.any(axis=1) | (rows["legal"][:, 0] == NO_CARD))


def judge(kind: str, rows: Rows, moves: Ints | Sequence[Sequence[int]]) -> Judged:
    """Price legal moves, given as codes. A position has the same prices wherever it is met."""
    rows = rows.copy()
    rows["key"] = 0
    rows.flags.writeable = False
    options = options_of(kind, rows)
    codes = np.sort(np.reshape(moves, (len(rows), 1, options.shape[2])))
    made = (options == codes).all(axis=2).argmax(axis=1)
    chances = _ask(JUDGE, "chances", rows) if len(rows) else np.empty(options.shape[:2])
    judged = Judged(kind, rows, made, chances)
    return _excusing_champions_cards(judged) if kind == PLAY else judged


def _excusing_champions_cards(judged: Judged) -> Judged:
    """A card that champion itself plays is as good as any, whatever the judge's search prefers."""
    charged = np.flatnonzero(judged.stated_loss > 0)
    if len(charged) == 0:
        return judged
    rows, chances = judged.rows[charged], judged.chances.copy()
    rows.flags.writeable = False
    made = judged.cards[charged, judged.made[charged], 0]
    excused = charged[_ask(OPPONENT, "play_batch", rows) // len(SUITS) == made // len(SUITS)]
    chances[excused, judged.made[excused]] = chances[excused].max(axis=1)
    return replace(judged, chances=chances)


def chances_before_deal(boards: Iterable[tuple[int, int, bool]], goal: int) -> Floats:
    """The chance of winning for each score, opponent's score and whether the seat is to deal."""
    names = ("score", "opponent_score", "is_dealer")
    rows = rows_of([dict(zip(names, board, strict=True), goal=goal) for board in boards])
    return np.asarray(_ask(JUDGE, "chances_before_deal", rows))


def mean_cribs() -> Floats:
    """The mean crib by the thrower's role, pone first, and the two ranks thrown, from 0."""
    return np.asarray(pegboard.player(JUDGE, game="cribbage").mean_cribs())


def explain(judged: Judged, index: int) -> tuple[str, str] | None:
    """For a move that is doubtful or worse, the principle that shows why and a sentence, if any."""
    if judged.loss[index] < GRADES["doubtful"]:
        return None
    made, best = (judged.cards[index, one[index]].tolist() for one in (judged.made, judged.best))
    found: tuple[str, str] | None = _ask(
        TEACHER, "explain_mistake", judged.rows[index : index + 1], made, best
    )
    return found


def _ask(spec: str, method: str, rows: Rows, *more: Any) -> Any:
    """Put rows to a batch player that remembers nothing of earlier deals."""
    player = pegboard.player(spec, game="cribbage").instance
    return getattr(player, method)(Batch(rows, np.zeros((len(rows), player.memory_size))), *more)
