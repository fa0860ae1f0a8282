"""What the readers parsed, gathered into one batch of documents."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.reader import (
    Choice,
    Damage,
    Origin,
    ParsedDocument,
    ReadingSettings,
    Unparsed,
)
from wsd_dask.formats.records import Documents

_SURROGATE = re.compile("[\ud800-\udfff]")
_STRING_LISTS = pa.large_list(pa.large_string())


class BlockContent(NamedTuple):
    documents: Documents
    left_out: list[str]
    choices: set[Choice]


def parse_all(runs: Iterable[Unparsed], settings: ReadingSettings) -> BlockContent:
    parsed: list[Any] = []
    left_out, choices = [], set()
    origins, counts = [], []
    for run in runs:
        count = 0
        for item in run.parse():
            if isinstance(item, ParsedDocument | Documents):
                parsed.append(item)
                count += len(item) if isinstance(item, Documents) else 1
            elif isinstance(item, Choice):
                choices.add(item)
            else:
                left_out.append(_excused(item, settings))
        origins.append(run.origin)
        counts.append(count)
    batches: list[Documents] = []
    for kind, alike in groupby(parsed, type):
        items = list(alike)
        batches += items if kind is Documents else [_to_arrow(items, settings)]
    documents = _concatenate(batches or [_to_arrow([], settings)])
    return BlockContent(_with_origins(documents, origins, counts), left_out, choices)


def describe_choices(choices: Iterable[Choice]) -> Iterator[str]:
    """A line for the user on each thing that was decided, with how many files it concerns."""
    paths = defaultdict(set)
    for what, path in choices:
        paths[what].add(path)
    for what, alike in sorted(paths.items()):
        files = f"{len(alike):,} files, such as" if len(alike) > 1 else "1 file,"
        yield f"{what}: {files} {min(alike)}"


def _excused(damage: Damage, settings: ReadingSettings) -> str:
    if not (settings.skip_bad or damage.harmless):
        raise WsdError(f"{damage.message} To go on without it, give --skip-bad.")
    return _SURROGATE.sub("\ufffd", damage.message)


def _to_arrow(documents: list[ParsedDocument], settings: ReadingSettings) -> Documents:
    columns = list(zip(*documents, strict=True)) or [()] * len(ParsedDocument._fields)
    ids, texts, titles, dates, about, *segmentation = columns
    pieces, tags = (pa.array(each, _STRING_LISTS) if any(each) else None for each in segmentation)
    fields = {
        name: _to_strings([row.get(name, "") if row else "" for row in about])
        for name in settings.kept_fields
    }
    ids, texts, titles, dates = map(_to_strings, (ids, texts, titles, dates))
    return Documents(ids, texts, titles, dates, pieces, tags, fields)


def _to_strings(column: Sequence[str]) -> pa.Array:
    try:
        return pa.array(column, pa.large_string())
    except UnicodeEncodeError:
        # JSON can spell half a surrogate pair. One character for another keeps the offsets.
        return pa.array([_SURROGATE.sub("\ufffd", text) for text in column], pa.large_string())


def _concatenate(batches: list[Documents]) -> Documents:
    if len(batches) == 1:
        return batches[0]

    def joined(name: str) -> pa.Array | None:
        arrays = [getattr(batch, name) for batch in batches]
        if all(array is None for array in arrays):
            return None
        return pa.concat_arrays(
            [
                pa.nulls(len(batch), _STRING_LISTS) if array is None else array
                for batch, array in zip(batches, arrays, strict=True)
            ]
        )

    columns = {name: joined(name) for name in ("ids", "texts", "titles", "dates", "pieces", "tags")}
    fields = {
        name: pa.concat_arrays([batch.fields[name] for batch in batches])
        for name in batches[0].fields
    }
    return Documents(**columns, fields=fields)


def _with_origins(documents: Documents, origins: list[Origin], counts: list[int]) -> Documents:
    """A document that names no source or date takes its file's."""
    places = np.repeat(np.arange(len(origins)), counts)

    def filled(own: pa.Array, of_files: list[str]) -> pa.Array:
        return pc.if_else(pc.equal(own, ""), _to_strings(of_files).take(places), own)

    sources = filled(documents.fields["source"], [origin.name for origin in origins])
    dates = filled(documents.dates, [origin.date for origin in origins])
    return replace(documents, dates=dates, fields={**documents.fields, "source": sources})
