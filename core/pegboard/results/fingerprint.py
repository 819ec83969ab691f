"""What a player was made of when it played, which decides whether its stored games still count."""

from collections.abc import Mapping
from dataclasses import dataclass

from pegboard.provenance.libraries import checksum
from pegboard.provenance.sources import ABSENT, UNKNOWN

CODE, TABLE, SAMPLE, OF_THE_GAME = "code", "table of moves", "sample of ", "the game's "


@dataclass(frozen=True)
class Fingerprint:
    """Hashes by the name of the ingredient: its code, its arguments, each file that it read.

    Play may turn up more ingredients, so two fingerprints of one player need not be equal.
    """

    ingredients: Mapping[str, str]
    digest: str
    """One hash that stands for it. Whatever depends on how fast the machine is stays out."""

    @classmethod
    def of(cls, ingredients: Mapping[str, str]) -> "Fingerprint":
        """The fingerprint that `ingredients` make."""
        steady = {one for name, one in ingredients.items() if not name.startswith((TABLE, SAMPLE))}
        return cls(dict(sorted(ingredients.items())), checksum(sorted(steady - {ABSENT})))

    @classmethod
    def stored(cls, digest: str, ingredients: Mapping[str, str] | None) -> "Fingerprint":
        """One from a file. A bare digest can be confirmed only if it is a table's."""
        return cls(ingredients or {TABLE: digest, CODE: digest}, digest)

    def clashes(self, other: Mapping[str, str]) -> list[str]:
        """The ingredients for which `other` is known to have another hash."""
        hashes = {name: {self.ingredients[name], other.get(name)} for name in self.decisive(other)}
        return [name for name, both in hashes.items() if len(both - {None, UNKNOWN}) > 1]

    def unconfirmed(self, now: Mapping[str, str]) -> list[str]:
        """The ingredients that `now` does not show to be as they were."""
        was = self.ingredients
        return [
            name
            for name in self.decisive(now)
            if was[name] == UNKNOWN or was[name] != now.get(name)
        ]

    def joined(self, more: Mapping[str, str]) -> "Fingerprint":
        """With more ingredients. One that has two hashes becomes UNKNOWN, and spoils any table."""
        if more.items() <= self.ingredients.items():
            return self
        mixed = {name for name, one in more.items() if self.ingredients.get(name, one) != one}
        spoilt = mixed | ({TABLE} if mixed and TABLE in self.ingredients else set())
        return self.of({**self.ingredients, **more, **dict.fromkeys(spoilt, UNKNOWN)})

    def decisive(self, other: Mapping[str, str]) -> list[str]:
        """The ingredients to compare with `other`. Two whole tables of moves leave no doubt."""
        if TABLE in self.ingredients and TABLE in other:
            return [name for name in self.ingredients if name.startswith((TABLE, OF_THE_GAME))]
        return [name for name in self.ingredients if name != TABLE]
