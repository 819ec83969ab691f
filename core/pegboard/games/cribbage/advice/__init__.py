"""Positions given by hand, and what a strategy makes of them."""
