"""CSV and TSV: read as people save them, and written so that text never becomes a formula."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa

from wsd_dask.errors import WsdError
from wsd_dask.formats.decoding import MAX_TEXT_BYTES, read_text
from wsd_dask.formats.output import output_file
from wsd_dask.language.spelling import normalize

FORMULA = r"^('*(?:[\t\r]|\s*[=+\-@＝＋－＠]))"
"""Text that is written after an apostrophe. One that already has it gets another, to read back."""

Row = tuple[int, dict[str, str]]

_FORMULA = re.compile(FORMULA)
_SEPARATORS = "\t,;|，"
_TITLE_LINES = 50


@dataclass(frozen=True)
class Header:
    """The line that names a table's columns, and the separator that it shows."""

    line: int
    separator: str
    names: list[str]
    given: list[str]
    """The names before synonyms were replaced."""


def read_table(
    location: str | Path, required: Sequence[str], *, encoding: str | None = None
) -> list[Row]:
    """Each row's number and trimmed cells. Columns go by their names in lower case."""
    text = read_text(location, encoding=encoding)
    wanted = set(map(column_name, required))
    header = find_header(text, wanted.issubset)
    if header is None:
        raise WsdError(
            f"{location} has no header row with the columns {', '.join(required)}. "
            "Put one above the data."
        )
    return [
        (number, {name: cell.strip() for name, cell in cells.items()})
        for number, cells in table_rows(text, header, location)
    ]


def column_name(cell: str) -> str:
    return "_".join(re.findall(r'[^\s"_-]+', normalize(cell)))


def find_header(
    text: str,
    fits: Callable[[Collection[str]], bool],
    synonyms: Mapping[str, str] | None = None,
) -> Header | None:
    """The first line whose names fit, with each synonym replaced unless its meaning is there."""
    for number, line in enumerate(islice(io.StringIO(text), _TITLE_LINES)):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells, _ = _quoted_row([line], separator)
            given = [column_name(cell) for cell in cells]
            names = given.copy()
            for synonym, meaning in (synonyms or {}).items():
                if synonym in names and meaning not in names:
                    names[names.index(synonym)] = meaning
            if fits(names):
                return Header(number, separator, names, given)
    return None


def table_rows(text: str, header: Header, location: str | Path) -> Iterator[Row]:
    """The rows below a header, numbered as a spreadsheet would, with their cells untrimmed."""
    names = header.names
    for name in filter(None, names):
        if names.count(name) > 1:
            raise WsdError(f"{location} has two columns named '{name}'. Rename or delete one.")
    width = max(column for column, name in enumerate(names, 1) if name)
    lines = io.StringIO(text).readlines()[header.line :]
    rows = _split_rows(lines, header, location)
    titles = next(rows)
    # If the header has a blank after each separator, the one before a cell is not part of it.
    padding = " " * all(title.startswith(" ") for title in titles[1:])
    for number, cells in enumerate(rows, header.line + 2):
        if cells == titles or not "".join(cells).strip():
            continue
        if "".join(cells[len(names) :]).strip():
            raise WsdError(
                f"{location}, row {number} has {len(cells)} cells, but the header has {width}. "
                f"Put double quotes around a cell that holds {header.separator!r}."
            )
        cells[1:] = (cell.removeprefix(padding) for cell in cells[1:])
        named = zip_longest(names, map(unguard, cells), fillvalue="")
        yield number, {name: cell for name, cell in named if name}


def _split_rows(lines: list[str], header: Header, location: str | Path) -> Iterator[list[str]]:
    separator, at, number = header.separator, 0, header.line
    while at < len(lines):
        number += 1
        line = lines[at].rstrip("\n")
        if '"' not in line:
            yield line.split(separator)
            at += 1
            continue
        cells, used = _quoted_row((lines[index] for index in range(at, len(lines))), separator)
        if used == 1 and '""' not in line and (not cells or '"' in "".join(cells)):
            # People type blanks between a separator and a quote.
            snug = re.sub(f'(?<![^{separator}]) +(?=")|(?<=") +(?![^{separator}])', "", line)
            cells, _ = _quoted_row([snug], separator)
        # Typed text, and most TSV, has quotation marks that are simply part of a cell.
        plain = line.split(separator)
        are_rows = (
            separator == "\t"
            and used > 1
            and all(each.count(separator) == len(plain) - 1 for each in lines[at : at + used])
        )
        if len(plain) == len(header.names) and (len(cells) != len(plain) or are_rows):
            cells, used = plain, 1
        if not cells:
            raise WsdError(
                f"{location}, row {number} has a double quote that does not close its cell. "
                'Put quotes around the whole cell, and write each one inside it as "".'
            )
        yield cells
        at += used


def _quoted_row(lines: Iterable[str], separator: str) -> tuple[list[str], int]:
    """The first row's cells, or none if its quotes are amiss, and how many lines it takes."""
    csv.field_size_limit(MAX_TEXT_BYTES)
    reader = csv.reader(lines, delimiter=separator, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [], 1


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(
    path: str | Path,
    rows: Iterable[Mapping[str, Any]] | pa.Table,
    *,
    columns: Sequence[str] = (),
    keep_earlier: bool = True,
) -> None:
    """Write a table, ``columns`` first. A ``.tsv`` has tabs.

    Text beyond ASCII gets a byte-order mark, without which Excel would misread it.
    """
    records = rows.to_pylist() if isinstance(rows, pa.Table) else list(rows)
    keys = rows.column_names if isinstance(rows, pa.Table) else (k for r in records for k in r)
    names = list(dict.fromkeys([*columns, *keys]))
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter="\t" if str(path).lower().endswith(".tsv") else ",")
    for cells in [names, *([record.get(name) for name in names] for record in records)]:
        writer.writerow(guard(cell) if isinstance(cell, str) else cell for cell in cells)
    text = buffer.getvalue()
    with output_file(path, keep_earlier=keep_earlier) as draft:
        draft.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig"))
