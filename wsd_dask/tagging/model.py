"""The one model object. Every tag, wherever it is shown, comes from `Model.decide`."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from wsd_dask.arrays import Bools, Floats, Ints, groups_of
from wsd_dask.contexts.classifier import Classifier, Decision
from wsd_dask.contexts.occurrences import Occurrences, Targets, find
from wsd_dask.contexts.student import Student
from wsd_dask.discrimination.clustering import ClusterClassifier, Clustering
from wsd_dask.discrimination.lessons import Step
from wsd_dask.formats.records import Instance
from wsd_dask.identification.identifier import Identifier
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.overrides import Override, Overrides
from wsd_dask.language.spelling import normalize
from wsd_dask.language.tokens import Tokens
from wsd_dask.tagging.pins import LineLabel, Pins


@dataclass(frozen=True, slots=True)
class Tag:
    """One use of a word, ``text[start:end]``, with its likeliest sense."""

    word: str
    sense: str
    probability: float
    document: Any  # the text's position in a list, or its label in a frame's index
    start: int
    end: int


@dataclass(frozen=True, repr=False)
class Model:
    """Finds its words in text, and gives each use a sense.

    `wsd.discover` and `wsd.train` make one, and `wsd.load` reads one from a folder. It pickles, so
    ``bag.map_partitions(model.predict)`` tags a Dask collection of your own.
    """

    inventory: Inventory
    classifier: Classifier
    overrides: Sequence[Override] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # that the user gave, by sense id
    search: Mapping[str, bool] = field(default_factory=dict)  # the options of `Targets`
    labels: Sequence[LineLabel] = ()  # the lines that a user has pinned to senses, oldest first

    def predict(self, texts: Any) -> list[Tag]:
        """Tag every use of the model's words, in this process.

        ``texts`` is a string, a list of them, or a pandas Series or DataFrame. For files, stores
        and Dask collections, see `wsd.tag`.
        """
        from wsd_dask.indexing.memory import documents_of  # slow to load for `wsd pinyin`

        documents, labels = documents_of(texts)
        tokens = self.inventory.tools.tokenize(documents.texts)
        found = find(tokens, self.targets)
        senses, probabilities = best_senses(self.decide(tokens, found), len(found))
        columns = found.target, senses, probabilities, found.document, found.start, found.end
        return [
            Tag(self.words[word], self.senses[word][sense], probability, labels[document], *span)
            for word, sense, probability, document, *span in zip(
                *(column.tolist() for column in columns), strict=True
            )
        ]

    def refine(self, corpus: Any, labels: Any = (), **options: Any) -> Any:
        """Learn from corrections. This model stays as it is, and the result holds the new one.

        ``corpus`` is what the senses were found in. See `wsd.refine`.
        """
        return import_module("wsd_dask").refine(self, corpus, labels=labels, **options)

    def save(self, folder: str | Path) -> None:
        """Write a folder that `wsd.load` and ``wsd tag`` read. An earlier one is kept beside it."""
        from wsd_dask.tagging.folder import save_model

        save_model(self, folder)

    @property
    def is_trained(self) -> bool:
        """Whether the senses are those of labelled data, and not discovered ones."""
        return isinstance(self.classifier, Identifier)

    @property
    def method(self) -> str:
        """Such as ``linear``, ``cloze`` or a pretrained network's name."""
        encoder = self.classifier.encoder
        if self.is_trained or encoder is None:
            return self.classifier.kind
        return getattr(encoder, "name", encoder.kind().rpartition(":")[2])

    @property
    def clusterings(self) -> Sequence[Clustering]:
        """For each word of a discovered model."""
        return self.classifier.clusterings if isinstance(self.classifier, ClusterClassifier) else ()

    def taught(
        self, steps: Mapping[int, tuple[Step, ...]], students: Mapping[int, Student] | None = None
    ) -> "Model":
        """A discovered model in which these words have other steps, or other students."""
        assert isinstance(self.classifier, ClusterClassifier)
        clusterings = [
            replace(own, steps=steps.get(word, own.steps))
            for word, own in enumerate(self.clusterings)
        ]
        students = {**self.classifier.students, **(students or {})}
        classifier = replace(self.classifier, clusterings=clusterings, students=students)
        return replace(self, classifier=classifier)

    @property
    def language(self) -> str:
        return self.inventory.language

    @property
    def words(self) -> list[str]:
        return self.inventory.words

    @cached_property
    def senses(self) -> list[list[str]]:
        """For each word, its senses as tags name them, and then any that only an override gives."""
        given = self._overrides.senses_for(self.words)
        return [
            list(dict.fromkeys([*own, *more])) for own, more in zip(self._named, given, strict=True)
        ]

    @cached_property
    def targets(self) -> Targets:
        forms, version = self.inventory.forms, self.inventory.tokenizer
        return Targets(forms, self.language, version=version, **self.search)

    def __repr__(self) -> str:
        shown = ", ".join(self.words[:5]) + ", …" * (len(self.words) > 5)
        return f"<Model ({self.classifier.kind}, {self.language}) of {shown}>"

    def decide(
        self, tokens: Tokens, found: Occurrences, must_encode: Bools | None = None
    ) -> Iterator[Decision]:
        """The classifier's decisions under the user's names, then overrides, then pinned lines.

        A later decision wins.
        """
        if not len(found):
            return
        for decision in self.classifier.decide(tokens, found, must_encode):
            yield self._merged(decision, found.target[decision.rows]) if self.names else decision
        if overridden := self._overridden(tokens, found):
            words = found.target[list(overridden)].tolist()
            pairs = zip(words, overridden.values(), strict=True)
            senses = np.array([self.senses[word].index(sense) for word, (sense, _) in pairs])
            yield Decision(np.array(list(overridden)), senses, np.eye(senses.max() + 1)[senses])
        if self.labels:
            pinned = self.pinned_senses(tokens, found)
            if len(rows := np.flatnonzero(pinned >= 0)):
                yield Decision(rows, pinned[rows], np.eye(pinned.max() + 1)[pinned[rows]])

    def pinned_senses(self, tokens: Tokens, found: Occurrences) -> Ints:
        """The sense that a label gives each occurrence, or -1."""
        return np.append(self._labelled_senses, -1)[self.pins.find(tokens, found)]

    @cached_property
    def pins(self) -> Pins:
        return Pins(self.labels, self.words)

    def ids_of(self, word: int) -> list[list[str]]:
        """For each of a word's `senses`, the ids of the senses that have this name."""
        named = list(zip(self.inventory.senses[word], self._named[word], strict=True))
        return [[sense for sense, its in named if its == name] for name in self.senses[word]]

    def lineage(self, word: int) -> str:
        """Names the run of `discover` that a word's senses come from. `refine` keeps it."""
        found = self.clusterings[word]
        arrays = found.sense_of, *vars(found.mixture).values()
        content = b"".join(np.asarray(each, np.float32).tobytes() for each in arrays)
        # The letter stops a spreadsheet from taking it for a number.
        return "m" + hashlib.sha256(self.words[word].encode() + content).hexdigest()[:10]

    @cached_property
    def _labelled_senses(self) -> Ints:
        number_of = {
            (self.words[word], sense): number
            for word in self.pins.targets
            for number, ids in enumerate(self.ids_of(word))
            for sense in ids
        }
        return np.array([number_of[label.word, label.sense] for label in self.labels], int)

    def explain(self, tokens: Tokens, found: Occurrences) -> list[str]:
        evidence = self.classifier.explain(tokens, found)
        for row, (_, phrase) in self._overridden(tokens, found).items():
            evidence[row] = f"override {phrase}"
        return evidence

    def answers(self, instances: Sequence[Instance]) -> list[str | None]:
        """A sense for each instance, or none if its word is unknown."""
        answers: list[str | None] = [None] * len(instances)
        for rows, tokens, found in self.inventory.located(instances):
            rows, found = rows[found.target >= 0], found[found.target >= 0]
            senses, _ = best_senses(self.decide(tokens, found), len(found))
            for row, word, sense in zip(rows, found.target, senses, strict=True):
                answers[row] = self.senses[word][sense]
        return answers

    @cached_property
    def _named(self) -> list[list[str]]:
        """Each sense's name. Names that differ in letter case alone take the first spelling."""
        if not self.names:
            return self.inventory.senses
        named = []
        for ids in self.inventory.senses:
            given = [self.names.get(sense, sense) for sense in ids]
            first_spelling = {normalize(name): name for name in reversed(given)}
            named.append([first_spelling[normalize(name)] for name in given])
        return named

    def _merged(self, decision: Decision, words: Ints) -> Decision:
        """Senses with one name are one sense, so their probabilities add up."""
        probabilities = np.zeros_like(decision.probabilities)
        for word, rows in groups_of(words):
            for sense, name in enumerate(self._named[word][: probabilities.shape[1]]):
                merged = self.senses[word].index(name)
                probabilities[rows, merged] += decision.probabilities[rows, sense]
        return replace(decision, sense=probabilities.argmax(axis=1), probabilities=probabilities)

    @cached_property
    def _overrides(self) -> Overrides:
        return Overrides(self.overrides, self.language)

    def _overridden(self, tokens: Tokens, found: Occurrences) -> dict[int, tuple[str, str]]:
        if not self.overrides:
            return {}
        words = [self.words[target] for target in found.target.tolist()]
        return self._overrides.senses(tokens, found, words)


def best_senses(decisions: Iterator[Decision], count: int) -> tuple[Ints, Floats]:
    """Each of so many occurrences' sense, and its probability."""
    senses, probability = np.zeros(count, np.int64), np.ones(count)
    for each in decisions:
        senses[each.rows] = each.sense
        probability[each.rows] = each.probabilities[np.arange(len(each.rows)), each.sense]
    return senses, np.minimum(probability, 1)
