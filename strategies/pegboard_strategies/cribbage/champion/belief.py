"""Which cards the opponent still holds: how often each hand is kept, and would play as seen."""

import numpy as np

import pegboard
from pegboard.games.cribbage import GO, KEPT, NO_CARD, Batch, card_rank, card_suit
from pegboard_strategies.cribbage.champion.board import holes_of, stage_of
from pegboard_strategies.cribbage.champion.habits import chance_of_move
from pegboard_strategies.cribbage.champion.hands import EMPTY, FIRST, FIRST_KEEP, ways_to_hold
from pegboard_strategies.cribbage.champion.styles import LOG_PRIORS, SKILLED, STYLE_COUNT, UPRIGHT
from pegboard_strategies.cribbage.champion.tables import FINISH, OPENING
from pegboard_strategies.cribbage.champion.techniques import Techniques
from pegboard_strategies.cribbage.champion.terms import PASS, SHOW_SCORES
from pegboard_strategies.cribbage.common.rank_sets import KEEPS, copies, one_of
from pegboard_strategies.cribbage.common.terms import (
    DEALER,
    HEELS,
    JACK,
    PONE,
    SUITS,
    Codes,
    Floats,
    Record,
    Records,
    wide,
)
from pegboard_strategies.cribbage.common.unseen import stock_of, stock_of_suit, unseen_in

MOST_MOVES = KEPT + 2
"""Four cards and two goes."""
ALL_SUITS = (1 << SUITS) - 1

TRAIL = np.dtype(
    [
        ("situations", np.int64, (MOST_MOVES,)),  # in which the opponent made each move
        ("moves", np.int64, (MOST_MOVES,)),
        ("length", np.int64),
        ("now", np.int64),
        ("pegged", np.int64, (2,)),  # by role
    ]
)
BELIEF = np.dtype(
    [
        ("weight", np.float64, (KEEPS,)),  # for each hand of the size that the opponent has left
        ("keep", np.int64, (KEEPS,)),  # that hand with the cards already played
        ("cards", np.int64),
        ("total", np.float64),
        ("flush", np.float64),  # the chance that the four cards are of one suit
        ("lean", np.uint8, (SHOW_SCORES,)),  # the opponent's, by the count of its hand
        ("trail", TRAIL),
    ]
)


def evidence_in(batch: Batch) -> Floats:
    """The batch's memory, once it is known to have room: a kernel would write past its end."""
    if batch.memory.shape[1] < STYLE_COUNT:
        raise pegboard.PegboardError(
            f"champion needs {STYLE_COUNT} numbers of memory a row, and was given "
            f"{batch.memory.shape[1]}. Set memory_size = Champion.memory_size in your strategy."
        )
    return batch.memory


@pegboard.kernel
def retrace(tables: Record, history: Codes, mine: Codes, trail: Record) -> None:
    """Follow a deal's history, noting the opponent's moves and where it has led."""
    trail.now, trail.length, trail.pegged[PONE], trail.pegged[DEALER] = OPENING, 0, 0, 0
    for place in range(len(history)):
        if history[place] == NO_CARD:
            break
        move = PASS if history[place] == GO else card_rank(history[place])
        if not mine[place]:
            trail.situations[trail.length], trail.moves[trail.length] = trail.now, move
            trail.length += 1
        step = tables.moves[trail.now, move]
        trail.pegged[tables.situations[trail.now].turn ^ (step.points < 0)] += abs(step.points)
        trail.now = step.leads_to


@pegboard.kernel(forceinline=True, error_model="numpy")
def explain(tables: Record, trail: Record, hand: int, style: Record) -> float:
    """The chance of the moves in `trail` by a player left with `hand`."""
    chance = 1.0
    for place in range(trail.length - 1, -1, -1):
        move = trail.moves[place]
        if move != PASS:
            hand = wide(tables.hands[hand].plus[move])
            # The card seen is one in particular, and any of its rank might have been played.
            chance /= copies(wide(tables.hands[hand].slots), move)
        chance *= chance_of_move(tables, trail.situations[place], hand, move, style)
    return chance


