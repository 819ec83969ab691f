"""Writing rebuilt tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np


def save(tables: Mapping[str, Any], path: Path) -> None:
    """Write arrays by name, so that a reader never finds half a file."""
    draft = path.with_name(f".{path.name}")
    with draft.open("wb") as file:
        np.savez_compressed(file, **tables)
    draft.replace(path)
