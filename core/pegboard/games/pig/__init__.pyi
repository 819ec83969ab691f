from .exact.odds import exact as exact
from .exact.odds import exploitability as exploitability
from .exact.solution import Solution as Solution
from .exact.solution import solve as solve
from .play.history import Turn as Turn
from .positions import roll_view as roll_view
from .rules import Rules as Rules
from .views import View as View
