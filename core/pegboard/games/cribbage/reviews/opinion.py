"""What the judge adds to advice: a word on a move that was made, or on the adviser's own."""

from collections.abc import Sequence
from itertools import permutations

from pegboard import PegboardError
from pegboard.games.cribbage.advice.ranking import method_of
from pegboard.games.cribbage.cards import THROWN, Card, spell
from pegboard.games.cribbage.notation import Typed, parse_cards, read, read_exactly
from pegboard.games.cribbage.reviews.judge import DISCARD, GRADES, OPPONENT
from pegboard.games.cribbage.reviews.moves import judge_move, percent
from pegboard.games.cribbage.views import View

CLEARLY = GRADES["mistake"]
BOARD_MATTERS = 50
"""Until either side is this near home, champion and principles discard for the same points."""


def move_made(view: View, typed: str, own: str) -> list[tuple[Card, ...]]:
    """The legal moves that `typed` may mean. `own` is the seat's cards as they were typed."""
    discards = method_of(view) == DISCARD
    choices, size = (view.hand, THROWN) if discards else (view.legal, 1)
    wanted = read_exactly(typed, size, "the throw" if discards else "the card played")
    written = read(own)

    def fits(card: Card, meant: Typed) -> bool:
        suit = card.suit if (card.rank, card.suit) in written else ""
        return meant.could_be(Typed(card.rank, suit))

    moves = {
        tuple(sorted(one)) for one in permutations(choices, size) if all(map(fits, one, wanted))
    }
    if not moves:
        what = "throw" if discards else f"play at a count of {view.count}"
        raise PegboardError(
            f"{' '.join(map(str, wanted))} is not among the cards that you can {what}: "
            f"{spell(sorted(choices))}"
        )
    return sorted(moves)


def verdict_on(view: View, moves: Sequence[Sequence[Card]]) -> str:
    """The judge's word on a move. Of several that differ in suit alone, it takes the best."""
    move = min((judge_move(view, one) for one in moves), key=lambda one: one.loss)
    did = "threw" if method_of(view) == DISCARD else "played"
    return f"You {did} {move.choice}. {move.verdict}"


def second_opinion(view: View, choice: str) -> str:
    """A sentence if champion clearly prefers another move to that of `principles`."""
    if not may_differ(view):
        return ""
    move = judge_move(view, parse_cards(choice))
    verb = "throw" if method_of(view) == DISCARD else "play"
    gain = f"{percent(move.loss)} more in the chance of winning"
    said = f"{OPPONENT} would {verb} {move.best}, for {gain}."
    return said if move.loss >= CLEARLY else ""


def may_differ(view: View) -> bool:
    """Whether champion is worth loading to ask."""
    if method_of(view) == DISCARD:
        return bool(view.goal - max(view.score, view.opponent_score) <= BOARD_MATTERS)
    return len({card.rank for card in view.legal}) > 1
