"""From a `[rules]` table to a game."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from pegboard.errors import PegboardError, quoted, suggest
from pegboard.plugins.arguments import evaluated

if TYPE_CHECKING:
    from pegboard.engine.game import Game

G = TypeVar("G", bound="Game")


def build_game(game: type[G], rules: Mapping[str, Any]) -> G:
    """The game under `rules`, whose keys and types are checked against its fields."""
    from pydantic import ValidationError

    from pegboard.engine.outcome import blaming_game, check_declarations

    check_declarations(game)
    known = {field.name: field for field in dataclasses.fields(game) if field.init}
    checked = {}
    for key, value in rules.items():
        if key not in known:
            name = game.name.capitalize()
            raise PegboardError(f"{name} has no rule {quoted(key)}. {suggest(str(key), known)}")
        tidy = value.strip() if isinstance(value, str) else value
        try:
            # Lax checking lets 1e2 be 100, but must not let true be 1.
            checked[key] = _adapter(game, known[key]).validate_python(
                tidy, strict=isinstance(value, bool)
            )
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Input ").partition(", ")
            wanted = problem[0] if "valid" in problem[0] else "".join(problem)
            raise PegboardError(f"{key} {wanted}, not {value!r}.") from None
    with blaming_game(game, "applying its rules"):
        built = game(**checked)
        json.dumps(built.settings())
    return built


def _adapter(game: type[Game], field: dataclasses.Field[Any]) -> Any:
    from pydantic import TypeAdapter

    try:
        return TypeAdapter(evaluated(field.type, game))
    except Exception:  # an annotation that cannot be checked is no reason to refuse a rule
        return TypeAdapter(Any)
