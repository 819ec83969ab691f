import re

import pytest

from pegboard.games.cribbage.reviews import judge

pytestmark = pytest.mark.slow

HAND = ("discard", "A-2-7-9-J-Q", "--dealer")


def test_advice_has_a_legend_and_the_best_throw_is_called_so(cli):
    shown = cli("cribbage", *HAND, "--threw", "QJ").stdout
    assert "Choice: J" in shown
    assert "hand  the mean count of the four cards kept" in shown
    assert shown.endswith("The best move.\n")


@pytest.mark.parametrize(
    ("words", "principle"),
    [
        ("discard 5-5-6-7-J-Q --threw 5-5", "Expectation"),
        ("discard 3-4-J-J-Q-K --dealer --score 118 --opponent-score 116 --threw 3-4", "Potency"),
        ("play --kept 4-5-9-K --played 5", "Minimization"),
        ("play --kept 3-7-9-K --sequence 8 --dealer --played 3", "Maximization"),
        (
            "play --kept A445 --sequence 6A746 --starter 8 --discards 79 --dealer --score 114 "
            "--opponent-score 105 --played 5",
            "Exclusion",
        ),
    ],
)
def test_a_mistake_from_the_books_gets_its_principle(cli, words, principle):
    assert f". {principle}: " in cli("cribbage", *words.split()).stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("discard A-2-7-9-J-Q --threw J-K", "J K is not among the cards that you can throw"),
        ("discard A-2-7-9-JH-Q --threw JS-Q", "JS Q is not among"),
        ("discard A-2-7-9-J-Q --threw J-J", "J J is not among"),
        ("discard A-2-7-9-J-Q --threw J", "the throw must be 2 cards, not 1"),
        ("play --kept 2-3-4-Q --sequence 3QQ3 --dealer --played Q", "at a count of 26"),
    ],
)
def test_a_move_that_cannot_be_made_is_refused(cli, words, message):
    done = cli("cribbage", *words.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("discard AH-AS-6S-TD-TH-KC --dealer --score 117 --opponent-score 118", "throw TD TH"),
        ("discard AH-AS-6S-TD-TH-KC --score 80 --opponent-score 80", None),
        (
            "discard AH-AS-6S-TD-TH-KC --dealer --score 117 --opponent-score 118 --strategy random",
            None,
        ),
    ],
)
def test_the_advice_of_principles_says_when_champion_clearly_differs(cli, words, said):
    shown = cli("cribbage", *words.split()).stdout
    assert re.findall(r"champion would (.*), for", shown) == [said] * bool(said)


def test_champion_is_not_asked_about_a_discard_far_from_home(cli, monkeypatch):
    monkeypatch.setattr(judge, "JUDGE", "nobody")
    assert cli("cribbage", *HAND).exit_code == 0
    assert cli("cribbage", *HAND, "--score", 100).exit_code == 2
