"""Playing cribbage, many games at a time."""
