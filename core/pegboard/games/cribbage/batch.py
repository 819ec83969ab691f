"""The batch form: a strategy that answers many pending decisions in one call."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pegboard.gamekit import Batch, IllegalMove, by_batch
from pegboard.games.cribbage.cards import DECK, THROWN, Card
from pegboard.games.cribbage.views import ROW, View

__all__ = ["Batch", "BatchStrategy"]


class BatchStrategy:
    """Subclass this and write `discard_batch` and `play_batch`.

    One instance serves many games at once, so an answer may depend only on its own row and that
    row's memory. A subclass that writes `discard` or `play` is asked that one view by view.
    """

    memory_size: int = 0

    def discard_batch(self, batch: Batch) -> ArrayLike:
        """For each row, the codes of two cards of `hand`."""
        raise NotImplementedError(f"{type(self).__name__} needs discard_batch or discard")

    def play_batch(self, batch: Batch) -> ArrayLike:
        """For each row, the code of one card of `legal`."""
        raise NotImplementedError(f"{type(self).__name__} needs play_batch or play")

    @by_batch
    def discard(self, view: View) -> tuple[Card, ...]:
        """The two cards that `discard_batch` throws in one view."""
        codes = codes_answered(self.discard_batch(self.batch_of(view)), (1, THROWN))
        return tuple(_card(code) for code in codes[0].tolist())

    @by_batch
    def play(self, view: View) -> Card:
        """The card that `play_batch` plays in one view."""
        return _card(codes_answered(self.play_batch(self.batch_of(view)), (1,)).item())

    def batch_of(self, view: View) -> Batch:
        """One view as a batch of one row, with this instance's own memory."""
        return Batch(np.frombuffer(view._row.tobytes(), ROW), self._memory)

    @cached_property
    def _memory(self) -> NDArray[np.float64]:
        return np.zeros((1, self.memory_size))


def codes_answered(answer: Any, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """A batch strategy's answer as an array of whole numbers of the right shape."""
    if answer is None:
        raise IllegalMove("answered None for a batch. Is a `return` missing?")
    codes = np.asarray(answer)
    if codes.dtype.kind not in "iu" or codes.shape != shape:
        raise IllegalMove(
            f"answered a batch with {codes.dtype} of shape {codes.shape}. "
            f"It needs card codes, as whole numbers of shape {shape}."
        )
    return codes.astype(np.int64, order="C")


def _card(code: int) -> Card:
    if not 0 <= code < len(DECK):
        raise IllegalMove(f"answered {code}, which is not the code of a card")
    return DECK[code]
