"""Advice: the figures behind a choice, the aim, and the principles that moved it."""

from collections.abc import Callable

import numpy as np

from pegboard.games.cribbage import DECK, KEPT, NO_CARD, SPLITS, Advice, Batch
from pegboard_strategies.cribbage.principles import end_game
from pegboard_strategies.cribbage.principles.aims import worth_in_play
from pegboard_strategies.cribbage.principles.board_position import aim_for_play
from pegboard_strategies.cribbage.principles.discard import appraise_one
from pegboard_strategies.cribbage.principles.look_ahead import rest_of_play
from pegboard_strategies.cribbage.principles.piles import points_of
from pegboard_strategies.cribbage.principles.play import (
    Choice,
    counts_out,
    end_game_chances,
    outlook_for,
    play_all,
)
from pegboard_strategies.cribbage.principles.position import position_of
from pegboard_strategies.cribbage.principles.switches import NAMES, Settings, Switches, without
from pegboard_strategies.cribbage.principles.tables import (
    ATTACK,
    DEFEND,
    NO_AIM,
    OPTIMIZE,
    Learned,
    Lookups,
)

AIM_NAMES = {
    OPTIMIZE: "optimization (the best difference)",
    ATTACK: "maximization (attack)",
    DEFEND: "minimization (defend)",
    NO_AIM: "none",
}
END_NAMES = {
    end_game.WINNING: "the best chance of going out first in this deal",
    end_game.ESCAPING_SKUNK: "the best chance of getting over the skunk line",
    end_game.SKUNKING: "the best chance of going out with the opponent short of the skunk line",
}
FORMATS = {"chance": ".1%"}
DISCARD_LEGEND = {
    "hand": "the mean count of the four cards kept",
    "crib": "the mean count of the crib, for you or against you",
    "pegging": "what the four cards are worth in the play, to the aim below",
    "total": "those three together",
    "chance": "the chance of the end game below, which decides",
}
PLAY_LEGEND = {
    "points": "what the card scores at once",
    "own": "what you can expect to peg, from this card to the end of the play",
    "opponent": "what the opponent can expect to peg",
    "worth": "what the aim below makes of the card",
    "chance": "your chance of winning the game, which comes first",
}


def explain_discard(batch: Batch, settings: Settings, learned: Learned) -> Advice:
    """Rank the discards of a batch of one."""
    row = batch.rows[0]
    pairs = [tuple(sorted(DECK[code] for code in pair)) for pair in row["hand"][SPLITS[:, KEPT:]]]

    def choice(on: Switches) -> str:
        return " ".join(map(str, pairs[appraise_one(batch.rows, on, learned)[0]["worth"].argmax()]))

    appraisals, aim, end = appraise_one(batch.rows, settings.on, learned)
    order = np.argsort(-appraisals["worth"])
    shown = ["hand", "crib", "pegging", "total"]
    notes = {"Aim": AIM_NAMES[aim]}
    if end != end_game.NO_END:
        shown.append("chance")
        notes["End game"] = END_NAMES[end]
    notes["Moved by"] = _movers(settings.on, choice)
    columns = {name: appraisals[name][order].tolist() for name in shown}
    return Advice([pairs[split] for split in order], columns, notes, FORMATS, DISCARD_LEGEND)


def explain_play(batch: Batch, settings: Settings, learned: Learned, lookups: Lookups) -> Advice:
    """Rank the legal cards of a batch of one."""
    row = batch.rows[0]

    def choice(on: Switches) -> str:
        code = play_all(batch.rows, batch.memory, settings._replace(on=on), learned, lookups)[0]
        return str(DECK[code])

    position = position_of(row, lookups.moves)
    aim = aim_for_play(settings.on, learned, position)
    reckoning = Choice(position, batch.memory[0], settings, lookups)
    outlook, figures, by_rank = outlook_for(row, reckoning, aim), {}, {}
    if counts_out(reckoning, aim):
        chances = zip(row["hand"], end_game_chances(row, reckoning, learned).tolist(), strict=False)
        by_rank = {DECK[code].rank: chance for code, chance in chances if chance >= 0}
    for index, code in enumerate(row["hand"]):
        if code != NO_CARD and code in row["legal"]:
            card = DECK[code]
            points = points_of(lookups.moves[position.pile, card.rank])
            pegs = rest_of_play(lookups, position, index, outlook.belief, outlook.model)
            worth = points if aim == NO_AIM else worth_in_play(aim, settings.on, outlook, index)
            figures[card] = (points, pegs.own, pegs.opponent, float(worth))
    chosen = choice(settings.on)
    cards = sorted(
        figures,
        key=lambda card: (str(card) != chosen, -by_rank.get(card.rank, 0), -figures[card][-1]),
    )
    names = ("points", "own", "opponent", "worth")
    columns = {name: [figures[card][at] for card in cards] for at, name in enumerate(names)}
    notes = {"Aim": AIM_NAMES[aim]}
    if by_rank:
        columns["chance"] = [by_rank[card.rank] for card in cards]
        notes["End game"] = "the best chance of winning, once the hands are counted"
    notes |= {"Hands weighed": f"{len(outlook.belief):,}", "Moved by": _movers(settings.on, choice)}
    return Advice(cards, columns, notes, FORMATS, PLAY_LEGEND)


def _movers(on: Switches, choice: Callable[[Switches], str]) -> str:
    """The principles without which the choice would be another."""
    chosen = choice(on)
    others = {name: choice(without(on, name)) for name in NAMES if getattr(on, name)}
    movers = [f"{name} (else {other})" for name, other in others.items() if other != chosen]
    return ", ".join(movers) or "no single principle"
