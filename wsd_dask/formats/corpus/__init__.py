"""Corpora as people have them, planned into shards that workers read block by block.

``listing`` finds the files and ``planning`` deals them into ``shards``. In a worker, ``unpacking``
and ``cutting`` turn a file into runs of whole records. The ``reader`` of its format, picked in
``recognize``, parses each run, and ``content`` gathers a block's documents into Arrow columns.
"""

from wsd_dask.formats.corpus.content import BlockContent, describe_choices
from wsd_dask.formats.corpus.planning import ReadingPlan, plan, text_size
from wsd_dask.formats.corpus.reader import Choice, ReadingSettings
from wsd_dask.formats.corpus.shards import DocumentBlock, Shard, with_line_numbers

__all__ = [
    "BlockContent",
    "Choice",
    "DocumentBlock",
    "ReadingPlan",
    "ReadingSettings",
    "Shard",
    "describe_choices",
    "plan",
    "text_size",
    "with_line_numbers",
]
