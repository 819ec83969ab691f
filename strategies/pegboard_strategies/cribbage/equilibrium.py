"""The player that cannot be outpegged."""

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games import cribbage
from pegboard.games.cribbage import Advice, Batch, BatchStrategy, View
from pegboard_strategies.cribbage.champion.player import Champion
from pegboard_strategies.cribbage.common.terms import Codes, Floats

LEGEND = {"odds": "how often the equilibrium plays the card here, whatever the score"}
ASTRAY = "it would never have played your earlier cards that way, so this is champion's card."


@pegboard.strategy("cribbage", name="equilibrium")
class Equilibrium(BatchStrategy):
    """Peg by the equilibrium of the pegging game, whatever the score; discard as `champion`."""

    memory_size = Champion.memory_size

    def __init__(self) -> None:
        self._champion = Champion()

    def discard_batch(self, batch: Batch) -> NDArray[np.int16]:
        return self._champion.discard_batch(batch)

    def play_batch(self, batch: Batch) -> Codes:
        cards = cribbage.load_pegging().play_batch(batch)
        astray = cards == cribbage.NO_CARD
        if astray.any():
            rows = batch.rows.compress(astray)
            rows.flags.writeable = False  # as the engine's are, or kernels would compile twice
            cards[astray] = self._champion.play_batch(Batch(rows, batch.memory[astray]))
        return cards

    def play_odds(self, batch: Batch) -> Floats:
        """For each row, the chance of each card of `legal`."""
        return cribbage.load_pegging().play_odds(batch)

    def advise_discard(self, view: View) -> Advice:
        """What `champion` says of the 15 discards."""
        return self._champion.advise_discard(view)

    def advise_play(self, view: View) -> Advice:
        """The legal cards, each with how often it is played."""
        odds = dict(zip(view.legal, self.play_odds(self.batch_of(view))[0].tolist(), strict=False))
        if not any(odds.values()):
            return Advice([self.play(view)], notes={"Off its path": ASTRAY})
        cards = sorted(odds, key=lambda card: -odds[card])
        columns = {"odds": [odds[card] for card in cards]}
        return Advice(cards, columns, formats={"odds": ".0%"}, legend=LEGEND)
