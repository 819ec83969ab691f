"""Pig for people: drawn on the replay page, and played and coached at a terminal."""
