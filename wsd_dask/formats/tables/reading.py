"""Finding a table's header, and reading the rows below it by column name."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.decoding import read_text
from wsd_dask.formats.streams import READ_ERRORS, explain, open_bytes
from wsd_dask.formats.tables.escaping import guard, unguard
from wsd_dask.formats.tables.splitting import split_rows
from wsd_dask.formats.tables.workbooks import as_csv, is_workbook, workbook_sheets
from wsd_dask.language.spelling import normalize

_SEPARATORS = "\t,;|，"
_TITLE_LINES = 50
_LINE = re.compile(r".*\n?")


class TableRow(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]


@dataclass(frozen=True)
class Header:
    """The line that names a table's columns, and the separator that it shows."""

    line: int
    separator: str
    names: list[str]
    given: list[str]
    """The names before synonyms were replaced."""


def read_table(
    location: str | Path,
    required: Sequence[str],
    *,
    synonyms: Mapping[str, str] | None = None,
    encoding: str | None = None,
    language: str | None = None,
) -> list[TableRow]:
    """Each row's number and trimmed cells. Columns go by their names in lower case."""
    header_of = partial(
        find_header, fits=set(map(column_name, required)).issubset, synonyms=synonyms
    )
    text = table_text(location, encoding=encoding, language=language, is_wanted=header_of)
    header = header_of(text)
    if header is None:
        raise WsdError(
            f"{location} has no header row with the columns {', '.join(required)}. "
            "Put one above the data."
        )
    return [
        TableRow(number, {name: cell.strip().replace("\r\n", "\n") for name, cell in cells.items()})
        for number, cells in table_rows(text, header, location)
    ]


def table_text(
    location: str | Path,
    *,
    encoding: str | None = None,
    language: str | None = None,
    is_wanted: Callable[[str], object] = bool,
) -> str:
    """A table as delimited text, with LF or CRLF. A workbook gives its first wanted sheet."""
    if not is_workbook(location):
        text = read_text(location, encoding=encoding, language=language, keep_line_ends=True)
        return re.sub(r"\r(?!\n)", "\n", text)
    try:
        with open_bytes(location) as file:
            sheets = workbook_sheets(file.read())
    except READ_ERRORS as error:
        raise WsdError(f"{location}: {explain(error)}") from None
    except WsdError as error:
        raise WsdError(f"{location}: {error}") from None
    texts = {name: as_csv(map(guard, row) for row in rows) for name, rows in sheets.items()}
    wanted = [name for name, text in texts.items() if is_wanted(text)]
    if len(wanted) > 1:
        announce(f"Of the sheets {', '.join(wanted)} in {location}, only the first is read.")
    return texts[wanted[0]] if wanted else ""


def column_name(cell: str) -> str:
    return "_".join(re.findall(r'[^\s"_-]+', normalize(cell)))


def with_synonyms(given: Sequence[str], synonyms: Mapping[str, str]) -> list[str]:
    """The names, with each synonym replaced unless a column already has its meaning."""
    names = list(given)
    for synonym, meaning in synonyms.items():
        if synonym in names and meaning not in names:
            names[names.index(synonym)] = meaning
    return names


def find_header(
    text: str,
    fits: Callable[[Collection[str]], bool],
    synonyms: Mapping[str, str] | None = None,
) -> Header | None:
    """The first line whose names fit."""
    for number, match in enumerate(islice(_LINE.finditer(text), _TITLE_LINES)):
        line = match[0]
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            for row in split_rows(line, separator):
                given = [column_name(cell) for cell in row.cells]
                if fits(names := with_synonyms(given, synonyms or {})):
                    return Header(number, separator, names, given)
    return None


def table_rows(text: str, header: Header, location: str | Path) -> Iterator[TableRow]:
    """The rows below a header, with their cells untrimmed."""
    names = header.names
    for name in filter(None, names):
        if names.count(name) > 1:
            raise WsdError(f"{location} has two columns named '{name}'. Rename or delete one.")
    width = max(column for column, name in enumerate(names, 1) if name)
    rows = split_rows(text.split("\n", header.line)[-1], header.separator, len(names))
    titles = next(rows).cells
    # If the header has a blank after each separator, the one before a cell is not part of it.
    padding = " " * all(title.startswith(" ") for title in titles[1:])
    for number, (_, cells, is_unclosed) in enumerate(rows, header.line + 2):
        if cells == titles or not "".join(cells).strip():
            continue
        if is_unclosed and len(cells) != len(names):
            raise WsdError(
                f"{location}, row {number} has a double quote that does not close its cell. "
                'Put quotes around the whole cell, and write each one inside it as "".'
            )
        if "".join(cells[len(names) :]).strip():
            raise WsdError(
                f"{location}, row {number} has {len(cells)} cells, but the header has {width}. "
                f"Put double quotes around a cell that holds {header.separator!r}."
            )
        cells[1:] = (cell.removeprefix(padding) for cell in cells[1:])
        named = zip_longest(names, map(unguard, cells), fillvalue="")
        yield TableRow(number, {name: cell for name, cell in named if name})
