"""`pegboard cribbage`. Each command imports what it needs when it runs, so that help is quick."""

import click

from pegboard.games.cribbage.commands import advice, chart, exploit, review, score


@click.group()
def cribbage() -> None:
    """Count a cribbage hand, ask what to throw or play, or review a player or a game."""


cribbage.add_command(score.score)
cribbage.add_command(advice.discard)
cribbage.add_command(advice.play)
cribbage.add_command(review.review)
cribbage.add_command(chart.chart)
cribbage.add_command(exploit.exploit)