@pegboard.kernel
def note_styles(tables: Record, rows: Records, evidence: Floats, trail: Record) -> None:
    """Add to each row's `evidence` the log-chance of the last deal's play under each style."""
    for index in range(len(rows)):
        retrace(tables, rows[index].previous_history, rows[index].previous_history_mine, trail)
        if trail.now == FINISH:  # a game may have ended before every card was shown
            for style in range(len(tables.styles)):
                chance = explain(tables, trail, EMPTY, tables.styles[style, UPRIGHT])
                evidence[index, style] += np.log(chance)


@pegboard.kernel
def likeliest_style(evidence: Floats) -> int:
    """The style that best fits what the opponent has done so far."""
    best, most = 0, -np.inf
    for style in range(STYLE_COUNT):
        fit = evidence[style] + LOG_PRIORS[style]
        if fit > most:
            best, most = style, fit
    return best


@pegboard.kernel
def form_belief(tables: Record, row: Record, style: int, uses: Techniques, belief: Record) -> None:
    """Weigh every hand that the opponent may have left, given its `trail` and its `lean`."""
    role, unseen, starter = 1 - row.is_dealer, unseen_in(row), card_rank(row.starter)
    stage = _stage_at_the_discard(row, belief.trail, uses.board and SKILLED[style])
    stock = stock_of(unseen)
    flush_suits = ALL_SUITS
    for card in row.opponent_played:
        if card != NO_CARD:
            flush_suits &= 1 << card_suit(card)
    belief.cards = tables.situations[belief.trail.now].held[role]
    first, total, flushes = FIRST[belief.cards], 0.0, 0.0
    for hand in range(first, FIRST[belief.cards + 1]):
        belief.weight[hand - first] = 0
        ways = ways_to_hold(tables.hands[hand], stock)
        if ways > 0:
            keep = belief.keep[hand - first] = _keep_of(tables, hand, belief.trail)
            lean = belief.lean[tables.shows[starter, keep]]
            chance = explain(tables, belief.trail, hand, tables.styles[style, lean])
            flush = _ways_to_flush(tables.hands[hand], flush_suits, unseen)
            plain = ways - flush
            if uses.keeps:
                chance *= tables.late_keeps[stage, role, keep]
                flush, plain = (
                    flush * tables.flush_keeps[role, keep],
                    plain * tables.keeps[role, keep],
                )
            belief.weight[hand - first] = chance * (plain + flush)
            total += chance * (plain + flush)
            flushes += chance * flush
    belief.total, belief.flush = total, flushes / total


@pegboard.kernel
def _stage_at_the_discard(row: Record, trail: Record, heeds_board: bool) -> int:
    holes, heels = holes_of(row, heeds_board), HEELS * (card_rank(row.starter) == JACK)
    pone, dealer = (holes.opponent, holes.own) if row.is_dealer else (holes.own, holes.opponent)
    return stage_of(pone - trail.pegged[PONE], dealer - trail.pegged[DEALER] - heels)


@pegboard.kernel(inline="always")
def _keep_of(tables: Record, hand: int, trail: Record) -> int:
    """What a player who is left with `hand` had kept."""
    for place in range(trail.length):
        if trail.moves[place] != PASS:
            hand = wide(tables.hands[hand].plus[trail.moves[place]])
    return hand - FIRST_KEEP


@pegboard.kernel(inline="always")
def _ways_to_flush(hand: Record, suits: int, unseen: int) -> float:
    if hand.repeats:
        return 0.0
    held = 0
    for place in range(hand.size):
        held += one_of(hand.ranks[place])
    ways = 0
    for suit in range(SUITS):
        ways += (suits >> suit) & (stock_of_suit(unseen, suit) & held == held)
    return float(ways)
