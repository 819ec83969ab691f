"""The order in which the tables are learned, each from the ones before."""

from collections.abc import Callable

import numpy as np

from pegboard_strategies.cribbage.common.rank_sets import KEEPS, PAIRS
from pegboard_strategies.cribbage.principles.board_position import AIM_BITS, BOARD
from pegboard_strategies.cribbage.principles.rebuild.board import learn_board
from pegboard_strategies.cribbage.principles.rebuild.deals import record_deals
from pegboard_strategies.cribbage.principles.rebuild.discards import learn_cribs, learn_kept
from pegboard_strategies.cribbage.principles.rebuild.pegging import learn_pegging
from pegboard_strategies.cribbage.principles.tables import AIMS, MOST_COUNTED, MOST_PEGGED, Learned

ROUNDS = 3
DISCARDS_FOR_EACH_PLAYED_DEAL = 4


def build(seed: int, deals: int, report: Callable[[str], None]) -> Learned:
    """Start from players who know nothing of cribs or pegging, and let them learn in rounds."""
    rng = np.random.default_rng(seed)
    learned = blank()
    for number in range(1, ROUNDS + 1):
        report(f"Cribs, round {number} of {ROUNDS}")
        learned = learn_cribs(learned, rng, deals)
    for number in range(1, ROUNDS + 1):
        report(f"Kept hands and pegging, round {number} of {ROUNDS}")
        learned = learn_pegging(learn_kept(learned, rng, deals))
    report("Board position")
    played = deals // DISCARDS_FOR_EACH_PLAYED_DEAL
    return learn_board(learned, [record_deals(learned, aim, seed, played) for aim in range(AIMS)])


def blank() -> Learned:
    """Tables in which every choice is worth the same."""
    in_order = sum(aim << AIM_BITS * aim for aim in range(AIMS))
    return Learned(
        crib=np.zeros((2, PAIRS), np.float32),
        kept=np.full((2, KEEPS), 1 / KEEPS, np.float32),
        pegging=np.zeros((2, AIMS, KEEPS, 2), np.float32),
        pegs_at_least=np.zeros((2, KEEPS, 2, MOST_PEGGED + 1), np.float32),
        usual_pegs_at_least=np.zeros((2, 1), np.float32),
        hand_at_least=np.zeros((2, 1), np.float32),
        deal_at_least=np.zeros((2, 1), np.float32),
        discard_aims=np.full((2, BOARD + 1, BOARD + 1), in_order, np.uint8),
        play_aims=np.full((2, 1, BOARD + 1, BOARD + 1), in_order, np.uint8),
        winning=np.full((2, BOARD + 1, BOARD + 1), 0.5, np.float32),
        crib_counts=np.zeros(MOST_COUNTED + 1, np.float32),
    )
