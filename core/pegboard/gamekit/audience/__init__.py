"""What a game shows to people: its pictures, its side of a talk at a terminal, and its coach."""
