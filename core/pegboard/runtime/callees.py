"""Compiling a kernel for less when its caller is another kernel.

Numba gives every function two wrappers, for calls from Python and from C, and for most kernels
they take longer to compile than the kernel itself. So such calls go to a *callee*: the same
function, without them.
"""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from numba import types

from pegboard.provenance.values import value_of

NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
CONSTANTS = types.IntegerLiteral, types.BooleanLiteral


def divert_calls(compiled: Any, cache: Callable[[Any], object]) -> None:
    """Send other kernels' calls of `compiled` to a callee, which is first given to `cache`."""
    kind = type(compiled)

    @functools.cache
    def callee() -> Any:
        # Numba finds the code for a recursive call in the dispatcher that the source names.
        reached = value_of(compiled.py_func, into_pegboard=True)
        if reached.digest is None or any(one is compiled for one in reached.compiled):
            return compiled
        made = kind(compiled.py_func, compiled.locals, compiled.targetoptions | NO_WRAPPERS)
        cache(made)
        return made

    def get_call_template(args: Any, keywords: Any) -> Any:
        is_settled = tuple(args) in compiled.overloads or not compiled._can_compile
        if is_settled:
            return kind.get_call_template(compiled, args, keywords)
        # Numba would compile it again for each constant that it is given. Few functions need that.
        general = tuple(one.literal_type if isinstance(one, CONSTANTS) else one for one in args)
        if general != tuple(args):
            with contextlib.suppress(Exception):
                return kind.get_call_template(callee(), general, keywords)
        return kind.get_call_template(callee(), args, keywords)

    def get_overload(args: Any) -> Any:
        return kind.get_overload(compiled if tuple(args) in compiled.overloads else callee(), args)

    compiled.get_call_template, compiled.get_overload = get_call_template, get_overload
