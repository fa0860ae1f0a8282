"""Shards to segments: the only step that reads and tokenizes text."""

import hashlib
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Ints, strings_to_bytes
from wsd_dask.cluster import Cluster
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus import Shard
from wsd_dask.language import get_language
from wsd_dask.language.tokens import Tokens
from wsd_dask.store import ArrayGroup, Segment, fingerprint

# Mandarin takes ten times as long a byte, so it needs smaller blocks to keep workers evenly busy.
BLOCK_BYTES = {"en": 64 << 20, "zh": 8 << 20}
# Part of every segment's name. Raise it when tokenizing changes, so that old segments are redone.
TOKENIZER_VERSION = 1


def build_segments(
    cluster: Cluster,
    shards: list[Shard],
    folder: ArrayGroup,
    language: str,
    user_dictionary: tuple[str, ...],
) -> tuple[list[Segment], int]:
    """The corpus's segments in order, and how many of them were already there."""
    with cluster.stage("tokenize"):
        # The smallest last, so that the workers end together.
        shards = sorted(shards, key=lambda shard: -shard.size / shard.lanes)
        results = cluster.gather(cluster.map(_tokenize, shards, folder, language, user_dictionary))
    entries = sorted((entry for result in results for entry in result), key=lambda entry: entry[0])
    return [segment for _, segment, _ in entries], sum(reused for *_, reused in entries)


def _tokenize(
    shard: Shard, folder: ArrayGroup, language: str, user_dictionary: tuple[str, ...]
) -> list[tuple[tuple[int, ...], Segment, bool]]:
    entries: list[tuple[tuple[int, ...], Segment, bool]] = []
    for block in shard.blocks():
        group = folder / fingerprint(block.key, language, user_dictionary, TOKENIZER_VERSION)
        segment = found = Segment.open(group)
        if segment is None:
            documents, skipped = block.read()
            tokenizer = get_language(language, user_dictionary)
            tokens = tokenizer.tokenize(documents.texts, documents.pieces, documents.tags)
            if tokenizer.has_spaces and _is_mostly_chinese(tokens):
                raise WsdError(f"{shard.paths[0]} is Chinese. Add --language zh.")
            table = pa.table(
                {"id": documents.ids, "title": documents.titles, "date": documents.dates}
            )
            segment = Segment.write(group, tokens, table, _digests(documents.texts), skipped)
        entries.append((block.order, segment, found is not None))
    return entries


def _is_mostly_chinese(tokens: Tokens) -> bool:
    """Judged on about a thousand words, spread evenly."""
    ids = tokens.stream.ids
    sample = tokens.words.take(ids[:: max(1, len(ids) // 1000)])
    return (pc.mean(pc.match_substring_regex(sample, r"\p{Han}")).as_py() or 0) > 0.5


def _digests(texts: pa.Array) -> Ints:
    data, offsets = strings_to_bytes(texts)
    view = data.data
    hashes = (hashlib.sha256(view[a:b]).digest()[:8] for a, b in pairwise(offsets.tolist()))
    return np.frombuffer(b"".join(hashes), "<u8")
