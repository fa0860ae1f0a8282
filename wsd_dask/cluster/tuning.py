"""What makes tasks quick, without leaving a mark on a process that is somebody else's."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController

ALLOCATOR = {
    "GLIBC_TUNABLES": ":".join(
        [
            "glibc.malloc.hugetlb=1",  # arrays that kernels make then fill as quickly as NumPy's
            f"glibc.malloc.mmap_threshold={32 << 20}",
            f"glibc.malloc.top_pad={64 << 20}",  # or a thread would unmap each heap that empties
            f"glibc.malloc.trim_threshold={128 << 20}",
        ]
    )
}
"""For the environment of a worker that we start. Once made, these settings cannot be undone.

Dask's nanny has glibc return every freed array to the system at once. Each temporary of an EM step
then costs fresh page faults, which outlast its arithmetic.
"""


class _TaskSettings:
    """In force while any of our tasks runs in this process, and put back after the last."""

    def __init__(self) -> None:
        self._lock, self._running, self._undo = threading.Lock(), 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._running:
                self._apply()
            self._running += 1
        try:
            yield
        finally:
            with self._lock:
                self._running -= 1
                if not self._running:
                    self._undo.close()

    def _apply(self) -> None:
        # Imports and the segmenter make millions of small objects, and no cycles to collect.
        self._undo.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(100_000)
        # Dask's nanny sees to this, but batch systems and containers often run without one.
        self._undo.enter_context(_blas_libraries(len(sys.modules)).limit(limits=1))


@lru_cache(maxsize=1)
def _blas_libraries(modules: int) -> ThreadpoolController:
    """Looking for them takes milliseconds, so it is done again only after an import."""
    return ThreadpoolController().select(user_api="blas")


task_settings = _TaskSettings()
