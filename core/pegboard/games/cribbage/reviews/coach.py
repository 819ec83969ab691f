"""The coach of `pegboard play cribbage`."""

from collections.abc import Iterable

from pegboard.gamekit import Coach, Decision, Story
from pegboard.games.cribbage.cards import Card
from pegboard.games.cribbage.records.text import write_record
from pegboard.games.cribbage.reviews.judge import DISCARD
from pegboard.games.cribbage.reviews.moves import judge_move


class CribbageCoach(Coach):
    """Prices a person's moves, and reviews the game as its record would be."""

    def __init__(self, goal: int) -> None:
        self.goal = goal

    def remark(self, decision: Decision) -> str:
        view, answer = decision.view, decision.answer
        if decision.method != DISCARD and len({card.rank for card in view.legal}) == 1:
            return ""
        return judge_move(view, [answer] if isinstance(answer, Card) else answer).verdict

    def review(self, story: Story) -> Iterable[str]:
        from pegboard.games.cribbage.reviews.review import Review
        from pegboard.games.cribbage.reviews.sources import recorded
        from pegboard.games.cribbage.reviews.wording import closing_lines

        if not any(one.event == "discard" and one.seat == story.seat for one in story.events):
            return ()
        return list(closing_lines(Review(recorded("", write_record(story, self.goal), None))))
