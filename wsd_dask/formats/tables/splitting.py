"""Delimited text to rows of cells.

Python's `csv` lets one stray quote swallow the rows below it. Here a quote that does not close its
cell is a character, as it is in most TSV and in typed text.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_QUOTED = r'"(?:[^"]++|"")*+'


class SplitRow(NamedTuple):
    line: int  # on which the row starts, from 0
    cells: list[str]
    is_unclosed: bool = False  # whether a cell starts with a quote that nothing closes


def split_rows(text: str, separator: str, width: int = 0) -> Iterator[SplitRow]:
    """Every row, blank ones too. The header's ``width`` helps to tell quoting from quotations."""
    line, start = 0, 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        if text.find('"', start, end) < 0:
            yield SplitRow(line, _bare_cells(text[start:end], separator))
        else:
            cells, is_unclosed, end = _quoted_row(text, start, separator)
            if rows := _rows_without_quoting(text[start:end], separator, width, len(cells)):
                yield from (SplitRow(line + below, row) for below, row in enumerate(rows))
            else:
                yield SplitRow(line, cells, is_unclosed)
        line += text.count("\n", start, end)
        start = end


@cache
def row_pattern(separator: str) -> re.Pattern[bytes]:
    """Matches one row with its line end, for cutting a large file between rows."""
    mark = re.escape(separator) if separator.isascii() else ","
    cell = rf'(?> *{_QUOTED}(?:" *(?=[{mark}\r\n])|"? *\Z)|[^{mark}\n]*+)'
    return re.compile(rf"{cell}(?:{mark}{cell})*+\r?\n".encode())


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf'(?: *({_QUOTED})" *|([^{mark}\n]*+))({mark}|\r?\n|\r?\Z)')


def _bare_cells(line: str, separator: str) -> list[str]:
    return line.removesuffix("\n").removesuffix("\r").split(separator)


def _quoted_row(text: str, start: int, separator: str) -> tuple[list[str], bool, int]:
    """The cells of the row that starts here, whether a quote is left open, and where it ends."""
    cells, is_unclosed = [], False
    for match in _cell_pattern(separator).finditer(text, start):
        quoted, bare, ending = match.groups()
        if quoted:
            cells.append(quoted[1:].replace('""', '"'))
        else:
            cells.append(bare if ending == separator else bare.removesuffix("\r"))
            is_unclosed |= bare.startswith('"') and bare.count('"') % 2 == 1
        if ending != separator:
            break
    return cells, is_unclosed, match.end()


def _rows_without_quoting(text: str, separator: str, width: int, found: int) -> list[list[str]]:
    """TSV cells or rows that seemed one, as one opened a quotation and a later one closed it."""
    if separator != "\t" or width < 2:
        return []
    rows = [_bare_cells(line, separator) for line in text.removesuffix("\n").split("\n")]
    is_joined = len(rows) > 1 or found != width
    return rows if is_joined and all(len(row) == width for row in rows) else []
