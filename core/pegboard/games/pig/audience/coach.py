"""Pricing a person's moves with the exact solution, and setting luck apart from error."""

from collections.abc import Iterator
from typing import NamedTuple

from pegboard import PegboardError
from pegboard.gamekit import Coach, Decision, Story
from pegboard.games.pig.exact.solution import solve
from pegboard.games.pig.rules import Rules
from pegboard.games.pig.views import View

NEGLIGIBLE = 1e-9
MOST_LISTED = 5


class Priced(NamedTuple):
    """A move, with the chance of winning after it and after the other, under best play."""

    view: View
    rolled: bool
    chance: float
    other: float

    @property
    def loss(self) -> float:
        """The chance of winning given up."""
        return max(self.other - self.chance, 0)


class PigCoach(Coach):
    """Its chances are those of best play on both sides from then on."""

    def __init__(self, rules: Rules) -> None:
        if rules.seats > Rules.seats and rules.rounds != 1:
            raise PegboardError("the coach is Pig's exact solution, which is for two seats.")
        self._rules, self._solution = rules, solve(rules)

    def remark(self, decision: Decision) -> str:
        move = self._priced(decision.view, bool(decision.answer))
        if move is None:
            return "this is beyond where the solution goes."
        if move.loss < NEGLIGIBLE:
            return f"right. Your chance of winning is {move.chance:.1%}."
        better = "holding" if move.rolled else "rolling"
        return f"{better} was better. That cost {_share(move.loss)}, from {move.other:.1%}."

    def review(self, story: Story) -> Iterator[str]:
        priced: dict[bool, list[Priced]] = {True: [], False: []}
        unpriced = 0
        for one in story.decisions:
            # A player may answer with a chance of rolling, so it is the event that says.
            held = story.events[one.after].event == "hold" if story.events[one.after :] else None
            move = self._priced(one.view, bool(one.answer) if held is None else not held)
            priced[one.seat == story.seat] += [move] if move else []
            unpriced += move is None
        own, others = (sum(move.loss for move in priced[mine]) for mine in (True, False))
        errors = sorted(
            (one for one in priced[True] if one.loss >= NEGLIGIBLE), key=lambda one: -one.loss
        )
        count = len(priced[True])
        yield f"You chose as optimal play does in {count - len(errors)} of {count} decisions."
        if unpriced:
            yield f"The solution does not reach {unpriced} more, of yours or theirs."
        elif (result := self._result(story)) is not None:
            start = self._solution.first if story.seat == 1 else self._solution.second
            yield f"  Your chance at the start  {start:7.1%}"
            yield f"  Your errors               {-own:+7.1%}"
            yield f"  Their errors              {others:+7.1%}"
            yield f"  The dice                  {result - start + own - others:+7.1%}"
            yield f"  At the end                {result:7.1%}"
        if errors:
            yield "Your costliest moves:"
        for view, rolled, *_, loss in ((*one, one.loss) for one in errors[:MOST_LISTED]):
            did, better = ("rolled", "Hold") if rolled else ("held", "Roll")
            yield (
                f"  {_share(loss):>6}  At {view.score}-{view.opponent_score} you {did} with "
                f"{view.turn_total} in the turn. {better}."
            )

    def _priced(self, view: View, rolled: bool) -> Priced | None:
        try:
            after_roll, after_hold = self._solution.chances(view)
        except PegboardError:
            return None
        return Priced(view, rolled, *((after_roll, after_hold)[:: 1 if rolled else -1]))

    def _result(self, story: Story) -> float | None:
        """The person's share of the win, if a game of two was played out."""
        last, rules = story.events[-1], self._rules
        if rules.seats > Rules.seats:  # where one's error is not simply another's gain
            return None
        own, other = last.scores[story.seat - 1], last.scores[2 - story.seat]
        if rules.goal:
            over = max(own, other) >= rules.goal
        else:
            over = last.round == 2 * (rules.rounds or 0) and last.event != "roll"
        return (0.5 if own == other else float(own > other)) if over else None


def _share(loss: float) -> str:
    """Like `2.5%`, with the digits that a small one needs."""
    return f"{loss:.1%}" if loss >= 0.001 else f"{loss:.2%}" if loss >= 0.00005 else "<0.01%"
