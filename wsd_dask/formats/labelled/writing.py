"""Writing instances so that they read back the same."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.records import OWN_COLUMNS
from wsd_dask.formats.output import output_file
from wsd_dask.formats.records import Instance
from wsd_dask.formats.tables import TABLE_SUFFIXES, write_table

_PREVIEW = 20
_ALWAYS_WRITTEN = ("id", "word", "text", "start", "end", "sense")


def check_instance_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".jsonl", *TABLE_SUFFIXES):
        raise WsdError(
            f"Instances cannot be written to {path}. End it in .jsonl, .csv, .tsv or .xlsx."
        )


def write_instances(path: str | Path, instances: Iterable[Instance]) -> None:
    """Write JSON Lines, CSV, TSV or Excel, by the path's extension."""
    check_instance_path(path)
    records = map(record_of, instances)
    if Path(path).suffix.lower() != ".jsonl":
        write_table(path, map(_to_cells, records), columns=_ALWAYS_WRITTEN)
        return
    with output_file(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as output:
        output.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def record_of(instance: Instance) -> dict[str, Any]:
    own = {name: value for name in OWN_COLUMNS if (value := getattr(instance, name)) is not None}
    return own | {name: value for name, value in instance.fields if name not in OWN_COLUMNS}


def _to_cells(record: dict[str, Any]) -> dict[str, Any]:
    # A carriage return would not survive in a cell, and the offsets would move with it.
    text, start, end = record["text"].replace("\r", " "), record["start"], record["end"]
    before, after = text[max(start - _PREVIEW, 0) : start], text[end : end + _PREVIEW]
    cells = {"preview": f"{before}【{text[start:end]}】{after}", **record, "text": text}
    for name in ("pieces", "tags"):
        if name in cells:
            cells[name] = json.dumps(cells.pop(name), ensure_ascii=False)
    return cells
