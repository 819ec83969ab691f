"""The ways of writing to a terminal that plugins may use."""

from pegboard.progress import progress_bar
from pegboard.terminal import note, print_table, printable, say

__all__ = ["note", "print_table", "printable", "progress_bar", "say"]
