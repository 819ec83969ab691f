"""Objects from a notebook or a script, on their way to a worker."""

import contextlib
import pickle
import sys
from dataclasses import replace
from types import ModuleType
from typing import Any

from pegboard.errors import PegboardError
from pegboard.provenance.homes import Home
from pegboard.provenance.libraries import library_of


class Parcel:
    """An object that is pickled only if it leaves this process, and unpickled on first use."""

    def __init__(self, contents: Any) -> None:
        from pegboard.provenance.values import value_of

        self._contents: list[Any] = [contents]
        # Hashed as it stands now, before any game can change it. A module is all that it holds.
        held = vars(contents) if isinstance(contents, ModuleType) else {}
        public = [item for item in held.items() if not item[0].startswith("__")]
        self._value = replace(value_of(contents, public), compiled=[])
        self._pickled: bytes | None = None

    def open(self) -> Any:
        """The object."""
        if not self._contents:
            self._contents.append(pickle.loads(self._pickled or b""))
        return self._contents[0]

    def home(self) -> Home:
        """A new home for the object."""
        return Home(value=self._value)

    def __getstate__(self) -> dict[str, Any]:
        if self._pickled is None:
            self._pickled = _dumps(self._contents[0])
        return {"_contents": [], "_pickled": self._pickled, "_value": self._value}


def _dumps(contents: Any) -> bytes:
    import cloudpickle

    # A worker may be unable to import the object's module, so its code travels too if it can.
    target = getattr(contents, "target", contents)
    name = getattr(getattr(target, "func", target), "__module__", None) or "__main__"
    if name != "__main__" and name in sys.modules and not library_of(name):
        cloudpickle.register_pickle_by_value(sys.modules[name])
        try:
            with contextlib.suppress(Exception):
                return bytes(cloudpickle.dumps(contents))
        finally:
            cloudpickle.unregister_pickle_by_value(sys.modules[name])
    try:
        return bytes(cloudpickle.dumps(contents))
    except Exception as error:
        raise PegboardError(
            f"{target!r} cannot be sent to a worker ({error}). "
            "Put it in a plugin file, or pass workers=0."
        ) from None
