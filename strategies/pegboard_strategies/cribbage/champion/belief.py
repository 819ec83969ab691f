"""Which cards the opponent still holds: how often each hand is kept, and would play as seen."""

import numpy as np

import pegboard
from pegboard.games.cribbage import GO, KEPT, NO_CARD, Batch, card_rank, card_suit
from pegboard_strategies.cribbage.champion.habits import chance_of_move
from pegboard_strategies.cribbage.champion.hands import EMPTY, FIRST, FIRST_KEEP, ways_to_hold
from pegboard_strategies.cribbage.champion.styles import STYLE_COUNT
from pegboard_strategies.cribbage.champion.tables import FINISH, OPENING
from pegboard_strategies.cribbage.champion.terms import PASS
from pegboard_strategies.cribbage.common.rank_sets import KEEPS, copies, one_of
from pegboard_strategies.cribbage.common.terms import SUITS, Codes, Floats, Record, Records, wide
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
    ]
)
BELIEF = np.dtype(
    [
        ("weight", np.float64, (KEEPS,)),  # for each hand of the size that the opponent has left
        ("keep", np.int64, (KEEPS,)),  # that hand with the cards already played
        ("cards", np.int64),
        ("total", np.float64),
        ("flush", np.float64),  # the chance that the four cards are of one suit
        ("unseen", np.int64),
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
    trail.now, trail.length = OPENING, 0
    for place in range(len(history)):
        if history[place] == NO_CARD:
            break
        move = PASS if history[place] == GO else card_rank(history[place])
        if not mine[place]:
            trail.situations[trail.length], trail.moves[trail.length] = trail.now, move
            trail.length += 1
        trail.now = tables.moves[trail.now, move].leads_to


@pegboard.kernel
def explain(tables: Record, trail: Record, hand: int, style: Record) -> tuple[float, int]:
    """The chance of the moves in `trail` by a player left with `hand`; and the hand at first."""
    chance = 1.0
    for place in range(trail.length - 1, -1, -1):
        move = trail.moves[place]
        if move != PASS:
            hand = wide(tables.hands[hand].plus[move])
            # The card seen is one in particular, and any of its rank might have been played.
            chance /= copies(wide(tables.hands[hand].slots), move)
        chance *= chance_of_move(tables, trail.situations[place], hand, move, style)
    return chance, hand


@pegboard.kernel
def note_styles(tables: Record, rows: Records, evidence: Floats, trail: Record) -> None:
    """Add to each row's `evidence` the log-chance of the last deal's play under each style."""
    for index in range(len(rows)):
        retrace(tables, rows[index].previous_history, rows[index].previous_history_mine, trail)
        if trail.now == FINISH:  # a game may have ended before every card was shown
            for style in range(len(tables.styles)):
                chance, _ = explain(tables, trail, EMPTY, tables.styles[style])
                evidence[index, style] += np.log(chance)


@pegboard.kernel
def likeliest_style(tables: Record, evidence: Floats) -> int:
    """The style that best fits what the opponent has done so far."""
    best, most = 0, -np.inf
    for style in range(len(tables.styles)):
        if evidence[style] + tables.styles[style].log_prior > most:
            best, most = style, evidence[style] + tables.styles[style].log_prior
    return best


@pegboard.kernel
def form_belief(tables: Record, row: Record, style: Record, keeps: bool, belief: Record) -> None:
    """Weigh every hand that the opponent may have left, after `retrace` has followed the deal."""
    belief.unseen = unseen = unseen_in(row)
    role, stock = 1 - row.is_dealer, stock_of(unseen)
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
            chance, kept = explain(tables, belief.trail, hand, style)
            keep = belief.keep[hand - first] = kept - FIRST_KEEP
            flush = _ways_to_flush(tables.hands[hand], flush_suits, unseen)
            plain = ways - flush
            if keeps:
                flush, plain = (
                    flush * tables.flush_keeps[role, keep],
                    plain * tables.keeps[role, keep],
                )
            belief.weight[hand - first] = chance * (plain + flush)
            total += chance * (plain + flush)
            flushes += chance * flush
    belief.total, belief.flush = total, flushes / total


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
