"""Advice on one position, which may have been typed without its starter or discards."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from pegboard.chance import derive
from pegboard.games.cribbage import KEPT, NO_CARD, SPLITS, Advice, Batch, Card, View, expected_hand
from pegboard_strategies.cribbage.champion.cribs import mean_crib
from pegboard_strategies.cribbage.champion.hands import FIRST_KEEP, FIRST_PAIR
from pegboard_strategies.cribbage.common.terms import CARDS, SUITS, Floats, Record

COMPLETIONS = 4 * CARDS
NEEDS, OPTIMISM = (9, 22, 41, 66), (0.38, 0.065, 0.04, 0.03)
"""By the points that the leader needs: how far the search's log-odds ran high, in self-play."""
BORNE_OUT = 0.97
"""And the share of them that then held, since a player who is behind takes risks."""
FORMATS = {"win": ".1%", "hand": ".2f", "crib": "+.2f", "pegging": "+.2f"}
LEGEND = {
    "win": "your chance of winning the game against an equal player, which decides",
    "hand": "the mean count of the four cards kept",
    "crib": "the mean count of the crib, for you or against you",
    "pegging": "what you can expect to peg, less what the opponent can",
}


def is_incomplete(batch: Batch) -> NDArray[np.bool_]:
    """For each row in the play, whether the starter or the discards were left out."""
    return np.asarray((batch.starter == NO_CARD) | (batch.discards[:, 0] == NO_CARD))


def completions(tables: Record, batch: Batch, index: int) -> Batch:
    """Copies of a row with what it lacks filled in: each starter alike, and likely discards."""
    row = batch.rows[index]
    if not is_incomplete(batch)[index]:
        return Batch(batch.rows[index : index + 1], batch.memory[index : index + 1])
    seen = [row[name] for name in ("hand", "played", "opponent_played", "discards", "starter")]
    unseen = np.setdiff1d(np.arange(CARDS), np.hstack(seen))
    starters = unseen if row["starter"] == NO_CARD else np.array([row["starter"]])
    starters = np.tile(starters, COMPLETIONS // len(starters))
    rows = np.repeat(batch.rows[index : index + 1], len(starters))
    rows["starter"], rows["key"] = starters, [derive(row["key"], copy) for copy in range(len(rows))]
    if row["discards"][0] == NO_CARD:
        pairs = np.array(list(combinations(unseen, 2)))
        ranks, plus = pairs // SUITS + 1, tables["hands"]["plus"]
        hands = plus[plus[0, ranks[:, 0]], ranks[:, 1]]
        readiness = tables["throws"][int(row["is_dealer"]), hands - FIRST_PAIR].astype(np.float64)
        generator = np.random.default_rng(int(row["key"]))
        for copy in rows:
            odds = readiness * (pairs != copy["starter"]).all(axis=1)
            copy["discards"] = generator.choice(pairs, p=odds / odds.sum())
    rows.flags.writeable = False
    return Batch(rows, np.repeat(batch.memory[index : index + 1], len(rows), axis=0))


def sobered(batch: Batch, chances: Floats) -> Floats:
    """The search's chances, less what an opponent takes who plays better than its model."""
    need = batch.goal - np.maximum(batch.score, batch.opponent_score)
    factor = np.exp(-np.interp(need, NEEDS, OPTIMISM))[:, None]
    within = chances.clip(0, 1)
    won, lost = factor * within**BORNE_OUT, (1 - within) ** BORNE_OUT
    return np.asarray(chances - within + won / (won + lost))


def discard_advice(tables: Record, view: View, chances: Floats, chosen: int) -> Advice:
    """Each discard's chance of winning, beside the mean points that it brings."""
    splits = sorted(range(len(SPLITS)), key=lambda split: (split != chosen, -chances[split]))
    kept = [[view.hand[place] for place in SPLITS[split, :KEPT]] for split in splits]
    thrown = [[view.hand[place] for place in SPLITS[split, KEPT:]] for split in splits]
    role, sign = int(view.is_dealer), 1 if view.is_dealer else -1
    columns = {
        "win": chances[splits].clip(0, 1).tolist(),
        "hand": [
            expected_hand(keep, discards=throw) for keep, throw in zip(kept, thrown, strict=True)
        ],
        "crib": [
            sign * mean_crib(tables, role, _codes(throw), _codes(keep))
            for keep, throw in zip(kept, thrown, strict=True)
        ],
        "pegging": [
            float(tables["mean_pegging"][role, _hand(tables, keep) - FIRST_KEEP]) for keep in kept
        ],
    }
    return Advice(thrown, columns, formats=FORMATS, legend=LEGEND)


def play_advice(view: View, chances: Floats) -> Advice:
    """Each legal card's chance of winning, given by rank in `chances`."""
    cards = sorted(view.legal, key=lambda one: (-chances[one.rank], one.rank))
    unknown = ["starter"] * (view.starter is None) + ["discards"] * (not view.discards)
    remark = f"the {' and the '.join(unknown)}. The chances are means over the possible ones."
    notes = {"Not given": remark} if unknown else {}
    return Advice(
        cards,
        {"win": chances[[card.rank for card in cards]].clip(0, 1).tolist()},
        notes=notes,
        formats={"win": FORMATS["win"]},
        legend=LEGEND,
    )


def _codes(cards: Sequence[Card]) -> list[int]:
    return [card.code for card in cards]


def _hand(tables: Record, cards: Sequence[Card]) -> int:
    hand = 0
    for card in cards:
        hand = int(tables["hands"]["plus"][hand, card.rank])
    return hand
