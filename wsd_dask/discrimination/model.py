"""The model that discovery leaves: an encoder, and a mixture for each word."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from wsd_dask.arrays import Floats, Ints, groups_of
from wsd_dask.contexts.blocks import Block
from wsd_dask.contexts.encoder import Encoder, encoder_class
from wsd_dask.contexts.occurrences import Occurrences, Targets
from wsd_dask.contexts.windows import View, passages
from wsd_dask.discrimination.correlated import FullGaussian, TiedGaussian
from wsd_dask.discrimination.em import Mixture, posteriors
from wsd_dask.discrimination.gaussian import Gaussian
from wsd_dask.discrimination.kmeans import KMeans
from wsd_dask.discrimination.merging import Clusters
from wsd_dask.discrimination.naive_bayes import NaiveBayes
from wsd_dask.language.tokens import Tokens

KIND = "discovered"
ROWS_AT_ONCE = 8_192

_MIXTURES = {
    cls.__name__: cls
    for cls in (Clusters, KMeans, Gaussian, TiedGaussian, FullGaussian, NaiveBayes)
}


@dataclass(frozen=True)
class Clustering:
    """A mixture whose components are grouped into senses."""

    mixture: Mixture
    sense_of: Ints  # (R, K)

    def restarts(self, which: Any) -> "Clustering":
        return Clustering(self.mixture.restarts(which), self.sense_of[which])

    def probabilities(self, block: Block) -> Floats:
        """P(sense | context), (R, senses, n)."""
        members = self.sense_of[:, None, :] == np.arange(self.sense_of.max() + 1)[:, None]
        return members.astype(np.float32) @ posteriors(self.mixture, block)

    def decide(self, block: Block) -> tuple[Ints, Floats]:
        """Each context's sense and its probability, by the first restart."""
        probabilities = self.probabilities(block)[0]
        return probabilities.argmax(axis=0), np.minimum(probabilities.max(axis=0), 1)


@dataclass(frozen=True)
class WordModel:
    word: str
    forms: list[str]
    senses: list[str]
    clustering: Clustering
    target: int  # the number that the encoder knows it by


@dataclass(frozen=True)
class DiscoveredModel:
    encoder: Encoder
    entries: Sequence[WordModel]
    language: str
    user_dictionary: tuple[str, ...]
    whole_words: bool

    @property
    def words(self) -> list[str]:
        return [entry.word for entry in self.entries]

    @property
    def targets(self) -> Targets:
        return Targets([entry.forms for entry in self.entries], self.language, self.whole_words)

    @property
    def senses(self) -> list[list[str]]:
        return [entry.senses for entry in self.entries]

    def predict(self, tokens: Tokens, occurrences: Occurrences) -> tuple[Ints, Floats]:
        return self.decide(self.encoder.lens.over(tokens), occurrences)

    def decide(self, view: View, occurrences: Occurrences) -> tuple[Ints, Floats]:
        senses, probability = np.zeros(len(occurrences), np.int64), np.ones(len(occurrences))
        passage = passages(view.tokens, occurrences, 0)
        for number, rows in groups_of(occurrences.target):
            entry = self.entries[number]
            if len(entry.senses) > 1:
                for run in _runs_of_passages(rows, passage[rows]):
                    block = self.encoder.encode(view.cut(occurrences[run]), entry.target)
                    senses[run], probability[run] = entry.clustering.decide(block)
        return senses, probability

    def to_saved(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays = {f"encoder/{name}": array for name, array in self.encoder.to_arrays().items()}
        words = []
        for number, entry in enumerate(self.entries):
            mixture = entry.clustering.mixture
            arrays |= {f"{number}/{name}": np.atleast_1d(v) for name, v in vars(mixture).items()}
            words.append(
                {
                    "word": entry.word,
                    "forms": entry.forms,
                    "senses": entry.senses,
                    "target": entry.target,
                    "mixture": type(mixture).__name__,
                    "sense_of": entry.clustering.sense_of.tolist(),
                }
            )
        description = {
            "language": self.language,
            "user_dictionary": self.user_dictionary,
            "whole_words": self.whole_words,
            "encoder": self.encoder.kind,
            "words": words,
        }
        return description, arrays

    @classmethod
    def from_saved(
        cls, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> "DiscoveredModel":
        owned: dict[str, dict[str, Any]] = {}
        for path, array in arrays.items():
            owner, name = path.split("/")
            owned.setdefault(owner, {})[name] = array
        entries = []
        for number, word in enumerate(description["words"]):
            mixture = _MIXTURES[word["mixture"]](**owned[str(number)])
            clustering = Clustering(mixture, np.array(word["sense_of"]))
            entries.append(
                WordModel(word["word"], word["forms"], word["senses"], clustering, word["target"])
            )
        encoder = encoder_class(description["encoder"]).from_arrays(owned["encoder"])
        language, dictionary = description["language"], tuple(description["user_dictionary"])
        return cls(encoder, entries, language, dictionary, description.get("whole_words", False))


def _runs_of_passages(rows: Ints, passage: Ints) -> Iterator[Ints]:
    """The rows in runs of bounded length, which never divide a passage."""
    cuts = np.unique(np.searchsorted(passage, passage[::ROWS_AT_ONCE]))
    return (rows[start:stop] for start, stop in pairwise([*cuts, len(rows)]))
