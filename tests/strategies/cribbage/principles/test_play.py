"""The aims, acquisition, prevention and restriction, in the play."""

import numpy as np
import pytest

from pegboard.games.cribbage import play_view
from pegboard_strategies.cribbage import Principles
from tests.strategies.cribbage.principles.asking import plays


def advice(principles, *cards, **position):
    return Principles(*principles.split()).advise_play(play_view(*cards, **position))


def column(name, advised):
    return dict(zip((str(card)[0] for card in advised.options), advised.columns[name], strict=True))


@pytest.mark.parametrize(
    ("principle", "reply", "answer"),
    [("acquisition", "7", "9"), ("acquisition", "Q", "9"), ("prevention", "Q", "J")],
)
@pytest.mark.parametrize("seed", range(8))
def test_the_worked_examples_hold_in_any_suits(principle, reply, answer, seed):
    rng = np.random.default_rng(seed)
    ranks = [*"89TJ", reply, *rng.permutation(list("A23456K"))[:3]]
    cards = [rank + rng.choice(list("CDHS")) for rank in ranks]
    others = {"starter": cards[5], "discards": cards[6:], "seed": seed}
    assert plays(principle, cards[:4], [cards[0], cards[4]], **others) == answer


def test_with_no_aim_the_card_that_scores_most_at_once_is_played():
    assert plays("expectation", "2 6 7 K", "6", is_dealer=True) == "6"


def test_optimization_passes_up_points_that_cost_more():
    assert plays("optimization", "2 6 7 K", "6", is_dealer=True) == "K"


def test_maximization_takes_the_points_and_minimization_avoids_the_reply():
    assert plays("maximization", "2 3 4 J", "3 5 4 6") == "2"
    assert plays("minimization", "2 3 4 J", "3 5 4 6") == "J"


def test_minimization_reckons_the_reply_exactly():
    # After a lead of 4 only another 4 scores: 2 points, unless none of four cards is one.
    none_of_four = 48 * 47 * 46 * 45 / (52 * 51 * 50 * 49)
    worths = column("worth", advice("minimization", "4 5 9 K"))
    assert worths["4"] == pytest.approx(-2 * (1 - none_of_four))


def test_acquisition_offers_a_card_that_it_can_score_on_in_turn():
    assert {plays("acquisition", "7 7 2 K", seed=seed) for seed in range(10)} == {"7"}
    assert {plays("maximization", "7 7 2 K", seed=seed) for seed in range(20)} == set("72K")


def test_acquisition_and_prevention_see_past_the_turn():
    position = ("8 9 T J", "8 Q")
    for near, far in (("maximization", "acquisition"), ("minimization", "prevention")):
        one_turn, all_turns = (column("worth", advice(name, *position)) for name in (near, far))
        assert one_turn["T"] == pytest.approx(one_turn["J"])
        assert abs(all_turns["T"] - all_turns["J"]) > 0.05


def test_prevention_plays_a_card_that_cannot_be_paired():
    for rank in "QK":
        seen = {"starter": rank, "discards": [rank, rank]}
        assert plays("prevention exclusion", "5 6 Q K", **seen) == rank


def test_optimization_breaks_the_ties_of_another_aim():
    position = {"score": 108, "opponent_score": 110, "starter": "A"}
    assert advice("maximization optimization", "4 5 6 K", **position).notes["Aim"].startswith("max")
    tied = {plays("maximization", "4 5 6 K", seed=seed, **position) for seed in range(20)}
    broken = {plays("maximization optimization", "4 5 6 K", seed=s, **position) for s in range(20)}
    assert len(tied) > 1
    assert broken == {plays("optimization", "4 5 6 K", **position)}


def test_board_position_in_the_play_allows_for_the_hand_held():
    position = {"score": 111, "opponent_score": 113, "starter": "5"}
    assert advice("", "4 5 6 K", **position).notes["Aim"].startswith("minimization")
    assert advice("", "A 2 6 Q", **position).notes["Aim"].startswith("maximization")


def test_a_card_that_wins_the_game_is_played_under_any_aim():
    for principles in ("minimization", "prevention", "maximization game_theory"):
        position = {"is_dealer": True, "score": 119}
        assert {plays(principles, "2 6 7 K", "6", seed=s, **position) for s in range(10)} == {"6"}


def test_restriction_plays_for_the_go():
    position = ("3 4 6 K", "4 4 Q")
    assert plays("maximization restriction", *position, is_dealer=True) == "K"
    assert set(advice("maximization", *position, is_dealer=True).columns["worth"]) == {0}


def test_restriction_counts_on_a_forced_card_for_a_trap():
    # At 23 only low cards fit, and an ace or a 3 lets our last card pair or make 31.
    position = {"kept": "A 3 3 9", "sequence": "7 3 5", "is_dealer": True}
    assert plays("optimization restriction", **position) == "9"
    assert plays("optimization", **position) == "A"


def test_advice_names_the_principles_that_moved_the_choice():
    notes = advice("prevention", "8 9 T J", "8 7").notes
    assert notes["Aim"] == "minimization (defend)"
    assert "minimization (else 9" in notes["Moved by"]


def test_the_play_command_ranks_the_legal_cards(cli):
    options = ["--kept", "8 9 T J", "--sequence", "8 Q", "--strategy", "principles('acquisition')"]
    lines = cli("cribbage", "play", *options).stdout.splitlines()
    assert [line[0] for line in lines[1:4]] == ["9", "J", "T"]
    assert "Aim: maximization (attack)" in lines
