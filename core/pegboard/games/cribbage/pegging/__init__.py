"""The pegging game: the play alone, on ranks, for the difference in points."""
