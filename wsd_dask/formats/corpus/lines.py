"""Line numbers in the middle of a large file, for messages and for documents with no id."""

from functools import lru_cache

from wsd_dask.formats.corpus.files import SourceFile
from wsd_dask.formats.streams import open_bytes

_STEP_BYTES = 1 << 24


def count_lines(file: SourceFile, span: range) -> int:
    starts = range(span.start, span.stop, _STEP_BYTES)
    return sum(_count_step(file, at, min(_STEP_BYTES, span.stop - at)) for at in starts)


def lines_before(file: SourceFile, offset: int, span: range, before_span: int | None) -> int:
    """The lines before an offset that is within ``span``, counted from there if possible."""
    if before_span is None:
        return count_lines(file, range(offset))
    return before_span + count_lines(file, range(span.start, offset))


@lru_cache(maxsize=1 << 16)
def _count_step(file: SourceFile, start: int, size: int) -> int:
    """Cached, so that a worker that has to count from the start does so once."""
    with open_bytes(file.path) as stream:
        stream.seek(start)
        return stream.read(size).count(b"\n")
