"""Excel workbooks, through the libraries of the ``office`` extra."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from importlib import import_module
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa

from wsd_dask.errors import WsdError

MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767


def is_workbook(location: str | PurePath) -> bool:
    return PurePath(location).suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods")


def workbook_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet that holds anything, as text."""
    calamine = office_library("python_calamine")
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
        }
    except calamine.CalamineError as error:
        raise WsdError(f"it cannot be read as a workbook ({error}). Save it again.") from None
    return {
        name: [[*map(_cell_text, row)] for row in rows] for name, rows in sheets.items() if rows
    }


def _cell_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
    return buffer.getvalue()


def write_workbook(path: Path, names: Sequence[str], batches: Iterable[pa.RecordBatch]) -> int:
    """One sheet, whose text is never taken for a formula, a link or a number."""
    options = {
        "constant_memory": True,
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "nan_inf_to_errors": True,
    }
    # Every row is counted before any is written, so that a refusal comes quickly.
    kept, rows = [], 0
    for batch in batches:
        kept.append(batch)
        rows += len(batch)
        if rows >= MAX_ROWS:
            raise WsdError(f"Excel holds at most {MAX_ROWS:,} rows. Write a .csv file instead.")
    with office_library("xlsxwriter").Workbook(path, options) as book:
        # A fixed date gives the same table the same bytes, so that no needless backup is kept.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for column, name in enumerate(names):
            sheet.write_string(0, column, name, bold)
        records = (cells for batch in kept for cells in zip(*_lists(batch), strict=True))
        for row, cells in enumerate(records, 1):
            for column, cell in enumerate(cells):
                if not isinstance(cell, str):
                    sheet.write(row, column, cell)
                elif len(cell) <= MAX_CELL_CHARACTERS:
                    sheet.write_string(row, column, cell, as_text)
                else:
                    raise WsdError(
                        f"Excel holds at most {MAX_CELL_CHARACTERS:,} characters in a cell, and "
                        f"'{names[column]}' has more in row {row + 1}. Write a .csv file instead."
                    )
    return rows


def _lists(batch: pa.RecordBatch) -> list[list[Any]]:
    return [column.to_pylist() for column in batch.columns]


def office_library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise WsdError(
            "Word, PDF, RTF and Excel files need the office extra. In wsd-dask's checkout, run: "
            "pip install '.[office]'"
        ) from None
