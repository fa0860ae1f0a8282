"""From a file of tags to how often each document uses each sense."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wsd_dask.arrays import Columns, Floats, Ints, groups_of
from wsd_dask.errors import WsdError
from wsd_dask.formats.groups import column_for

_NOT_FIELDS = {"id", "word", "sense", "probability", "document", "start", "end", "sense_origin"}


@dataclass(frozen=True)
class Cells(Columns):
    """The counts that are not zero. Senses are numbered through all the words."""

    document: Ints
    sense: Ints
    count: Ints


@dataclass(frozen=True)
class SenseCounts:
    column: str  # that the field was read from
    documents: list[tuple[str, str]]  # each one's id, and its value of the field
    senses: list[tuple[str, str]]  # each one's word and name
    cells: Cells

    @classmethod
    def read(cls, path: Path, field: str, names: Mapping[tuple[str, str], str]) -> "SenseCounts":
        """Senses get their new ``names``, and are left out if that is blank.

        An instance counts as a document of its own.
        """
        try:
            present = pq.read_schema(path).names
        except (pa.ArrowException, OSError) as error:
            raise WsdError(f"Cannot read tags from {path} ({error}).") from None
        if not {"id", "word", "sense"} <= set(present):
            raise WsdError(f"{path} holds no tags: it lacks the column id, word or sense.")
        if not (fields := [name for name in present if name not in _NOT_FIELDS]):
            raise WsdError(
                f"The tags in {path} have no dates, sources or other fields. If the documents have "
                "some, run `wsd discover` again, with --keep-field for a field of your own."
            )
        column = column_for(field, fields)
        wanted = ["document" if "document" in present else "id", column, "word", "sense"]
        file = pq.ParquetFile(path, read_dictionary=wanted)
        documents: dict[tuple[str, str], int] = {}
        senses: dict[tuple[str, str], int] = {}
        parts = [Cells(*np.zeros((3, 0), np.int32))]
        for number in range(file.num_row_groups):
            if len(tags := file.read_row_group(number, wanted)):
                parts.append(_count(tags, wanted, names, documents, senses))
        return cls(column, list(documents), list(senses), Cells.concatenate(parts))

    def by_word(self) -> Iterator[tuple[str, list[str], Ints, Floats]]:
        """Each word, its senses from the commonest down, its documents, and their counts."""
        words = {word: None for word, name in self.senses if name}
        number_of = {word: number for number, word in enumerate(words)}
        word_of = np.array([number_of[word] if name else len(words) for word, name in self.senses])
        for word, (_, rows) in zip(words, groups_of(word_of[self.cells.sense]), strict=False):
            cells = self.cells[rows]
            senses, column = _distinct(cells.sense, len(self.senses))
            documents, row = np.unique(cells.document, return_inverse=True)
            counts = np.zeros((len(documents), len(senses)))
            np.add.at(counts, (row, column), cells.count)
            order = np.argsort(-counts.sum(axis=0), kind="stable")
            yield word, [self.senses[n][1] for n in senses[order]], documents, counts[:, order]


def _distinct(numbers: Ints, limit: int) -> tuple[Ints, Ints]:
    """As ``np.unique`` with the inverse, but without sorting, for numbers below a small limit."""
    is_present = np.bincount(numbers, minlength=limit) > 0
    return np.flatnonzero(is_present), (np.cumsum(is_present) - 1)[numbers]


def _count(
    tags: pa.Table,
    columns: list[str],
    names: Mapping[tuple[str, str], str],
    documents: dict[tuple[str, str], int],
    senses: dict[tuple[str, str], int],
) -> Cells:
    """New documents and senses are given the next numbers."""
    own_documents, document = _pairs(tags[columns[0]], tags[columns[1]])
    own_senses, sense = _pairs(tags["word"], tags["sense"])
    keys, counts = np.unique(document * len(own_senses) + sense, return_counts=True)
    renamed = ((word, names.get((word, name), name)) for word, name in own_senses)
    document_numbers = np.array([documents.setdefault(d, len(documents)) for d in own_documents])
    sense_numbers = np.array([senses.setdefault(each, len(senses)) for each in renamed])
    document, sense = np.divmod(keys, len(own_senses))
    numbers = document_numbers[document], sense_numbers[sense], counts
    return Cells(*(each.astype(np.int32) for each in numbers))


def _pairs(first: pa.ChunkedArray, second: pa.ChunkedArray) -> tuple[list[tuple[str, str]], Ints]:
    """The distinct pairs of two columns' values, and which of them each row has."""
    left, right = _encoded(first), _encoded(second)
    width = len(right.dictionary)
    keys = left.indices.to_numpy().astype(np.int64) * width + right.indices.to_numpy()
    pairs = pa.array(keys).dictionary_encode()
    in_left, in_right = np.divmod(pairs.dictionary.to_numpy(), width)
    values = left.dictionary.take(in_left), right.dictionary.take(in_right)
    strings = (each.to_numpy(zero_copy_only=False).tolist() for each in values)
    return list(zip(*strings, strict=True)), pairs.indices.to_numpy().astype(np.int64)


def _encoded(column: pa.ChunkedArray) -> pa.DictionaryArray:
    if column.null_count or not pa.types.is_dictionary(column.type):
        column = column.cast(pa.string()).fill_null("").dictionary_encode()
    return column.combine_chunks()
