"""Tagging a corpus and describing its senses, in one pass on the cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from operator import getitem
from typing import TypeVar

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.spellings import written_forms
from wsd_dask.contexts.windows import WindowVocabulary
from wsd_dask.description.collecting import Drawing, Observations, observe
from wsd_dask.description.paragraphs import paragraph_tokens
from wsd_dask.description.summarizing import summarize
from wsd_dask.description.summary import WordSummary
from wsd_dask.indexing.cooccurrence import Counting
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import Store
from wsd_dask.tagging.model import Model

T = TypeVar("T")

# About how many occurrences are drawn: for one word at least, at most, and for all together.
LINES = 100, 50_000, 200_000
COUNTED_CONTEXTS = 500, 5_000, 1_500_000
WORDS_PER_TASK = 50
KNOWN_WORDS = 120_000
RESPELLED_WORDS = 50_000


@dataclass(frozen=True)
class Describer:
    """Take all the `tags` first, and then the `summaries`. Only these reach this process."""

    cluster: Cluster
    batches: Sequence[Batch]
    model: Future
    vocabulary: Future
    spellings: Future
    drawing: Drawing
    _observed: list[list[Future]]  # for each group of words, one from each batch

    @classmethod
    def of(
        cls,
        cluster: Cluster,
        batches: Sequence[Batch],
        model: Future,
        counts: Ints,
        background: Store,
        counting: Counting,
        seed: int,
    ) -> "Describer":
        """``counts`` says how often each of the model's words occurs in the batches.

        Words are telling if they are commoner near a sense than in the ``background``.
        """
        words = build_vocabulary(cluster, background, Conflation())
        vocabulary = cluster.submit(WindowVocabulary.of, words, counting, KNOWN_WORDS)
        line_rates, context_rates = (
            np.clip(total / len(counts), least, most) / np.maximum(counts, 1)
            for least, most, total in (LINES, COUNTED_CONTEXTS)
        )
        step = min(WORDS_PER_TASK, -(-len(counts) // cluster.workers))
        bounds = [*range(0, len(counts), step), len(counts)]
        lines = int(np.minimum(line_rates, 1) @ counts)
        drawing = Drawing(line_rates, context_rates, seed, paragraph_tokens(lines), bounds)
        spellings = cluster.share(_spellings(cluster, background, vocabulary))
        return cls(
            cluster, batches, model, vocabulary, spellings, drawing, [[] for _ in bounds[1:]]
        )

    def tags(self) -> Iterable[pa.Table]:
        self.cluster.expect(len(self.batches))
        return self.cluster.in_order(map(self._observe, self.batches))

    def summaries(self, finish: Callable[[WordSummary], T]) -> Iterator[T]:
        """For each word that occurs, what ``finish`` makes of its summary on a worker."""
        cluster = self.cluster
        described = (
            cluster.submit(
                _summarize,
                range(*words),
                cluster.reduce(Observations.join, self._observed.pop(0)),
                self.model,
                self.vocabulary,
                self.spellings,
                finish,
            )
            for words in pairwise(self.drawing.word_bounds)
        )
        return chain.from_iterable(cluster.in_order(described))

    def _observe(self, batch: Batch) -> Future:
        submit = self.cluster.submit
        everything = submit(observe, batch, self.model, self.vocabulary, self.drawing)
        for number, group in enumerate(self._observed, 1):
            group.append(submit(getitem, everything, number, priority=1))
        return submit(getitem, everything, 0, priority=1)


def _spellings(cluster: Cluster, store: Store, vocabulary: Future) -> dict[str, str]:
    """The words that the corpus writes otherwise than they are counted: Maßnahme, or 銀行."""
    if store.language == "en":
        return {}
    words = cluster.gather(cluster.submit(getattr, vocabulary, "words")).to_pylist()
    written = written_forms(cluster, store, words[:RESPELLED_WORDS])
    return {word: form for word, form in written.items() if form != word}


def _summarize(
    words: range,
    observations: Observations,
    model: Model,
    vocabulary: WindowVocabulary,
    spellings: dict[str, str],
    finish: Callable[[WordSummary], T],
) -> list[T]:
    by_word = ((word, observations.of_words(word, word + 1)) for word in words)
    return [
        finish(summarize(model, word, seen, vocabulary, spellings))
        for word, seen in by_word
        if len(seen.lines)
    ]
