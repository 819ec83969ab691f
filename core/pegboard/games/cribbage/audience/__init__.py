"""Cribbage for people: drawn on the replay page, and played at a terminal."""
