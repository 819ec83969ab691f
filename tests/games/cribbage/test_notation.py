import contextlib
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pegboard import PegboardError
from pegboard.games.cribbage import DECK, Card, parse_cards, play_view, score_hand, score_play

CARDLIKE = st.text("A2345789T10JQKCDHSh♠, ", max_size=20)


@pytest.mark.parametrize(
    "typed", ["5H TD JS", "5h,10d,js", " 5H, 10D  J♠ ", "5♥️ t♦ j♠️", ["5H", Card(10, "D"), "JS"]]
)
def test_cards_are_read_as_people_type_them(typed):
    assert [str(card) for card in parse_cards(typed)] == ["5H", "TD", "JS"]


def test_a_card_has_rank_suit_value_and_code():
    [card] = parse_cards("QH")
    assert (card.rank, card.suit, card.value, DECK[card.code]) == (12, "H", 10, card)
    assert pickle.loads(pickle.dumps(card)).code == card.code


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("5H 6C 5h", "5H is given more than once"),
        ("5H 1S", '"1S" is not a card'),
        ("5X", '"5X" is not a card'),
        ("5 5 5 5 5H", "5 is given 5 times"),
        ([5], '"5" is not a card'),
    ],
)
def test_a_repeated_or_unknown_card_is_named(typed, message):
    with pytest.raises(PegboardError, match=message):
        parse_cards(typed)


def test_a_hand_of_the_wrong_size_is_refused():
    with pytest.raises(PegboardError, match="the hand must be 4 cards, not 3"):
        score_hand("5H 5D 5C", "5S")


def test_bare_ranks_make_no_flush_and_no_nobs():
    assert score_hand("2 4 6 8", "K") == 0
    assert score_hand("5 5 5 J", "5") == score_hand("5 5 5 JC", "5") == 28


@given(st.text() | CARDLIKE)
def test_any_text_gives_distinct_cards_or_our_own_error(text):
    with contextlib.suppress(PegboardError):
        cards = parse_cards(text)
        assert len(set(cards)) == len(cards)


@given(CARDLIKE, st.booleans())
def test_any_sequence_gives_a_turn_or_our_own_error(text, is_dealer):
    with contextlib.suppress(PegboardError):
        assert play_view("A 5 9 K", text, is_dealer=is_dealer).legal


@pytest.mark.parametrize(
    "typed",
    [
        "5H-TD-JS",
        "5h10djs",
        "5H 0D JS",
        "five of hearts, Ten of Diamonds, jack of spades",
        "5 hearts \u2013 10 of diamonds \u2013 J-of-spades",
    ],
)
def test_cards_may_be_joined_by_dashes_run_together_or_spoken(typed):
    assert [str(card) for card in parse_cards(typed)] == ["5H", "TD", "JS"]


@given(st.lists(st.sampled_from(DECK), unique=True), st.sampled_from(["", " ", "-", ", "]))
def test_any_cards_are_read_back_whatever_parts_them(cards, between):
    assert list(parse_cards(between.join(map(str, cards)).replace("T", "10"))) == cards


@pytest.mark.parametrize("typed", ["50", "15", "11", "5 H", "five hearts spades", "K1", "sixx"])
def test_what_only_looks_like_cards_is_refused(typed):
    with pytest.raises(PegboardError, match="is not a card"):
        parse_cards(typed)


def test_x_is_read_where_every_ten_card_gives_the_same():
    assert score_hand("4 5 6 x", "2") == 7
    assert score_hand("six five four x", "two") == 7
    assert score_play("x 5") == 2


@pytest.mark.parametrize(
    "ask",
    [
        lambda: score_hand("5 5 x x", "2"),
        lambda: score_hand("8 9 x 2", "3"),
        lambda: score_hand("4H 5D 6C xS", "2S"),
        lambda: score_play("x x"),
        lambda: parse_cards("5 x"),
    ],
)
def test_x_is_refused_where_its_rank_can_matter(ask):
    with pytest.raises(PegboardError, match="its rank can matter"):
        ask()


@pytest.mark.parametrize("sequence", ["3 Q Q 3 go", "3-Q-Q-3 GO", "3QQ(23-2)3(26)(go)"])
def test_a_go_or_a_count_in_a_sequence_changes_nothing(sequence):
    views = [play_view("2 3 4 Q", text, is_dealer=True) for text in ("3 Q Q 3", sequence)]
    assert views[0].to_dict() == views[1].to_dict()


def test_a_written_go_settles_whose_card_came_next():
    assert len(play_view("A 2 9 K", "K 8 9 2").hand) == 2
    assert len(play_view("A 2 9 K", "K 8 9 go 2").hand) == 1


@pytest.mark.parametrize(
    ("sequence", "message"),
    [
        ("8 7 (16)", "card 2, the 7, makes the count 15, not 16"),
        ("8 7 (15-3)", "card 2, the 7, scores 2, not 3"),
        ("8 go 7", "no legal play"),
        ("go 8", "must come after a card"),
        ("8 7 (nice)", "is not a count"),
    ],
)
def test_a_wrong_count_or_go_in_a_sequence_is_refused(sequence, message):
    with pytest.raises(PegboardError, match=message):
        play_view("8 9 T J", sequence)
