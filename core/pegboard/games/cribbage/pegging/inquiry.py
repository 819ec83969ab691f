"""Finding a strategy's plan, by asking it in every position that its own play can lead to."""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from pegboard import PegboardError, Player
from pegboard.gamekit import Fault, IllegalMove, Sitting
from pegboard.games.cribbage.batch import Batch, BatchStrategy
from pegboard.games.cribbage.cards import NO_CARD
from pegboard.games.cribbage.pegging.game import PeggingGame
from pegboard.games.cribbage.pegging.hands import COPIES, KEEP_RANKS, MINUS, ranks_of
from pegboard.games.cribbage.pegging.positions import LINE, draw_samples, rows_of
from pegboard.games.cribbage.pegging.terms import MOVES, PASS, Array, Plan
from pegboard.games.cribbage.pegging.tree import (
    NO_NODE,
    ROOT,
    Tree,
    blank_plan,
    child_of,
    slots_at,
)
from pegboard.games.cribbage.play.questions import Plays

SAMPLES_AT_ONCE = 16
SPOT_CHECKS = 8
"""In so many rows of each batch, stated odds are held against the card really played."""


class Witness:
    """A player, asked about positions outside any game."""

    def __init__(self, player: Player) -> None:
        self.name, self._player, self._instance = player.name, player, player.create()
        self._at_first = self._state()
        kind = type(self._instance)
        self._by_batch = getattr(kind, "play", None) is BatchStrategy.play
        self.states_odds = _defines_odds_last(kind)
        """Whether it has a `play_odds` that speaks for its own way of playing."""

    @property
    def takes_notes(self) -> bool:
        """Whether being asked has changed a plain class's attributes."""
        return not self._by_batch and self._state() != self._at_first

    def odds(self, rows: Array) -> Array:
        """For each row, the chance of each card of `legal`. A fault becomes a PegboardError."""
        try:
            return self._player.call(self._stated if self.states_odds else self._played, rows)
        except Exception as error:
            if len(rows) > 1:
                self.odds(rows[: len(rows) // 2]), self.odds(rows[len(rows) // 2 :])
            fault, view = Fault.of(error), next(_questions(rows).views([Sitting(0)]))
            raise PegboardError(
                f"{self.name} faulted on {view}\n{fault.traceback.rstrip() or fault.message}\n"
                "Here only `play` is asked, so it must go by its view and not by earlier calls."
            ) from None

    def _stated(self, rows: Array) -> Array:
        odds, legal = np.asarray(self._instance.play_odds(self._batch(rows)), float), rows["legal"]
        if odds.shape != legal.shape or not (
            (odds >= 0).all() and np.allclose((odds * (legal != NO_CARD)).sum(axis=1), 1)
        ):
            raise IllegalMove("play_odds must give a chance for each place of legal, adding to 1")
        ranks = ranks_of(legal[:SPOT_CHECKS])
        played = (ranks * self._played(rows[:SPOT_CHECKS])).sum(axis=1, keepdims=True)
        if not (odds[:SPOT_CHECKS] * (ranks == played)).any(axis=1).all():
            raise IllegalMove("played a card to which its play_odds gave no chance")
        return odds

    def _played(self, rows: Array) -> Array:
        questions = _questions(rows)
        if self._by_batch:
            cards = questions.read_batch(self._instance.play_batch(self._batch(rows)))
        else:
            views = questions.views(map(Sitting, rows["key"].tolist()))
            cards = np.array([questions.read(self._instance.play(view), view) for view in views])
        chosen = (rows["legal"] == cards) & (cards != NO_CARD)
        if not chosen.any(axis=1).all():
            raise questions.refusal_of_codes(cards[chosen.any(axis=1).argmin()].tolist())
        return np.asarray(chosen)

    def _batch(self, rows: Array) -> Batch:
        return Batch(rows, np.zeros((len(rows), getattr(self._instance, "memory_size", 0))))

    def _state(self) -> bytes | None:
        try:
            return pickle.dumps(vars(self._instance))
        except Exception:  # then there is no telling
            return None


def _questions(rows: Array) -> Plays:
    return Plays("play", np.arange(len(rows)), rows)


def _defines_odds_last(kind: type[Any]) -> bool:
    """A subclass that plays its own way is not bound by the odds that it inherits."""
    for ancestor in kind.__mro__:
        if vars(ancestor).keys() & {"play_odds", "play", "play_batch"}:
            return "play_odds" in vars(ancestor)
    return False


def times_dealt(game: PeggingGame, role: int, samples: int) -> Array:
    """How often to deal each keep: its share of `samples`, and at least once."""
    return np.array(np.ceil(samples * game.keeps[role]), np.int64)


def inquire(
    game: PeggingGame,
    witness: Witness,
    role: int,
    times: Array,
    generator: np.random.Generator,
    on_samples: Callable[[int], object],
) -> Plan:
    """The plan that the witness follows when each keep is dealt to it so many `times`."""
    tree, plan = game.tree, blank_plan(game.tree, role)
    dealt = np.repeat(np.arange(len(times)), times)
    for keeps in np.split(dealt, range(SAMPLES_AT_ONCE, len(dealt), SAMPLES_AT_ONCE)):
        samples, lines = draw_samples(KEEP_RANKS[keeps], generator), np.zeros(len(keeps), LINE)
        lines["sample"], lines["node"], lines["hand"] = np.arange(len(keeps)), ROOT, keeps
        lines["weight"], lines["stock"] = 1 / times[keeps], tree.deck - COPIES[keeps]
        while len(lines):
            ours = tree.nodes["turn"][lines["node"]] == role
            own, opposing = lines[ours], lines[~ours]
            slots = slots_at(tree, own["node"], own["hand"])
            odds = _odds_by_move(witness, samples, own, role, slots >= 0)
            np.add.at(plan, slots[slots >= 0], (own["weight"][:, None] * odds)[slots >= 0])
            lines = np.concatenate([_play(tree, own, odds), _reply(tree, opposing)])
        on_samples(len(keeps))
    return plan


def _odds_by_move(witness: Witness, samples: Array, lines: Array, role: int, legal: Array) -> Array:
    odds, choices = legal.astype(np.float32), legal.sum(axis=1)
    (asked,) = np.nonzero(choices > 1)
    if len(asked):
        rows = rows_of(samples, lines[asked], role)
        odds[asked] = 0
        for ranks, chances in zip(ranks_of(rows["legal"]).T, witness.odds(rows).T, strict=True):
            odds[asked, ranks] += chances
    odds[:, PASS] = choices == 0
    return odds


def _play(tree: Tree, lines: Array, odds: Array) -> Array:
    """The lines after each of our moves, while we still have two cards."""
    held = tree.nodes["held"][lines["node"]]
    parents, moves = np.nonzero(odds * ((held[:, None] > 2) | (np.arange(MOVES) == PASS)))
    after = lines[parents]
    after["weight"] *= odds[parents, moves]
    after["hand"] = np.where(moves, MINUS[held[parents], after["hand"], moves], after["hand"])
    return _extend(tree, after, moves, moves)


def _reply(tree: Tree, lines: Array) -> Array:
    """The lines after each move that the opponent could make."""
    possible = tree.nodes["children"][lines["node"], None] >> np.arange(MOVES) & 1
    parents, moves = np.nonzero(possible * lines["stock"])
    after = lines[parents]
    after["stock"][np.arange(len(after)), moves] -= moves != PASS
    return _extend(tree, after, moves, -moves)


def _extend(tree: Tree, lines: Array, moves: Array, signed: Array) -> Array:
    lines["node"] = child_of(tree, lines["node"], moves)
    lines["ranks"][np.arange(len(lines)), lines["length"]] = signed
    lines["length"] += moves != PASS
    return np.compress(lines["node"] != NO_NODE, lines)
