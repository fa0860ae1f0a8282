"""Lines of standard input, as they arrive."""

import codecs
import sys
from collections.abc import Iterator

from wsd_dask.errors import WsdError

_READ_BYTES = 1 << 18
MAX_LINE_CHARACTERS = 1_000_000


def input_lines(encoding: str) -> Iterator[list[str]]:
    """The whole lines that have arrived: one from a person or waiting program, many from a file."""
    chunks = iter(lambda: sys.stdin.buffer.read1(_READ_BYTES), b"")  # type: ignore[union-attr]
    rest, count = "", 0
    try:
        for text in codecs.iterdecode(chunks, encoding):
            *lines, rest = (rest + text if count or rest else text.removeprefix("\ufeff")).split(
                "\n"
            )
            if len(rest) > MAX_LINE_CHARACTERS:
                raise WsdError(
                    f"Line {count + len(lines) + 1} of standard input has more than "
                    f"{MAX_LINE_CHARACTERS:,} characters. Give one sentence or paragraph a line."
                )
            count += len(lines)
            yield [line.removesuffix("\r") for line in lines]
    except (UnicodeError, LookupError) as error:
        raise WsdError(
            f"Standard input cannot be read as {encoding}, after line {count} ({error}). Name its "
            "encoding, such as --encoding gb18030."
        ) from None
    if rest:
        yield [rest]
