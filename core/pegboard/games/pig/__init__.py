"""The dice game Pig, and its exact answers. The public names are listed in `__init__.pyi`."""

import lazy_loader

# Python binds a subpackage to its name when it is first imported. This name is a function's.
from . import exact

del exact

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
