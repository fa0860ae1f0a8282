"""CSV, TSV and Excel: read as people save them, and written so that text stays text."""

from wsd_dask.formats.tables.escaping import FORMULA, unguard
from wsd_dask.formats.tables.reading import (
    Header,
    TableRow,
    column_name,
    find_header,
    read_table,
    table_rows,
    table_text,
    with_synonyms,
)
from wsd_dask.formats.tables.splitting import row_pattern, split_rows
from wsd_dask.formats.tables.workbooks import as_csv, is_workbook, office_library, workbook_sheets
from wsd_dask.formats.tables.writing import TABLE_SUFFIXES, write_batches, write_table

write_csv = write_table

__all__ = [
    "FORMULA",
    "TABLE_SUFFIXES",
    "Header",
    "TableRow",
    "as_csv",
    "column_name",
    "find_header",
    "is_workbook",
    "office_library",
    "read_table",
    "row_pattern",
    "split_rows",
    "table_rows",
    "table_text",
    "unguard",
    "with_synonyms",
    "workbook_sheets",
    "write_batches",
    "write_csv",
    "write_table",
]
