"""Hog as the runner sees it."""

import dataclasses
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from pegboard import Game, PegboardError, Player
from pegboard.gamekit import (
    Coach,
    Drawing,
    Event,
    Heat,
    Host,
    NotTabulated,
    Outcome,
    Prepared,
    Sitting,
    build_game,
)
from pegboard.games.hog.rules import Rules
from pegboard.games.hog.table import tabulate
from pegboard.games.hog.views import View

PATIENCE_SECONDS = 3.0

TEMPLATE = '''\
"""A Hog strategy."""

import pegboard


@pegboard.strategy("hog")
def $name(view, usual=5):
    """Throw `usual` dice, more when far behind, and no more than the goal needs."""
    # The view has score, opponent_score, lead, goal, legal and rules.
    # Return how many dice to throw. Any 1 among them scores nothing.
    wanted = usual + 2 if view.lead < -20 else usual
    return min(wanted, 1 + (view.goal - view.score) // 3, view.rules.dice)
'''
JAVASCRIPT = """\
// The view has score, opponent_score, lead, goal, rules and a seed for the game.
// Return how many dice to throw. Any 1 among them scores nothing.
function dice(view) {
  return Math.min(view.lead < -20 ? 7 : 5, view.rules.dice);
}
"""


@dataclasses.dataclass(frozen=True)
class Hog(Game):
    """The dice game Hog: throw as many dice as you dare, all at once."""

    name: ClassVar[str] = "hog"
    methods: ClassVar[tuple[str, ...]] = ("dice",)
    terms: ClassVar[Mapping[str, str]] = {"turns": "A turn is one throw. Every seat's is counted."}
    template: ClassVar[str] = TEMPLATE
    javascript: ClassVar[str] = JAVASCRIPT

    goal: int = Rules.goal
    dice: int = Rules.dice
    seats: int = Rules.seats

    def __post_init__(self) -> None:
        _ = self.rules  # refuses bad ones

    @property
    def rules(self) -> Rules:
        """Those in force."""
        return Rules(self.goal, self.dice, self.seats)

    @property
    def opponent(self) -> str:  # type: ignore[override]
        """The strongest that can play under these rules."""
        return "optimal" if self.seats == Rules.seats else "fixed"

    def prepare(self, player: Player) -> Prepared:
        if not player.is_function:
            return Prepared()
        try:
            dice, failures = tabulate(player, self.rules, PATIENCE_SECONDS)
        except NotTabulated as reason:
            return Prepared.untabulated(reason)
        digest = hashlib.blake2b(repr(dice.shape).encode() + dice.tobytes(), digest_size=16)
        return Prepared.tabulated(dice, digest.hexdigest(), failures)

    def play_heat(self, heat: Heat) -> Outcome:
        from pegboard.games.hog.engine import play_heat

        return play_heat(self.rules, heat)

    def narrate(self, events: Sequence[Event], names: tuple[str, ...]) -> Iterator[str]:
        width = max(map(len, names))
        for one in events:
            scores = f"{'-'.join(map(str, one.scores)):{4 * len(names) - 1}}"
            ending = f"banks {one.points}" if one.points else "bust"
            name = names[one.seat - 1]
            yield f"{one.round:3}  {name:{width}}  {scores}  throws {one.detail}, {ending}"

    def feedback(self, player: Player) -> Iterable[object]:
        from pegboard.games.hog.advice import feedback

        return feedback(player, self.rules)

    def draw(self, events: Sequence[Event], names: tuple[str, ...]) -> Drawing:
        from pegboard.games.hog.drawing import draw

        return draw(events, names, self.goal)

    def host(self, names: tuple[str, ...], seat: int) -> Host:
        from pegboard.games.hog.advice import HogHost

        return HogHost(self, names, seat)

    def coach(self) -> Coach:
        from pegboard.games.hog.advice import HogCoach

        return HogCoach(self.rules)


def dice_view(score: int = 0, opponent_score: int = 0, *, seed: int = 0, **rules: Any) -> View:
    """The view of a position, under the rules given by keyword."""
    in_force = build_game(Hog, rules).rules
    for name, points in {"score": score, "opponent_score": opponent_score}.items():
        if not 0 <= points < in_force.goal:
            raise PegboardError(f"{name} is {points}, but must be from 0 to {in_force.goal - 1}.")
    return View((score, opponent_score, *[0] * (in_force.seats - 2)), Sitting(seed), in_force)
