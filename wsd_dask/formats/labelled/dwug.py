"""Diachronic Word Usage Graphs: ``data/WORD/uses.csv``, and ``clusters/opt/WORD.csv``."""

import glob
import re
from contextlib import suppress

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import LabelledFile
from wsd_dask.formats.labelled.records import instances_of
from wsd_dask.formats.records import Instance
from wsd_dask.formats.tables import find_header, read_table, table_rows

_COLUMNS = {"lemma", "identifier", "context", "indexes_target_token"}
_FIELDS = ("grouping", "date", "pos", "description")
_CELL_WITH_QUOTE = re.compile(r'(?<![^\t\n]) *"[^\t\r\n]*')
_NO_CLUSTER = "-1"
_PLACE_IN_DOCUMENT = re.compile(r"(.+\.\w+)-\d+-\d+")


def is_uses_table(file: LabelledFile) -> bool:
    head = file.head
    return "indexes" in head.lower() and find_header(head, _COLUMNS.issubset) is not None


def read_uses(file: LabelledFile) -> list[Instance]:
    """A use's sense is the number of its cluster, if the set has clusters."""
    text, clusters = file.table_text, _clusters(file)
    # As published, a quotation mark is text. If a spreadsheet has quoted cells, the offsets fail.
    if "\tidentifier" in file.head.lower():
        with suppress(WsdError):
            return _uses(_CELL_WITH_QUOTE.sub(_in_quotes, text), file, clusters)
    return _uses(text, file, clusters)


def _in_quotes(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def _uses(text: str, file: LabelledFile, clusters: dict[str, str]) -> list[Instance]:
    header = find_header(text, _COLUMNS.issubset)
    if header is None:
        raise WsdError(f"{file} needs a header row with {', '.join(sorted(_COLUMNS))}.")
    rows = table_rows(text, header, str(file))
    records = ((number, _record(cells, clusters)) for number, cells in rows)
    return instances_of(records, file, "row")


def _record(cells: dict[str, str], clusters: dict[str, str]) -> dict[str, str | None]:
    name = cells["identifier"].strip()
    start, _, end = cells["indexes_target_token"].partition(":")
    cluster, place = clusters.get(name), _PLACE_IN_DOCUMENT.fullmatch(name)
    return {
        "id": name,
        "word": cells["lemma"],
        "text": cells["context"],
        "start": start,
        "end": end,
        "sense": None if cluster == _NO_CLUSTER else cluster,
        "document": place[1] if place else None,
        **{field: cells.get(field) for field in _FIELDS},
    }


def _clusters(file: LabelledFile) -> dict[str, str]:
    name = f"{glob.escape(file.folder_name)}.[ct]sv*"
    found = file.matching(f"clusters/opt/{name}", up=2) or file.matching(f"clusters/{name}", up=2)
    if not found:
        return {}
    rows = read_table(found[0].location, ["identifier", "cluster"], encoding=file.encoding)
    return {cells["identifier"]: cells["cluster"] for _, cells in rows if cells["cluster"]}
