"""Settings for a process that is the command's own. A call from Python never makes them."""

import atexit
import ctypes
import gc
import logging
import platform
import sys
import traceback

from wsd_dask.console import printable

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3


def take_over_process() -> None:
    # Looking for cycles among the objects that imports make takes half a second, twice.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Small jobs run in this process, so it gets the workers' allocator: see `cluster.tuning`.
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TOP_PAD, 64 << 20)
        mallopt(_M_TRIM_THRESHOLD, 128 << 20)
    # A pipe would otherwise get the locale's encoding, which may lack the corpus's characters.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.excepthook = _print_traceback
    logging.getLogger("asyncio").addFilter(_is_news)


def _print_traceback(_: object, error: BaseException, __: object) -> None:
    sys.stderr.write(printable("".join(traceback.format_exception(error))))


def _is_news(record: logging.LogRecord) -> bool:
    # After Ctrl-C, Dask's broken-off wait ends with this exception, and nobody is there for it.
    if record.exc_info and type(record.exc_info[1]).__name__ == "AllExit":
        return False
    # Zarr leaves its connections to object storage open until the process ends, which does no harm.
    return not str(record.msg).startswith(("Unclosed client session", "Unclosed connector"))
