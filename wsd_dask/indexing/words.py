"""Looking one word up in a store."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints
from wsd_dask.errors import WsdError
from wsd_dask.indexing.cooccurrence import Counting, matrix_of
from wsd_dask.indexing.neighbours import QUICKLY_SEARCHED_WORDS, add_counts, count_neighbours
from wsd_dask.indexing.vocabulary import Vocabulary, counts_in
from wsd_dask.language import Language
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.lemmas import Lemmas
from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.store import Store
from wsd_dask.store.group import METADATA
from wsd_dask.store.matrix import Matrix

NEIGHBOURS = 20
COMMON_WORDS = 250_000  # of the vocabulary, which is as much as the client reads


@dataclass(frozen=True)
class WordCounts:
    word: str
    frequency: int
    document_frequency: int
    idf: float
    neighbours: dict[str, int]
    forms: dict[str, int]  # the uses of each form of its lemma


def look_up(typed: str, store: Store, where: ClusterOptions) -> WordCounts:
    """Only a word that has no row in the matrix needs a cluster."""
    if len(typed.split()) != 1:
        raise WsdError("`wsd info` takes one word. For a phrase, run `wsd discover`.")
    tools, vocabulary = store.tokenization.tools(), Vocabulary.of(store, Conflation())
    word, headword = tools.spell(typed.strip()), tools.headword(typed)
    matrix = own_matrix(store)
    rows, columns = matrix.row_words, matrix.column_words
    common = vocabulary.commonest(max(COMMON_WORDS, len(rows) + len(store.counting["stop_words"])))
    if word in rows:
        (frequency,), (documents,) = counts_in(common, [word])
        near = matrix.rows(rows.index(word), rows.index(word) + 1).toarray()[0]
    else:
        ((frequency,), (documents,)), near = _search(word, columns, store, vocabulary, where)
    if not frequency:
        hint = spelling_hint(word, vocabulary)
        raise WsdError(f"'{headword}' does not occur in {store.root.url}. {hint}")
    largest = np.argsort(-near.astype(np.int64), kind="stable")[:NEIGHBOURS]
    return WordCounts(
        headword,
        int(frequency),
        int(documents),
        float(vocabulary.idf(documents)),
        neighbours={columns[column]: int(near[column]) for column in largest if near[column]},
        forms={word: int(frequency), **_other_forms(word, common, tools)},
    )


def _search(
    word: str, columns: list[str], store: Store, vocabulary: Vocabulary, where: ClusterOptions
) -> tuple[tuple[Ints, Ints], Ints]:
    from wsd_dask.cluster import connect

    words = pa.array([word]), pa.array(columns, pa.string())
    settings = *words, store.counting["window"], Conflation()
    with connect(where, small=store.words <= QUICKLY_SEARCHED_WORDS) as cluster:
        cluster.require_visible([f"{store.root.url}/{METADATA}"])
        with cluster.stage("count neighbours"):
            counts = cluster.submit(vocabulary.counts_of, [word])
            parts = cluster.map(count_neighbours, ([each] for each in store.segments), *settings)
            return cluster.gather(counts), cluster.gather(cluster.reduce(add_counts, parts))[0]


def _other_forms(word: str, common: pa.Table, tools: Language) -> dict[str, int]:
    if not tools.has_spaces:
        return {}
    forms = Lemmas(common["word"].combine_chunks(), tools).forms(word)[1:]
    return dict(zip(forms, counts_in(common, forms)[0].tolist(), strict=True))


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
