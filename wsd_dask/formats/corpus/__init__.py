"""Corpora as people have them, planned into shards that workers read block by block.

``listing`` finds the files and ``planning`` deals them into ``shards``. In a worker, ``unpacking``
turns a file into chunks of whole records, and the ``reader`` of its format, picked in
``recognize``, turns each chunk into documents.
"""

from wsd_dask.formats.corpus.planning import Plan, plan, text_size
from wsd_dask.formats.corpus.shards import Block, Shard

__all__ = ["Block", "Plan", "Shard", "plan", "text_size"]
