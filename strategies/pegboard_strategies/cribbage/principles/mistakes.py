"""Which principle, if any, shows why one move is better than another.

A principle is named only if its own figures favour the better move by a clear margin.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pegboard.games.cribbage import DECK, KEPT, SPLITS, Batch
from pegboard_strategies.cribbage.principles.aims import Outlook
from pegboard_strategies.cribbage.principles.board_position import aim_for_play
from pegboard_strategies.cribbage.principles.discard import Appraisals, appraise_one
from pegboard_strategies.cribbage.principles.end_game import WINNING
from pegboard_strategies.cribbage.principles.look_ahead import rest_of_play, this_turn
from pegboard_strategies.cribbage.principles.piles import points_of
from pegboard_strategies.cribbage.principles.play import (
    Choice,
    counts_out,
    end_game_chances,
    outlook_for,
)
from pegboard_strategies.cribbage.principles.position import position_of
from pegboard_strategies.cribbage.principles.switches import ALL_ON, Settings, Switches, without
from pegboard_strategies.cribbage.principles.tables import (
    ATTACK,
    DEFEND,
    OPTIMIZE,
    Learned,
    Lookups,
)

Explanation = tuple[str, str]
"""A principle, and a sentence that starts with its name."""

CLEAR_POINTS, CLEAR_CHANCE = 0.25, 0.01
MOSTLY = 2 / 3
LOOKING_AHEAD = {
    "inference": "the opponent passed up safe points, so does not hold the cards for them",
    "restriction": "the opponent must play a card that fits, or else say go",
    "scope": "opponents keep some hands far more often than others",
    "exclusion": "the cards seen, and any go, narrow what the opponent can hold",
}
"""What each adds to the look-ahead. Children come before their parent."""


class Pair(NamedTuple):
    """A figure for the move that was made, and for the better one."""

    made: float
    better: float

    @property
    def gain(self) -> float:
        return self.better - self.made


def explain_bad_discard(
    batch: Batch, made: Sequence[int], better: Sequence[int], learned: Learned
) -> Explanation | None:
    """Compare two throws, given as codes, in a batch of one."""
    row = batch.rows[0]
    throws = [set(pair) for pair in row["hand"][SPLITS[:, KEPT:]].tolist()]
    splits = [throws.index(set(made)), throws.index(set(better))]
    bad, good = (_ranks(sorted(row["hand"][SPLITS[split, :KEPT]])) for split in splits)

    def appraised(on: Switches) -> tuple[Appraisals, int]:
        appraisals, _, end = appraise_one(batch.rows, on, learned)
        return appraisals[splits], end

    racing, end = appraised(ALL_ON)
    if end == WINNING:
        chance = Pair(*racing["chance"])
        threatened = appraised(without(ALL_ON, "latency"))[1] == WINNING
        name, who = ("potency", "the opponent is") if threatened else ("latency", "you are")
        text = (
            f"{who} about to go out, so all that counts is who gets there first. Keeping {good} "
            f"does it in this deal {chance.better:.0%} of the time, against {chance.made:.0%} "
            f"for {bad}"
        )
        return _said(name, text) if chance.gain >= CLEAR_CHANCE else None
    plain, _ = appraised(without(without(ALL_ON, "maximization"), "minimization"))
    show, pegging = Pair(*(plain["hand"] + plain["crib"])), Pair(*plain["pegging"])
    if show.gain + pegging.gain < CLEAR_POINTS:
        return None
    if show.gain >= pegging.gain:
        crib = "your crib added" if row["is_dealer"] else "the opponent's crib taken off"
        text = f"with {crib}, keeping {good} averages {_figures(show, bad)}"
        return _said("expectation", text)
    text = f"the play counts too, and there {good} nets {pegging.gain:.1f} more than {bad}"
    return _said("optimization", text)


def explain_bad_play(
    batch: Batch, made: int, better: int, settings: Settings, learned: Learned, lookups: Lookups
) -> Explanation | None:
    """Compare two cards, given as codes, in a batch of one."""
    row = batch.rows[0]
    position = position_of(row, lookups.moves)
    slots = [row["hand"].tolist().index(code) for code in (made, better)]
    bad, good = (f"the {_ranks([code])}" for code in (made, better))

    def choice(on: Switches) -> Choice:
        return Choice(position, batch.memory[0], settings._replace(on=on), lookups)

    def net_gain(on: Switches) -> float:
        own, opponent = _pegs(rest_of_play, outlook_for(row, choice(on), OPTIMIZE), slots)
        return own.gain - opponent.gain

    if counts_out(choice(ALL_ON), OPTIMIZE):
        chance = Pair(*end_game_chances(row, choice(ALL_ON), learned)[slots])
        text = (
            "this near the end, reckon only with the hands against which your card decides the "
            f"game. Counting each out, {good} wins {chance.better:.0%} of the time, against "
            f"{chance.made:.0%} for {bad}"
        )
        return _said("exclusion", text) if chance.gain >= CLEAR_CHANCE else None
    outlook = outlook_for(row, choice(ALL_ON), OPTIMIZE)
    own, opponent = _pegs(rest_of_play, outlook, slots)
    gain, aim = own.gain - opponent.gain, aim_for_play(ALL_ON, learned, position)
    acquires = _said("acquisition", f"with all that it sets up, {good} pegs {_figures(own, bad)}")
    prevents = _said(
        "prevention", f"in the rest of the play, {good} gives away {_figures(opponent, bad)}"
    )
    if gain < CLEAR_POINTS:
        if aim == ATTACK and own.gain >= CLEAR_POINTS:
            return acquires[0], f"{acquires[1]} At these scores you need the points."
        if aim == DEFEND and -opponent.gain >= CLEAR_POINTS:
            return prevents[0], f"{prevents[1]} At these scores you must hold the opponent back."
        return None
    moves = lookups.moves[position.pile]
    at_once = Pair(*(points_of(moves[DECK[code].rank]) for code in (made, better)))
    if at_once.gain >= MOSTLY * gain:
        text = f"{good} pegs {at_once.better} at once, and {bad} pegs {at_once.made or 'nothing'}"
        return _said("maximization", text)
    _, reply = _pegs(this_turn, outlook, slots)
    if -reply.gain >= MOSTLY * gain:
        return _said("minimization", f"the reply to {good} averages {_figures(reply, bad)}")
    for name, fact in LOOKING_AHEAD.items():
        if net_gain(without(ALL_ON, name)) <= 0:
            return _said(name, f"{fact}. Given that, {good} nets {gain:.1f} more than {bad}")
    if max(own.gain, -opponent.gain) >= MOSTLY * gain:
        return acquires if own.gain > -opponent.gain else prevents
    text = f"counting both sides' pegging to the end, {good} nets {gain:.1f} more than {bad}"
    return _said("optimization", text)


def _pegs(reckon: Any, at: Outlook, slots: Sequence[int]) -> tuple[Pair, Pair]:
    """What we peg and what the opponent does, by `rest_of_play` or `this_turn`."""
    tables = at.lookups.moves if reckon is this_turn else at.lookups
    made, better = (reckon(tables, at.position, slot, at.belief, at.model) for slot in slots)
    return Pair(made.own, better.own), Pair(made.opponent, better.opponent)


def _figures(pair: Pair, bad: str) -> str:
    return f"{pair.better:z.1f} points, against {pair.made:z.1f} for {bad}"


def _ranks(codes: Sequence[int]) -> str:
    return "-".join(str(DECK[code])[0].replace("T", "10") for code in codes)


def _said(name: str, text: str) -> Explanation:
    return name, f"{name.capitalize()}: {text}."
