"""The cloze encoder: from a context, predict the vector of the word that would fill the gap."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from wsd_dask.arrays import Floats, Ints, kernel, unit_rows
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.encoder import Thresholds, VectorEncoder
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.contexts.window_encoder import WindowEncoder, sum_vectors
from wsd_dask.contexts.windows import LEAST_IDF, REACH, Windows, WindowVocabulary

QUANTUM = 127  # unit vectors are kept as multiples of 1/127, so that their table fits the cache
IDF_POWER = 0.75
DISTANCE_POWER = -0.3
POSITIONAL_WEIGHT = 0.85  # of the positional half of the missing word, against the topical half
PASSAGE_WEIGHT = 0.75  # of the target's other contexts in the passage, against this one
MATES = 10  # how many of those count, on each side
# Powers of each output dimension's variance. Full whitening (-0.5) would amplify the noise in one
# context, but it suits the means of many, where the weak dimensions are what tells senses apart.
WHITENING = -0.25
CONTRAST = -0.3
FILLER_FREQUENCY, LEAST_FILLERS = 30, 1_000


def positional_rows(ids: Ints, vocabulary: WindowVocabulary, common: int) -> Ints:
    """Each of the ``common`` content words, stop words and marks has a row; the rest share one."""
    shared = common + len(vocabulary.words) - vocabulary.content_words
    is_rare = (ids < 0) | (ids >= common)
    return np.where(
        ids >= vocabulary.content_words,
        ids - vocabulary.content_words + common,
        np.where(is_rare, shared, ids),
    )


@dataclass(frozen=True)
class WordVectors:
    """What the encoder knows of words, and the regression's inputs and outputs made from that."""

    vocabulary: WindowVocabulary
    topical: Ints  # (content words, t) int8, from the words in wide windows
    positional: Floats  # (`positional_rows`, p), from the tokens at fixed places

    @property
    def common(self) -> int:
        return len(self.positional) - 1 - len(self.vocabulary.words) + self.vocabulary.content_words

    def topic(self, windows: Windows) -> Floats:
        """The normalized, weighted sum of the window's topical vectors."""
        distance = np.arange(1, self.vocabulary.width + 1, dtype=np.float32)
        slots = np.concatenate([distance[::-1], distance]) ** DISTANCE_POWER
        return unit_rows(sum_vectors(windows.words, self.topical, self._word_weights, slots))

    def neighbour_rows(self, windows: Windows) -> Ints:
        return positional_rows(windows.neighbours, self.vocabulary, self.common)

    @cached_property
    def neighbour_features(self) -> list[Floats]:
        """For each neighbour's place, a table of what each token there tells."""
        topical = np.zeros((len(self.positional), self.topical.shape[1]), np.float32)
        topical[: self.common] = self.topical[: self.common] / np.float32(QUANTUM)
        both = np.hstack([self.positional, topical])
        return [
            both if slot in (REACH - 1, REACH) else self.positional for slot in range(2 * REACH)
        ]

    def features(self, windows: Windows) -> Floats:
        rows = self.neighbour_rows(windows).T
        tables = zip(self.neighbour_features, rows, strict=True)
        return np.hstack([self.topic(windows), *(table[row] for table, row in tables)])

    def answers(self) -> Floats:
        """For each common word, the vector to predict when it is the one missing."""
        topical = self.topical[: self.common] / np.float32(QUANTUM)
        both = np.hstack([topical, POSITIONAL_WEIGHT * self.positional[: self.common]])
        return both - both.mean(axis=0)

    @cached_property
    def _word_weights(self) -> Floats:
        return np.maximum(self.vocabulary.idf, LEAST_IDF) ** IDF_POWER


