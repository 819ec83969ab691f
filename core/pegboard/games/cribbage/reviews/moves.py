"""One judged move, put into words."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pegboard.games.cribbage.advice.ranking import method_of
from pegboard.games.cribbage.cards import GO, RANKS, USUAL_GOAL, Card, cards_of, codes_of
from pegboard.games.cribbage.notation import Typed
from pegboard.games.cribbage.reviews.judge import DISCARD, Judged, explain, grade_of, judge
from pegboard.games.cribbage.views import ROW, View

STREETS = ("first street", "second street", "third street", "fourth street")
CALLED = {"good": "Good", "doubtful": "Doubtful", "mistake": "A mistake", "blunder": "A blunder"}


@dataclass(frozen=True)
class JudgedMove:
    """One row of `judged`, and where it was made."""

    judged: Judged
    index: int
    game: int = 0
    deal: int = 1
    suited: Container[Typed] | None = None
    """The cards whose suits are known, if not all."""

    @property
    def row(self) -> np.void:
        row: np.void = self.judged.rows[self.index]
        return row

    @property
    def loss(self) -> float:
        return float(self.judged.loss[self.index])

    @property
    def grade(self) -> str:
        return grade_of(self.loss)

    @property
    def choice(self) -> str:
        return self.spell(self.judged.cards[self.index, self.judged.made[self.index]])

    @property
    def best(self) -> str:
        return self.spell(self.judged.cards[self.index, self.judged.best[self.index]])

    @cached_property
    def explanation(self) -> tuple[str, str] | tuple[None, None]:
        """The principle that shows why it is a mistake, and a sentence that names it."""
        return explain(self.judged, self.index) or (None, None)

    @property
    def position(self) -> str:
        """The words that put the position to `pegboard cribbage`."""
        row = self.row
        if self.judged.kind == DISCARD:
            words = ["discard", self._joined(sorted(row["hand"]))]
        else:
            turns = zip(row["history"], row["history_mine"], strict=True)
            said = ["go" if code == GO and not mine else self.spell([code]) for code, mine in turns]
            given = {
                "kept": self._joined(sorted([*row["played"], *row["hand"]])),
                "sequence": "-".join(filter(None, said)),
                "starter": self._joined([row["starter"]]),
                "discards": self._joined(sorted(row["discards"])),
            }
            words = ["play", *(f"--{name} {text}" for name, text in given.items() if text)]
        words += ["--dealer"] * bool(row["is_dealer"])
        words += [f"--score {row['score']} --opponent-score {row['opponent_score']}"]
        return " ".join(words + [f"--goal {row['goal']}"] * bool(row["goal"] != USUAL_GOAL))

    @property
    def command(self) -> str:
        """The command that shows the position and judges the move."""
        option = "--threw" if self.judged.kind == DISCARD else "--played"
        return f"pegboard cribbage {self.position} {option} {self.choice.replace(' ', '-')}"

    @property
    def situation(self) -> str:
        """The cards that the choice was between, and on what."""
        row, held = self.row, self.spell(sorted(self.row["hand"]))
        if self.judged.kind == DISCARD:
            return f"{held}, as {'dealer' if row['is_dealer'] else 'pone'}"
        pile = " ".join(RANKS[card.rank - 1] for card in cards_of(row["pile"]))
        return f"{held}, on {pile} ({row['count']})" if pile else f"{held}, to lead"

    @property
    def verdict(self) -> str:
        """Its grade and cost, the better move, and why, in a sentence or three."""
        if self.grade not in CALLED:
            return "The best move."
        verb = "throw" if self.judged.kind == DISCARD else "play"
        cost = percent(self.loss) if self.loss >= 0.0005 else "under 0.1%"
        said = f"{CALLED[self.grade]}: it costs {cost} in the chance of winning. Better to {verb}"
        return " ".join(filter(None, [said, f"{self.best}.", self.explanation[1]]))

    def spell(self, codes: Iterable[int]) -> str:
        """Cards as they were written."""
        typed = (Typed(card.rank, card.suit) for card in cards_of(codes))
        return " ".join(
            str(card if self.suited is None or card in self.suited else Typed(card.rank))
            for card in typed
        )

    def _joined(self, codes: Iterable[int]) -> str:
        return self.spell(codes).replace(" ", "-")


def judge_move(view: View, cards: Iterable[Card]) -> JudgedMove:
    """Price one legal move."""
    rows = np.frombuffer(view._row.tobytes(), ROW)
    return JudgedMove(judge(method_of(view), rows, [codes_of(cards)]), 0)


def streets_of(judged: Judged) -> list[str]:
    """For each decision, the quarter of the board that the leader was in."""
    rows = judged.rows
    passed = np.maximum(np.maximum(rows["score"], rows["opponent_score"]) - 1, 0)
    return [STREETS[at] for at in len(STREETS) * passed // np.maximum(rows["goal"] - 1, 1)]


def percent(chance: float, sign: str = "") -> str:
    """A chance, or a change in one. It is never minus nothing."""
    return f"{round(chance, 3) + 0:{sign}.1%}"
