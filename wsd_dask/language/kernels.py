"""Kernels that can also run as plain Python, so that a first sentence need not wait for Numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from threading import Lock
from typing import Any, cast

import numpy as np

from wsd_dask.arrays import Function, kernel

_IS_COMPILING = ContextVar("is_compiling", default=True)
_new_helpers: list[Callable[..., Any]] = []
_registering = Lock()


def optional_kernel(function: Function) -> Function:
    """Like `kernel`, except under `uncompiled`. It may call a `kernel_helper`."""
    compiled = kernel(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if not _IS_COMPILING.get():
            return function(*arguments)
        if _new_helpers:
            _register_helpers()
        return compiled(*arguments)

    return cast(Function, call)


def kernel_helper(function: Function) -> Function:
    """Numba's cache does not notice a change to a helper in another file: clear it by hand."""
    _new_helpers.append(function)
    return function


def _register_helpers() -> None:
    from numba.extending import register_jitable

    with _registering:
        for helper in _new_helpers:
            register_jitable(helper)
        _new_helpers.clear()


@contextmanager
def uncompiled() -> Iterator[None]:
    """Loading Numba takes half a second, and compiling several: more than a little text needs."""
    token = _IS_COMPILING.set(False)
    try:
        with np.errstate(over="ignore"):  # hashes wrap around
            yield
    finally:
        _IS_COMPILING.reset(token)
