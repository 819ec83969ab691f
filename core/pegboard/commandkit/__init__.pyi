from .options import plugin_option as plugin_option
from .output import note as note
from .output import print_table as print_table
from .output import printable as printable
from .output import progress_bar as progress_bar
from .output import say as say
from .players import config_players as config_players
from .players import using_plugins as using_plugins
