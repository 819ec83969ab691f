"""`pegboard cribbage score`."""

import click


@click.command()
@click.argument("hand", nargs=-1)
@click.argument("starter")
@click.option("--crib", is_flag=True, help="Count it as a crib, where a flush needs all five.")
def score(hand: tuple[str, ...], starter: str, crib: bool) -> None:
    """Itemize a hand. The starter comes last, as in: score 5H 5D 5C JS 5S"""
    from pegboard import PegboardError
    from pegboard.commandkit import say
    from pegboard.games.cribbage.calls import Item, itemize_hand
    from pegboard.games.cribbage.cards import KEPT, spell
    from pegboard.games.cribbage.notation import fill_any_tens, read_show, split_cards

    def items(text: str) -> list[Item]:
        *held, cut = text.split()
        return list(itemize_hand(*read_show(held, cut), crib))

    names = split_cards(" ".join([*hand, starter]))
    if len(names) != KEPT + 1:
        raise PegboardError(f"give 5 cards, the hand and then the starter, not {len(names)}")
    typed = " ".join(names)
    (filled,) = fill_any_tens(lambda text: {sum(item.points for item in items(text))}, typed)
    for item in items(filled):
        say(f"{item.name:8} {spell(item.cards):15} {item.points:2}")
    say(f"{'total':24} {sum(item.points for item in items(filled)):2}")
    note_what_was_left_out([typed], [filled], "the total")


def note_what_was_left_out(typed: list[str], filled: list[str], what: str) -> None:
    """Say how any `x` and any bare rank were read. `what` is the same for every ten-card."""
    from pegboard.commandkit import note
    from pegboard.games.cribbage.notation import has_any_ten, read

    if has_any_ten(*typed):
        read_as = ", ".join(
            f'"{new}"' for old, new in zip(typed, filled, strict=True) if old != new
        )
        note(f"With ranks for x, this was read as {read_as}. Any ten-card gives {what} shown.")
    if len(filled) == 1 and not all(card.suit for card in read(filled)):
        note("Cards without a suit were given suits that make no flush and no nobs.")