@dataclass(frozen=True)
class ClozeEncoder(WindowEncoder, VectorEncoder[Windows]):
    topical: Ints
    positional: Floats
    weights: Floats  # (features, d) the regression, onto the principal axes of its predictions
    bias: Floats  # (d,)
    axes: Floats  # (t + p, d) from a word's own vector to those axes
    variances: Floats  # (d,) of the predictions

    def without_rare(self) -> Self:
        vocabulary, common = self.vocabulary.without_rare(), self._words.common
        count = vocabulary.content_words
        positional = np.delete(self.positional, slice(min(count, common), common), axis=0)
        topical = self.topical[:count]
        return replace(self, vocabulary=vocabulary, topical=topical, positional=positional)

    def encode(self, rows: Windows, target: int) -> Vectors:
        return Vectors.centre(_with_passage_mates(self.vectors(rows), rows.passage))

    def vectors(self, rows: Windows) -> Floats:
        topic = self._words.topic(rows)
        vectors = topic @ self.weights[: topic.shape[1]]
        _add_neighbours(vectors, self._neighbour_tables, self._words.neighbour_rows(rows))
        # For a character inside a word, that word is the best evidence there is.
        if len(hosted := np.flatnonzero((rows.host >= 0) & (rows.host < len(self.topical)))):
            vectors[hosted] = unit_rows(vectors[hosted] + self._own_vectors(rows.host[hosted]))
        return vectors

    @property
    def encoded_bytes(self) -> int:
        return self.bias.nbytes

    def thresholds(self) -> Thresholds:
        return Thresholds(contrast=self.variances**CONTRAST)

    def substitutes(self, centres: Floats, typical: list[Snippets], count: int) -> list[list[str]]:
        scores = centres.astype(np.float32) @ self._fillers.T
        count = min(count, scores.shape[1])
        best = np.argpartition(-scores, count - 1, axis=1)[:, :count]
        ranked = (ids[np.argsort(-row[ids])] for row, ids in zip(scores, best, strict=True))
        return [self.vocabulary.words.take(ids).to_pylist() for ids in ranked]

    @cached_property
    def _words(self) -> WordVectors:
        return WordVectors(self.vocabulary, self.topical, self.positional)

    @cached_property
    def _neighbour_tables(self) -> Floats:
        """The regression is linear, so each token's contribution is worked out only once."""
        tables, at = [], self.topical.shape[1]
        for features in self._words.neighbour_features:
            tables.append(features @ self.weights[at : at + features.shape[1]])
            at += features.shape[1]
        tables[0] += self.bias
        return np.stack(tables)

    @cached_property
    def _fillers(self) -> Floats:
        """The vectors of words that are common enough for theirs to be trusted."""
        count = max(
            LEAST_FILLERS, int(np.count_nonzero(self.vocabulary.frequency >= FILLER_FREQUENCY))
        )
        return unit_rows(self._words.answers()[:count] @ self.axes)

    def _own_vectors(self, words: Ints) -> Floats:
        return unit_rows(
            self.topical[words].astype(np.float32) @ self.axes[: self.topical.shape[1]]
        )


@kernel
def _add_neighbours(vectors: Floats, tables: Floats, rows: Ints) -> None:
    """Add each neighbour's row of its table, and normalize."""
    for i in range(len(vectors)):
        vector = vectors[i]
        for slot in range(len(tables)):
            addend = tables[slot, rows[i, slot]]
            for d in range(len(vector)):
                vector[d] += addend[d]
        square = np.float32(1e-30)
        for d in range(len(vector)):
            square += vector[d] * vector[d]
        vector *= np.float32(1 / np.sqrt(square))


@kernel
def _with_passage_mates(vectors: Floats, passage: Ints) -> Floats:
    """A word tends to keep its sense through a passage, so pull each use towards those near it.

    Mates count by their squared cosine, so that two senses in one passage do not blur each other.
    """
    pulled, dimensions = np.zeros_like(vectors), vectors.shape[1]
    for i in range(len(vectors)):
        own, total = vectors[i], pulled[i]
        for j in range(i + 1, min(i + 1 + MATES, len(vectors))):
            if passage[j] != passage[i]:
                break
            mate, mates_total, cosine = vectors[j], pulled[j], np.float32(0)
            for d in range(dimensions):
                cosine += own[d] * mate[d]
            weight = max(cosine, np.float32(0)) ** 2
            for d in range(dimensions):
                total[d] += weight * mate[d]
                mates_total[d] += weight * own[d]
        square, along = np.float32(0), np.float32(0)
        for d in range(dimensions):
            square += total[d] * total[d]
            along += total[d] * own[d]
        pull = PASSAGE_WEIGHT / np.sqrt(square) if square > 1e-30 else 0.0
        scale = 1 / np.sqrt(1 + 2 * pull * along + pull * pull * square)
        for d in range(dimensions):
            total[d] = np.float32(scale) * own[d] + np.float32(scale * pull) * total[d]
    return pulled
