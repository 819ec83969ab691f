"""Turning a function into a table of its moves."""
