import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pegboard.games.cribbage import DECK, play_view
from pegboard_strategies.cribbage import Principles
from pegboard_strategies.cribbage.common.rank_sets import all_hands, set_index
from pegboard_strategies.cribbage.principles.look_ahead import TRUE_MODEL, play_out
from pegboard_strategies.cribbage.principles.piles import move_table, pile_after, points_of
from pegboard_strategies.cribbage.principles.position import Position
from pegboard_strategies.cribbage.principles.tables import lookups_for, shipped
from tests.games.cribbage.referee import count_play, rank, value
from tests.strategies.cribbage.principles.asking import ranks_of

NAMES = [str(card) for card in DECK]


def packed(ranks):
    return sum(each << 4 * place for place, each in enumerate(ranks))


def count(pile):
    return sum(map(value, pile))


def plain_card(pile, hand):
    def liking(card):
        after = [*pile, card] if count([*pile, card]) < 31 else []
        replies = [[*after, reply] for reply in NAMES[::4] if count([*after, reply]) <= 31]
        return count_play([*pile, card]), -sum(map(count_play, replies)), -rank(card)

    return max((card for card in hand if count([*pile, card]) <= 31), key=liking, default=None)


def plainly_played_out(hands, needs):
    """What each side pegs when side 0 leads its first card and both go on plainly."""
    pegs, pile, side, last = [0, 0], [hands[0].pop(0)], 1, 0
    while (pile or hands[0] or hands[1]) and pegs[0] < needs[0] and pegs[1] < needs[1]:
        if card := plain_card(pile, hands[side]):
            hands[side].remove(card)
            pile, last = [*pile, card], side
            pegs[side] += count_play(pile)
            pile = [] if count(pile) == 31 else pile
        elif pile and last == side:
            pegs[side], pile = pegs[side] + 1, []
        side = 1 - side
    return tuple(pegs)


@pytest.mark.parametrize(("size", "sets"), [(4, 1820), (3, 455), (2, 91), (1, 13)])
def test_each_rank_set_has_its_own_number_in_any_order(size, sets):
    hands = all_hands(size)
    assert len(hands) == sets == math.comb(12 + size, size)
    for number, hand in enumerate(hands):
        assert {set_index(packed(order)) for order in permutations(ranks_of(hand))} == {number}


@given(st.permutations(NAMES[:28]) | st.permutations(NAMES))
def test_the_table_of_piles_scores_as_the_referee_does(cards):
    pile, state = [], 0
    for card in cards:
        move = move_table()[state, rank(card)]
        assert (move == 0) == (count([*pile, card]) > 31)
        if move:
            pile, state = [*pile, card], pile_after(move)
            assert points_of(move) == count_play(pile)
            pile = [] if count(pile) == 31 else pile


@given(st.permutations(NAMES), st.sampled_from([1, 2, 4, 99]), st.sampled_from([1, 2, 4, 99]))
def test_a_play_out_pegs_as_a_plain_one_does(cards, need, opponent_need):
    ours, theirs = packed(map(rank, cards[:4])), packed(map(rank, cards[4:8]))
    position = Position(0, ours, 0, need, opponent_need, 0, 0, 0)
    expected = plainly_played_out([cards[:4], cards[4:8]], (need, opponent_need))
    assert play_out(move_table(), position, 0, theirs, TRUE_MODEL) == expected


def test_remembered_play_outs_change_no_figure():
    learned = shipped()[0]

    def figures(lookups, **position):
        player = Principles("optimization", **position.pop("switches", {}))
        player._tables = lambda: (learned, lookups)
        return player.advise_play(play_view("3 4 4 K", **position)).columns

    positions = [{"score": 118}, {}, {"switches": {"restriction": True}}, {"opponent_score": 119}]
    positions += [
        {"is_dealer": True, "sequence": lead, "score": score} for lead in "4Q" for score in (0, 118)
    ]
    positions += [
        {"sequence": sequence, "score": score, "is_dealer": len(sequence) == 5}
        for sequence in ("4 9", "3 T", "4 4", "K 3", "9 4 2", "2 4 9", "5 K 5")
        for score in (0, 118)
    ]
    fresh = lookups_for(learned.kept)

    def blank(sequels):
        return fresh._replace(
            openings=np.zeros(fresh.openings.shape, np.uint8),
            sequels=np.zeros(sequels, fresh.sequels.dtype),
        )

    shared, crowded = blank(1_000), blank(1)
    for position in positions * 2:
        alone = figures(blank(1_000), **position)
        assert figures(shared, **position) == figures(crowded, **position) == alone
    assert shared.openings.any()
    assert shared.sequels["pegs"].any()
