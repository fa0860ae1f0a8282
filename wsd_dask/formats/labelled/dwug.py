"""Diachronic Word Usage Graphs: ``data/WORD/uses.csv``, and ``clusters/opt/WORD.csv``."""

import glob
import re

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import LabelledFile
from wsd_dask.formats.labelled.records import with_iso_dates
from wsd_dask.formats.records import Instance
from wsd_dask.formats.tables import Header, TableRow, find_header, read_table, table_rows

_COLUMNS = {"lemma", "identifier", "context", "indexes_target_token"}
_FIELDS = ("grouping", "date", "pos", "description")
_NO_CLUSTER = "-1"
_PLACE_IN_DOCUMENT = re.compile(r"(.+\.\w+)-\d+-\d+")


def is_uses_table(file: LabelledFile) -> bool:
    return find_header(file.head, _COLUMNS.issubset) is not None


def read_uses(file: LabelledFile) -> list[Instance]:
    """A use's sense is the number of its cluster, if the set has clusters."""
    header = find_header(file.table_text, _COLUMNS.issubset)
    assert header is not None
    clusters = _clusters(file)
    instances = []
    for number, cells in table_rows(_quoted(file.table_text, header), header, str(file)):
        name, text = cells["identifier"].strip(), cells["context"]
        start, end = _span(TableRow(number, cells), file)
        cluster = clusters.get(name, _NO_CLUSTER)
        document = _PLACE_IN_DOCUMENT.fullmatch(name)
        instances.append(
            Instance(
                id=name,
                word=cells["lemma"].strip(),
                text=text,
                start=start,
                end=end,
                sense=None if cluster == _NO_CLUSTER else cluster,
                document=document[1] if document else None,
                fields=tuple((f, cells[f].strip()) for f in _FIELDS if cells.get(f, "").strip()),
            )
        )
    return with_iso_dates(instances, file)


def _quoted(text: str, header: Header) -> str:
    """As published, quotation marks are text. Once a spreadsheet has saved it, they are doubled."""
    is_published = header.separator == "\t" and not re.search(
        r'(?m)(^|\t)"(identifier"|[^\t]*""\w)', text
    )
    if not is_published:
        return text
    return re.sub(r'(?<![^\t\n]) *"[^\t\r\n]*', lambda cell: _in_quotes(cell[0]), text)


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _span(row: TableRow, file: LabelledFile) -> tuple[int, int]:
    text, written = row.cells["context"], row.cells["indexes_target_token"].strip()
    if match := re.fullmatch(r"(\d+):(\d+)", written):
        start, end = int(match[1]), int(match[2])
        if end <= len(text) and (target := text[start:end].strip()):
            start = text.index(target, start)
            return start, start + len(target)
    raise WsdError(
        f"{file}, row {row.number}: indexes_target_token is '{written}', which is no word of the "
        "context. Give START:END, in characters from 0."
    )


def _clusters(file: LabelledFile) -> dict[str, str]:
    name = f"{glob.escape(file.folder_name)}.[ct]sv*"
    found = file.matching(f"clusters/opt/{name}", up=2) or file.matching(f"clusters/{name}", up=2)
    if not found:
        return {}
    rows = read_table(found[0].location, ["identifier", "cluster"], encoding=file.encoding)
    return {cells["identifier"]: cells["cluster"] for _, cells in rows if cells["cluster"]}
