from .effects import plot_changes as plot_changes
from .effects import plot_effects as plot_effects
from .games import plot_breakdown as plot_breakdown
from .games import plot_lengths as plot_lengths
from .pairs import plot_pairs as plot_pairs
from .standings import plot_standings as plot_standings
from .sweep import find_sweep as find_sweep
from .sweep import plot_sweep as plot_sweep
