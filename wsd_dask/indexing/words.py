"""Looking one word up in a store."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pyarrow as pa

from wsd_dask.errors import WsdError
from wsd_dask.indexing.cooccurrence import Counting, count_neighbours, matrix_of
from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import Store
from wsd_dask.store.matrix import Matrix

NEIGHBOURS = 20


@dataclass(frozen=True)
class WordCounts:
    word: str
    frequency: int
    document_frequency: int
    idf: float
    neighbours: dict[str, int]


def look_up(typed: str, store: Store) -> WordCounts:
    if len(typed.split()) != 1:
        raise WsdError("`wsd info` takes one word. For a phrase, run `wsd discover`.")
    tools, vocabulary = store.tokenization.tools(), Vocabulary.of(store, Conflation())
    word, headword = tools.spell(typed.strip()), tools.headword(typed)
    (frequency,), (documents,) = vocabulary.counts_of([word])
    if not frequency:
        hint = spelling_hint(word, vocabulary)
        raise WsdError(f"'{headword}' does not occur in {store.root.url}. {hint}")
    idf = float(vocabulary.idf(documents))
    return WordCounts(headword, int(frequency), int(documents), idf, _neighbours(word, store))


def own_matrix(store: Store) -> Matrix:
    """The matrix that `wsd index` counted."""
    matrix = matrix_of(store, Counting(**store.counting), Conflation())
    if not matrix.group.exists():
        raise WsdError(
            f"{store.root.url} has no counts. Run `wsd index` with this store as both the source "
            "and the output."
        )
    return matrix


def spelling_hint(word: str, vocabulary: Vocabulary) -> str:
    close = get_close_matches(word, vocabulary.commonest(20_000)["word"].to_pylist(), 1, 0.8)
    return f"Did you mean '{close[0]}'?" if close and close[0] != word else "Check the spelling."


def _neighbours(word: str, store: Store) -> dict[str, int]:
    """The commonest neighbours among the matrix's columns."""
    matrix = own_matrix(store)
    rows, columns = matrix.row_words, matrix.column_words
    if word in rows:
        counts = matrix.rows(rows.index(word), rows.index(word) + 1).toarray()[0]
    else:  # a rare word or a stop word has no row, so it is counted now
        words = pa.array([word]), pa.array(columns, pa.string())
        counts = count_neighbours(store.segments, *words, store.counting["window"], Conflation())[0]
    largest = np.argsort(-counts.astype(np.int64), kind="stable")[:NEIGHBOURS]
    return {columns[column]: int(counts[column]) for column in largest if counts[column]}
