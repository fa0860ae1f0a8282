"""Keeping the allocators from working harder than a task needs."""

import ctypes
import gc
import platform
from functools import cache

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3

HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
"""For a worker's environment. Arrays that kernels make then fill as quickly as NumPy's own."""


@cache
def keep_scratch_memory() -> None:
    """Dask's nanny has glibc return every freed array to the system at once.

    Each temporary of an EM step then costs fresh page faults, which outlast its arithmetic.
    """
    # Imports and the segmenter make millions of small objects, and no cycles to collect.
    gc.set_threshold(100_000)
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TOP_PAD, 64 << 20)  # or a thread would unmap each heap that empties
        mallopt(_M_TRIM_THRESHOLD, 128 << 20)
