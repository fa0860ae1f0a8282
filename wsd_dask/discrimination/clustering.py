"""What discovery leaves to decide senses with: an encoder, and a clustering for each word."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np

from wsd_dask.arrays import Bools, Floats, Ints, State, groups_of, prefixed
from wsd_dask.contexts.blocks import Block, Vectors
from wsd_dask.contexts.classifier import Decision
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.passages import passages
from wsd_dask.contexts.sketches import unit_vectors
from wsd_dask.contexts.student import Student, doubt
from wsd_dask.contexts.text_encoder import Calibration, TextEncoder
from wsd_dask.discrimination.correlated import FullGaussian, TiedGaussian
from wsd_dask.discrimination.em import Mixture, posteriors
from wsd_dask.discrimination.gaussian import Gaussian
from wsd_dask.discrimination.kmeans import KMeans
from wsd_dask.discrimination.lessons import Step
from wsd_dask.discrimination.merging import Clusters
from wsd_dask.discrimination.naive_bayes import NaiveBayes
from wsd_dask.errors import WsdError
from wsd_dask.language.tokens import Tokens

ROWS_AT_ONCE = 8_192
GLANCES_AT_ONCE = 2_048

_MIXTURES = {
    cls.__name__: cls
    for cls in (Clusters, KMeans, Gaussian, TiedGaussian, FullGaussian, NaiveBayes)
}


@dataclass(frozen=True)
class Clustering:
    """A mixture whose components are grouped into senses, and what a user has taught it since."""

    mixture: Mixture
    sense_of: Ints  # (R, K)
    steps: tuple[Step, ...] = ()  # only a clustering of one restart has any

    def restarts(self, which: Any) -> "Clustering":
        return Clustering(self.mixture.restarts(which), self.sense_of[which])

    def probabilities(self, block: Block) -> Floats:
        """P(sense | context), (R, senses, n)."""
        members = self.sense_of[:, None, :] == np.arange(self.sense_of.max() + 1)[:, None]
        found = members.astype(np.float32) @ posteriors(self.mixture, block)
        if not self.steps:
            return found
        vectors, taught = unit_vectors(block), found[0].T
        for step in self.steps:
            taught = step.apply(vectors, taught)
        return taught.T[None]

    @property
    def senses(self) -> int:
        return self.steps[-1].senses if self.steps else int(self.sense_of.max()) + 1


@dataclass(frozen=True)
class ClusterClassifier:
    encoder: Encoder[Any]
    clusterings: Sequence[Clustering]  # for each of the model's words, of one restart
    encoder_targets: Sequence[int]  # the number that the encoder knows each word by
    students: Mapping[int, Student] = field(default_factory=dict)  # for some of the words
    is_exact: bool = False  # whether the students are passed over

    kind: ClassVar[str] = "discovered"

    def decide(
        self, tokens: Tokens, found: Occurrences, must_encode: Bools | None = None
    ) -> Iterator[Decision]:
        cut, passage = self.encoder.cutter(tokens), passages(tokens, found, 0)
        for word, rows in groups_of(found.target):
            clustering = self.clusterings[word]
            if clustering.senses == 1:
                rows = rows[:0] if must_encode is None else rows[must_encode[rows]]
            for run in _runs_of_passages(rows, passage[rows]):
                block = self._encode(cut(found[run]), word)
                probabilities = clustering.probabilities(block)[0].T
                yield Decision(run, probabilities.argmax(axis=1), probabilities, block)

    def exact(self) -> Self:
        """One whose encoder reads every use, so that no vector is an estimate."""
        return replace(self, is_exact=True)

    def _encode(self, rows: Any, word: int) -> Block:
        encoder, student = self.encoder, self.students.get(word)
        if self.is_exact or student is None or not isinstance(encoder, TextEncoder):
            return encoder.encode(rows, self.encoder_targets[word])
        runs = (rows[at : at + GLANCES_AT_ONCE] for at in range(0, len(rows), GLANCES_AT_ONCE))
        vectors = np.concatenate([student.estimate(encoder.glance(run).features()) for run in runs])
        probabilities = self.clusterings[word].probabilities(Vectors.centre(vectors.copy()))[0].T
        if (is_doubtful := doubt(probabilities) > student.most_doubt).any():
            vectors[is_doubtful] = encoder.vectors(rows[is_doubtful])
        return Vectors.centre(vectors)

    def explain(self, tokens: Tokens, found: Occurrences) -> list[str]:
        raise WsdError("Only a trained model gives --evidence. For senses, see its report.html.")

    def state(self) -> State:
        words = []
        arrays: dict[str, np.ndarray] = {}
        for number, clustering in enumerate(self.clusterings):
            parameters = vars(clustering.mixture).items()
            arrays |= prefixed(str(number), {name: np.atleast_1d(v) for name, v in parameters})
            words.append(
                {
                    "target": self.encoder_targets[number],
                    "mixture": type(clustering.mixture).__name__,
                    "sense_of": clustering.sense_of.tolist(),
                }
            )
        for number, student in self.students.items():
            parameters = vars(student).items()
            arrays |= prefixed(f"student-{number}", {n: np.atleast_1d(v) for n, v in parameters})
        # Here, and not with the encoder, because a user's own may save itself in its own way.
        if isinstance(self.encoder, TextEncoder) and self.encoder.calibration:
            arrays |= prefixed("calibration", self.encoder.calibration.arrays())
        return State({"words": words}, arrays)

    @classmethod
    def from_state(cls, state: State, inventory: object, encoder: Encoder[Any]) -> Self:
        words = state.settings["words"]
        owned: dict[str, dict[str, Any]] = defaultdict(dict)
        for path, array in state.arrays.items():
            owner, name = path.split("/")
            owned[owner][name] = array
        parameters = [owned[str(number)] for number in range(len(words))]
        students = {n: Student(**own) for n in range(len(words)) if (own := owned[f"student-{n}"])}
        if isinstance(encoder, TextEncoder) and owned["calibration"]:
            encoder = encoder.calibrated(Calibration.from_arrays(owned["calibration"]))
        clusterings = [
            Clustering(_MIXTURES[word["mixture"]](**own), np.array(word["sense_of"]))
            for word, own in zip(words, parameters, strict=True)
        ]
        return cls(encoder, clusterings, [word["target"] for word in words], students)


def _runs_of_passages(rows: Ints, passage: Ints) -> Iterator[Ints]:
    """The rows in runs of bounded length, which never divide a passage."""
    cuts = np.unique(np.searchsorted(passage, passage[::ROWS_AT_ONCE]))
    return (rows[start:stop] for start, stop in pairwise([*cuts, len(rows)]))
