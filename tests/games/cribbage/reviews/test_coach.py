import pytest

from pegboard.gamekit import Decision, Story
from pegboard.games import cribbage
from pegboard.games.cribbage.game import Cribbage
from tests.games.cribbage.jotting import real_game

pytestmark = pytest.mark.slow


def test_the_coach_says_of_each_move_what_the_review_of_the_record_will(tmp_path):
    text, events, (views, _) = real_game(0, goal=40)
    (tmp_path / "game.txt").write_text(text)
    review, coach = cribbage.review(tmp_path / "game.txt"), Cribbage(40).coach()
    ours = [one.detail for one in events if one.seat == 1 and one.event in ("discard", "play")]
    remarks = [
        coach.remark(Decision(1, "play" if view.legal else "discard", view, cards, 0))
        for view, cards in zip(views, map(cribbage.parse_cards, ours), strict=True)
    ]
    assert list(filter(None, remarks)) == [move.verdict for move in review._reviewed.moves]
    closing = "\n".join(coach.review(Story(("Ann", "Bo"), 1, events, ())))
    assert "Your worst moves" in closing
    assert str(review).startswith(closing.rpartition("\n\n")[0])


def test_a_game_that_is_left_at_any_point_can_be_reviewed():
    events, coach = real_game(0, goal=40)[1], Cribbage(40).coach()
    reviews = [list(coach.review(Story(("Ann", "Bo"), 1, events[:end], ()))) for end in range(26)]
    assert [bool(lines) for lines in reviews] == [False] * 4 + [True] * 22
