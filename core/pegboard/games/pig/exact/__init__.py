"""Solving Pig: exact chances, best play and mistakes."""
