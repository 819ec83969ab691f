"""What a game is built from: its interface, seats, chance and compiled kernels."""
