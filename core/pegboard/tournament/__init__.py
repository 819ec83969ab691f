"""What to play: from a config to a folder of games."""
