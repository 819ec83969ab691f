"""The numbers that champion's kernels and tables share."""

from pegboard_strategies.cribbage.common.terms import RANKS

FLUSH = 4
GOAL = 121
"""Every position is mapped onto a board of this length."""

PASS = 0
"""The move of a player who says go. The other moves are the ranks, 1 to 13."""
MOVES = RANKS + 1
NO_RANK = MOVES
"""Pads a list of ranks. It never fits."""

SHOW_SCORES = 32
"""Room for any count in the show, 0 to 29."""
PEG_SCORES = 16
"""Pegging of 15 or more in one deal is rare enough to count as 15."""
RACE = 8
"""Who pegs out first is tabulated for players who need up to this many points."""

OUTLOOK_UNIT = 1 / 24
RISK_UNIT = 1 / 26
BOOK_UNIT = 1 / 64
"""Outlooks, risks and the book are bytes, in steps of this many points."""
LIKING_UNIT = 1 / 8
"""A liking is a signed byte, in steps of this much in the log-odds."""
