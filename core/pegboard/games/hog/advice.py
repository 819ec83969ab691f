"""What Hog says to people: at the terminal, and on an entrant's private page."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pegboard import Game, InvalidCombination, Player
from pegboard.gamekit import Coach, Decision, Event, Host, IllegalMove, Story, quoted
from pegboard.games.hog.odds import review, table_of
from pegboard.games.hog.rules import Rules
from pegboard.games.hog.solver import optimal_contest, solve

MISTAKES_SHOWN = 5
NOTICEABLE = 0.0005


class HogHost(Host):
    """Nothing in Hog is secret, so each throw is told as it falls."""

    def __init__(self, game: Game, names: tuple[str, ...], seat: int) -> None:
        super().__init__(names, seat)
        self._game = game

    def news(self, events: Sequence[Event], told: int) -> Iterable[str]:
        return self._game.narrate(events[told:], self.names)

    def position(self, method: str, view: Any) -> Iterable[str]:
        others = ", ".join(map(str, view.opponent_scores))
        return [f"You have {view.score} against {others}. The goal is {view.goal}."]

    def prompt(self, method: str, view: Any) -> str:
        return f"How many dice (1 to {view.rules.dice})?"

    def read(self, method: str, view: Any, text: str) -> int:
        if text.strip() not in map(str, view.legal):
            raise IllegalMove(f"{quoted(text)} is not a number from 1 to {view.rules.dice}.")
        return int(text)


class HogCoach(Coach):
    """Prices each throw by optimal play."""

    def __init__(self, rules: Rules) -> None:
        self._solution = solve(rules)

    def remark(self, decision: Decision) -> str:
        loss, best = self._loss(decision), self._solution.dice(decision.view)
        if loss < NOTICEABLE:
            return "As good as any throw."
        return f"That gave up {loss:.1%} of winning chance. The best number of dice is {best}."

    def review(self, story: Story) -> Iterator[str]:
        own = sorted((one for one in story.decisions if one.seat == story.seat), key=self._loss)
        yield f"Your throws gave up {sum(map(self._loss, own)):.1%} of winning chance in all."
        for one in own[::-1][:MISTAKES_SHOWN]:
            if self._loss(one) >= NOTICEABLE:
                yield (
                    f"  At {one.view.score} to {one.view.opponent_score} you threw {one.answer} "
                    f"and {self._solution.dice(one.view)} was best: {self._loss(one):.1%}"
                )

    def _loss(self, decision: Decision) -> float:
        chances = self._solution.chances(decision.view)
        return max(chances.values()) - chances[decision.answer]


def feedback(player: Player, rules: Rules) -> Iterator[object]:
    """A player's throws beside optimal play's, and its costliest mistakes."""
    from pegboard.games.hog.plot import plot

    try:
        dice = table_of(player, rules)
    except InvalidCombination as reason:
        yield f"There is no comparison with optimal play: {reason}"
        return
    found = review(rules, dice)
    yield f"Against optimal play it wins {found.against_optimal:.2%} of games. The most is 50%."
    for name, table in (("Your strategy", dice), ("Optimal play", optimal_contest(rules).dice[0])):
        told = f"{name} throws from {max(table.min(), 0)} to {max(table.max(), 0)} dice."
        yield told, functools.partial(plot, name, table, rules.goal)
    if len(found.mistakes):
        yield "Its costliest mistakes, each with the scores at which it costs most:"
        yield found.mistakes.head(MISTAKES_SHOWN).round({"arises": 2, "cost": 4})
