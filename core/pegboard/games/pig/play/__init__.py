"""Playing Pig, many games at a time."""
