"""Tag files: JSON Lines, Parquet, a table or a SemEval key."""

from wsd_dask.formats.tags.reading import read_tags
from wsd_dask.formats.tags.writing import check_tag_path, write_tags

__all__ = ["check_tag_path", "read_tags", "write_tags"]
