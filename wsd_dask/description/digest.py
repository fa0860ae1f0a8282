"""The senses' names, vectors and lines as a table, for jobs that go on from a discovery."""

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import bounds_of
from wsd_dask.description.summary import WordSummary

DIGEST = "descriptions.parquet"
_LINE_COLUMNS = ["left", "keyword", "right", "document", "title", "date"]


def digest(summary: WordSummary) -> pa.Table:
    """A row for each sense, with its ``label`` in the tags and its ``lines``, the surest first."""
    lines = summary.lines.sort_by([("sense", "ascending"), ("probability", "descending")])
    sizes = np.bincount(lines["sense"].to_numpy(), minlength=len(summary.senses))
    records = lines.select(_LINE_COLUMNS).combine_chunks().to_struct_array().combine_chunks()
    return pa.table(
        {
            "word": [summary.word] * len(sizes),
            "sense": [sense.id for sense in summary.senses],
            "label": [sense.label for sense in summary.senses],
            "name": [sense.name for sense in summary.senses],
            "centre": pa.array(list(summary.centres), pa.list_(pa.float32())),
            "lines": pa.LargeListArray.from_arrays(bounds_of(sizes), records),
        }
    )
