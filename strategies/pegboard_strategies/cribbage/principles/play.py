"""Choosing a card in the play."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.chance import derive, uniform
from pegboard.games.cribbage import KEPT, NO_CARD, card_rank
from pegboard_strategies.cribbage.common.rank_sets import size_of, slot
from pegboard_strategies.cribbage.common.terms import DEALER, PONE, Floats, Record
from pegboard_strategies.cribbage.principles.aims import (
    Outlook,
    weighs_all_kept_hands,
    worth_in_play,
)
from pegboard_strategies.cribbage.principles.beliefs import believe, hands_left
from pegboard_strategies.cribbage.principles.board_position import aim_for_play
from pegboard_strategies.cribbage.principles.count_out import chances_to_win, is_end_game
from pegboard_strategies.cribbage.principles.game_theory import (
    Memory,
    expect_the_twin,
    knows_a_habit,
    mix,
    pairing_slots,
    punish,
)
from pegboard_strategies.cribbage.principles.look_ahead import Model
from pegboard_strategies.cribbage.principles.piles import Moves, points_of
from pegboard_strategies.cribbage.principles.position import Position, is_option, position_of
from pegboard_strategies.cribbage.principles.switches import Settings
from pegboard_strategies.cribbage.principles.tables import NO_AIM, OPTIMIZE, Learned, Lookups

TIE = 1e-9
SAME_CHANCE = 0.002
"""Chances of winning this close leave the choice to the aim."""


class Choice(NamedTuple):
    """Everything that bears on one choice of card, but for the row itself."""

    position: Position
    memory: Memory
    settings: Settings
    lookups: Lookups


@pegboard.kernel
def play_all(
    rows: NDArray[Any], memories: Memory, settings: Settings, learned: Learned, lookups: Lookups
) -> NDArray[np.int64]:
    """The card to play in each row."""
    cards = np.empty(len(rows), np.int64)
    for at, row in enumerate(rows):
        if _is_forced(row):
            cards[at] = row.legal[0]
        else:
            choice = Choice(position_of(row, lookups.moves), memories[at], settings, lookups)
            aim = aim_for_play(settings.on, learned, choice.position)
            cards[at] = row.hand[_choose(row, choice, aim, learned)]
    return cards


@pegboard.kernel
def outlook_for(row: Record, choice: Choice, aim: int) -> Outlook:
    """What `aim` reckons with."""
    on, position = choice.settings.on, choice.position
    belief = believe(row, position, choice.settings, choice.lookups, weighs_all_kept_hands(aim, on))
    habit = on.game_theory and knows_a_habit(position, choice.memory)
    if habit and position.role == DEALER:
        expect_the_twin(position, belief, choice.memory)
    shuns_pairing = habit and position.role == PONE and size_of(position.held) == KEPT
    return Outlook(choice.lookups, position, belief, Model(on.restriction, shuns_pairing))


@pegboard.kernel
def counts_out(choice: Choice, aim: int) -> bool:
    """Whether the chance of winning comes before the aim."""
    return choice.settings.on.exclusion and aim != NO_AIM and is_end_game(choice.position)


@pegboard.kernel
def end_game_chances(row: Record, choice: Choice, learned: Learned) -> Floats:
    """Each slot's chance of winning the game."""
    belief = hands_left(row, choice.position, choice.settings, choice.lookups, False)
    return chances_to_win(row, learned, choice.lookups, choice.position, belief)


@pegboard.kernel
def _choose(row: Record, choice: Choice, aim: int, learned: Learned) -> int:
    """Narrow the slots down, one test after another. A set of slots has a bit for each."""
    on = choice.settings.on
    slots = _winning_or_legal(choice.lookups.moves, choice.position)
    if counts_out(choice, aim):
        slots = _likeliest_to_win(end_game_chances(row, choice, learned), slots)
    if on.game_theory:
        slots = _game_theory(row, choice, aim, slots)
    if aim != NO_AIM:
        slots = _best(row, choice, aim, slots)
    if on.optimization and aim != OPTIMIZE:
        slots = _best(row, choice, OPTIMIZE, slots)
    return _most_at_once(row, choice, slots)


@pegboard.kernel
def _likeliest_to_win(chances: Floats, slots: int) -> int:
    most, likeliest = 0.0, 0
    for index in range(KEPT):
        most = max(most, chances[index])
    for index in range(KEPT):
        likeliest |= (chances[index] >= most - SAME_CHANCE) << index
    return slots & likeliest


@pegboard.kernel
def _game_theory(row: Record, choice: Choice, aim: int, slots: int) -> int:
    """Toss for the pairing side of the first card, unless the opponent has shown a habit."""
    position = choice.position
    if size_of(position.held) < KEPT:
        return slots
    pairing = pairing_slots(position)
    if not (slots & pairing and slots & ~pairing):
        return slots
    if knows_a_habit(position, choice.memory):
        return punish(outlook_for(row, choice, OPTIMIZE), slots)
    return slots & mix(row, position, aim, choice.settings)


@pegboard.kernel
def _best(row: Record, choice: Choice, aim: int, slots: int) -> int:
    if slots & slots - 1 == 0:
        return slots
    outlook, best, most = outlook_for(row, choice, aim), 0, -np.inf
    for index in range(KEPT):
        if slots >> index & 1:
            worth = worth_in_play(aim, choice.settings.on, outlook, index)
            if worth > most + TIE:
                best, most = 0, worth
            if worth >= most - TIE:
                best |= 1 << index
    return best


@pegboard.kernel
def _most_at_once(row: Record, choice: Choice, slots: int) -> int:
    chosen, most = 0, -1.0
    for index in range(KEPT):
        rank = slot(choice.position.held, index)
        move = choice.lookups.moves[choice.position.pile, rank]
        points = points_of(move) + uniform(derive(row.key, rank))  # ties fall at random
        if slots >> index & 1 and points > most:
            chosen, most = index, points
    return chosen


@pegboard.kernel
def _winning_or_legal(moves: Moves, position: Position) -> int:
    legal = winning = 0
    for index in range(KEPT):
        if is_option(moves, position, index):
            legal |= 1 << index
            if points_of(moves[position.pile, slot(position.held, index)]) >= position.need:
                winning |= 1 << index
    return winning if winning else legal


@pegboard.kernel
def _is_forced(row: Record) -> bool:
    forced = True
    for card in row.legal:
        forced &= card == NO_CARD or card_rank(card) == card_rank(row.legal[0])
    return forced
