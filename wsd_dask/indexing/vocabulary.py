"""Every word of a corpus with its frequency and document frequency."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Floats, Ints, positions_in
from wsd_dask.indexing.changes import Change
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import ArrayGroup, Segment, Store
from wsd_dask.store.segment import read_word_counts

if TYPE_CHECKING:
    from wsd_dask.cluster import Cluster


@dataclass(frozen=True)
class Vocabulary:
    """A stored word list, by falling frequency and then by spelling. Its methods read it."""

    group: ArrayGroup
    documents: int
    conflation: Conflation

    @classmethod
    def of(cls, store: Store, conflation: Conflation) -> "Vocabulary":
        apart = bool(conflation.pseudowords)
        group = store.layer("vocabulary", asdict(conflation), apart=apart)
        return cls(group, store.documents, conflation)

    @property
    def types(self) -> int:
        return int((self.group.attributes() or {})["types"])

    def table(self) -> pa.Table:
        """Columns ``word``, ``frequency`` and ``document_frequency``."""
        return read_word_counts(self.group)

    def commonest(
        self, count: int | None, without: tuple[str, ...] = (), *, matching: str = ""
    ) -> pa.Table:
        """The first rows of `table` that are not of the words ``without``, and match a pattern.

        Only as much of the list is read as that takes.
        """
        left_out = self.conflation.apply(pa.array(without, pa.large_string()))
        # A pseudoword is a content word, whatever it was made of.
        left_out = left_out.filter(pc.invert(pc.match_substring_regex(left_out, r".-.")))
        wanted = None if count is None else count + len(without)
        while True:
            first = read_word_counts(self.group, wanted)
            table = first.filter(pc.invert(pc.is_in(first["word"], left_out)))
            if matching:
                table = table.filter(pc.match_substring_regex(table["word"], matching))
            if count is None or wanted is None or len(table) >= count or len(first) < wanted:
                return table[:count].combine_chunks()
            wanted *= 4

    def counts_of(self, words: list[str]) -> tuple[Ints, Ints]:
        """Frequencies and document frequencies, which are zero for unknown words."""
        return counts_in(self.table(), words)

    def idf(self, document_frequency: Ints) -> Floats:
        return np.log(self.documents / np.asarray(document_frequency))


def build_vocabulary(
    cluster: "Cluster", store: Store, conflation: Conflation, *, change: Change | None = None
) -> Vocabulary:
    """With a ``change``, the counts start from the earlier store's vocabulary if it has one."""
    vocabulary = Vocabulary.of(store, conflation)
    if vocabulary.group.exists():
        return vocabulary
    with cluster.stage("count words"):
        if change and (earlier := Vocabulary.of(change.earlier, conflation)).group.exists():
            parts = [
                cluster.submit(earlier.table),
                *cluster.map(_count_words, change.added, conflation),
                *cluster.map(_uncount_words, change.removed, conflation),
            ]
        else:
            parts = cluster.map(_count_words, store.segments, conflation)
        total = cluster.reduce(_add_counts, parts)
        del parts
        cluster.gather(cluster.submit(_write_vocabulary, total, vocabulary.group, store.words))
    return vocabulary


def count_frequencies(cluster: "Cluster", store: Store, words: list[str]) -> dict[str, int]:
    """Of a few words, from the segments' own counts, with no vocabulary built."""
    with cluster.stage("count targets"):
        total = cluster.gather(
            cluster.reduce(sum, cluster.map(_frequencies, store.segments, words))
        )
    return dict(zip(words, total.tolist(), strict=True))


def _frequencies(segment: Segment, words: list[str]) -> Ints:
    return counts_in(segment.word_counts(), words)[0]


def counts_in(table: pa.Table, words: list[str]) -> tuple[Ints, Ints]:
    wanted = pa.array(words, pa.large_string())
    table = table.filter(pc.is_in(table["word"], wanted))
    rows = positions_in(wanted, table["word"].combine_chunks())
    frequency, document_frequency = (np.append(column, 0)[rows] for column in table.columns[1:])
    return frequency, document_frequency


def _count_words(segment: Segment, conflation: Conflation) -> pa.Table:
    if not conflation:
        return segment.word_counts()
    tokens = segment.tokens()
    renamed = pc.dictionary_encode(conflation.apply(tokens.words))
    stream = replace(tokens.stream, ids=renamed.indices.to_numpy()[tokens.stream.ids])
    return _table(renamed.dictionary, *stream.counts(len(renamed.dictionary)))


def _uncount_words(segment: Segment, conflation: Conflation) -> pa.Table:
    words, *counts = _count_words(segment, conflation).columns
    return _table(words, *(-column.to_numpy() for column in counts))


def _add_counts(tables: list[pa.Table]) -> pa.Table:
    table = pa.concat_tables(tables)
    words = pc.dictionary_encode(table["word"].combine_chunks())
    sums = np.zeros((2, len(words.dictionary)), np.int64)
    for total, column in zip(sums, table.columns[1:], strict=True):
        np.add.at(total, words.indices.to_numpy(), column.to_numpy())
    return _table(words.dictionary, *sums)


def _table(words: pa.Array, frequency: Ints, document_frequency: Ints) -> pa.Table:
    return pa.table(
        {"word": words, "frequency": frequency, "document_frequency": document_frequency}
    )


def _write_vocabulary(table: pa.Table, group: ArrayGroup, expected: int) -> None:
    table = table.filter(pc.greater(table["frequency"], 0))
    table = table.sort_by([("frequency", "descending"), ("word", "ascending")])
    counts = {name: table[name].to_numpy() for name in table.column_names[1:]}
    if (total := counts["frequency"].sum()) != expected:
        raise RuntimeError(f"The vocabulary holds {total} words and the segments {expected}.")
    group.write({"words": table["word"].combine_chunks(), **counts}, {"types": len(table)})
