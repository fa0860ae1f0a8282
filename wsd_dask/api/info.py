"""``wsd info``"""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pyarrow as pa
from rich.console import RenderableType

from wsd_dask.api.verb import verb
from wsd_dask.errors import WsdError
from wsd_dask.indexing.cooccurrence import Counting, count_neighbours, matrix_of
from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.spelling import normalize
from wsd_dask.options.info import InfoOptions
from wsd_dask.report.result import Result
from wsd_dask.report.terminal import facts
from wsd_dask.store import ArrayGroup, Store
from wsd_dask.store.matrix import Matrix

NEIGHBOURS = 20


@dataclass(frozen=True)
class StoreInfo(Result):
    store: str
    language: str
    documents: int
    tokens: int
    types: int
    segments: int
    window: int
    cooccurrence: str
    shape: tuple[int, int]
    duplicates: int
    duplicates_dropped: bool
    skipped: list[str]
    ignored: list[str]

    @property
    def matrix(self) -> Matrix:
        """The co-occurrence counts: see its `to_dask`, `row_words` and `column_words`."""
        return Matrix(ArrayGroup(self.cooccurrence))

    def __rich__(self) -> RenderableType:
        dropped = " (dropped)" * self.duplicates_dropped
        return facts(
            {
                "Store": f"{self.store} ({self.language})",
                "Documents": f"{self.documents:,}",
                "Tokens": f"{self.tokens:,}",
                "Types": f"{self.types:,}",
                "Matrix": f"{self.shape[0]:,} × {self.shape[1]:,}, ±{self.window} words",
                "Duplicates": f"{self.duplicates:,}{dropped}" * bool(self.duplicates),
                "Skipped": f"{len(self.skipped):,} damaged" * bool(self.skipped),
                "Ignored": f"{len(self.ignored):,} files that are not text" * bool(self.ignored),
            }
        )


@dataclass(frozen=True)
class WordInfo(StoreInfo):
    word: str
    frequency: int
    document_frequency: int
    idf: float
    neighbours: dict[str, int]

    def __rich__(self) -> RenderableType:
        return facts(
            {
                "Word": self.word,
                "Frequency": f"{self.frequency:,} in {self.tokens:,} tokens",
                "Documents": f"{self.document_frequency:,} of {self.documents:,}",
                "idf": f"{self.idf:.3f}",
                "Neighbours": ", ".join(f"{w} ({n:,})" for w, n in self.neighbours.items()),
            }
        )


@verb(InfoOptions)
def info(options: InfoOptions) -> StoreInfo:
    store = Store.open(options.store)
    described = describe_store(store)
    if options.word is None:
        return described
    word = normalize(options.word.strip())
    if len(word.split()) != 1:
        raise WsdError("`wsd info` takes one word. For a phrase, run `wsd discover`.")
    vocabulary = Vocabulary.of(store, Conflation())
    (frequency,), (documents,) = vocabulary.counts_of([word])
    if not frequency:
        raise WsdError(
            f"'{word}' does not occur in {options.store}. {spelling_hint(word, vocabulary)}"
        )
    return WordInfo(
        **vars(described),
        word=word,
        frequency=int(frequency),
        document_frequency=int(documents),
        idf=float(vocabulary.idf(documents)),
        neighbours=_neighbours(word, store, described.matrix, described.window),
    )


def describe_store(store: Store) -> StoreInfo:
    counting = Counting(**store.counting)
    matrix = matrix_of(store, counting, Conflation())
    if not matrix.group.exists():
        raise WsdError(
            f"{store.root.url} was made for one job, and has no counts. Run `wsd index` on its "
            "sources with this store as the output; they are not tokenized again."
        )
    return StoreInfo(
        store=store.root.url,
        language=store.language,
        documents=store.documents,
        tokens=store.words,
        types=Vocabulary.of(store, Conflation()).types,
        segments=len(store.segments),
        window=counting.window,
        cooccurrence=matrix.group.url,
        shape=matrix.shape,
        duplicates=store.duplicates,
        duplicates_dropped=store.duplicates_dropped,
        skipped=store.skipped,
        ignored=list(store.ignored),
    )


def spelling_hint(word: str, vocabulary: Vocabulary) -> str:
    close = get_close_matches(word, vocabulary.commonest(20_000)["word"].to_pylist(), 1, 0.8)
    return f"Did you mean '{close[0]}'?" if close and close[0] != word else "Check the spelling."


def _neighbours(word: str, store: Store, matrix: Matrix, window: int) -> dict[str, int]:
    rows, columns = matrix.row_words, matrix.column_words
    if word in rows:
        counts = matrix.rows(rows.index(word), rows.index(word) + 1).toarray()[0]
    else:  # a rare word or a stop word has no row, so it is counted now
        words = pa.array([word]), pa.array(columns, pa.string())
        counts = count_neighbours(store.segments, *words, window, Conflation())[0]
    largest = np.argsort(-counts.astype(np.int64), kind="stable")[:NEIGHBOURS]
    return {columns[column]: int(counts[column]) for column in largest if counts[column]}
