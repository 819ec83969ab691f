"""The replay page's pictures: a bar for each score, and the dice of the turn."""

from collections.abc import Iterator, Sequence

from pegboard.gamekit import Drawing, Event, Frame, dice_tray, scoreboard
from pegboard.games.pig.audience.turns import moves
from pegboard.games.pig.rules import Rules

MOST_THROWS_SHOWN = 40


def draw(events: Sequence[Event], names: Sequence[str], rules: Rules) -> Drawing:
    """A frame for each roll and each hold."""
    return Drawing(list(_frames(events, names, rules)), round="turn")


def _frames(events: Sequence[Event], names: Sequence[str], rules: Rules) -> Iterator[Frame]:
    told = list(moves(events))
    reached = (max(*one.event.scores, one.reach) for one in told)
    goal = rules.goal or max(reached, default=0)
    aim = f"First to {goal} wins." if rules.goal else f"The most after {_turns(rules)} each wins."
    start = scoreboard(names, [0] * len(names), goal) + dice_tray(0, [], "", 0)
    wipe = f", and two {rules.bust}s lose the score" * (rules.dice > 1)
    yield Frame(-1, f"{aim} A {rules.bust} loses the turn's total{wipe}.", start)
    for index, move in enumerate(told):
        event = move.event
        label = {"roll": "turn total", "hold": "banked"}.get(event.event, "lost")
        throws, total = move.throws[-MOST_THROWS_SHOWN:], move.total + max(-event.points, 0)
        dice = dice_tray(event.seat, throws, label, total, rules.bust, rules.sides)
        board = scoreboard(names, event.scores, goal, event.seat, move.at_stake)
        yield Frame(index, move.told(names[event.seat - 1]), board + dice)


def _turns(rules: Rules) -> str:
    return "one turn" if rules.rounds == 1 else f"{rules.rounds} turns"
