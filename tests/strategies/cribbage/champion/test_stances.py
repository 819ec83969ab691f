import numpy as np

from pegboard_strategies.cribbage.champion.board import Holes
from pegboard_strategies.cribbage.champion.stakes import STAKES
from pegboard_strategies.cribbage.champion.stances import Prospect, find_leans, swing_of
from pegboard_strategies.cribbage.champion.styles import UPRIGHT
from pegboard_strategies.cribbage.champion.tables import shipped_tables


def with_a_crib_of_four():
    stakes = np.zeros(1, STAKES)[0]
    stakes["cribs"][4] = 1
    return shipped_tables(), stakes


def pones_leans(dealer, pone):
    leans = np.zeros(32, np.uint8)
    find_leans(*with_a_crib_of_four(), Prospect(1, 9, Holes(dealer, pone), 8), leans)
    return leans


def test_a_pone_with_enough_in_hand_only_defends_and_one_who_is_short_attacks():
    leans = pones_leans(dealer=113, pone=111)
    assert leans[6] > UPRIGHT >= leans[12]
    assert pones_leans(dealer=117, pone=111)[12] == 0


def test_in_a_first_deal_a_point_for_either_side_is_worth_much_the_same():
    assert (abs(pones_leans(0, 0).astype(int) - UPRIGHT) <= 1).all()


def test_more_hangs_on_a_point_at_a_close_finish_and_nothing_in_a_game_that_is_decided():
    first, close, decided = (
        swing_of(*with_a_crib_of_four(), Prospect(0, 9, Holes(*holes), 8))
        for holes in ((0, 0), (110, 112), (115, 60))
    )
    assert close > 2 * first > 0.02
    assert abs(decided) < 1e-6
