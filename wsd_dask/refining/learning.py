"""Fitting lessons and divisions to a model's labels and a sample of the corpus, on the cluster."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wsd_dask.arrays import Bools, Columns, Floats, Ints, groups_of
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import Batch, InstanceBatch, instance_batches
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.sketches import unit_vectors
from wsd_dask.contexts.student import Student
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.discovery.fitting import sample_for
from wsd_dask.discrimination.clustering import ClusterClassifier
from wsd_dask.discrimination.fitting import Contexts
from wsd_dask.discrimination.lessons import Division, Lesson, SensedVectors, Step, learn
from wsd_dask.discrimination.methods import Method, fit_best
from wsd_dask.discrimination.rounds import run_here
from wsd_dask.discrimination.teaching import teach
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.records import instance_of
from wsd_dask.language.tokens import Tokens
from wsd_dask.tagging.model import Model
from wsd_dask.tagging.pins import NONE

SAMPLE = 2_000  # of a word's contexts; fewer if `discover` had a costly encoder read fewer
LABELS_PER_SENSE = 300  # more are pinned all the same, but would teach nothing new
WORDS_AT_ONCE = 100
LEAST_DIVIDED = 4

Divisions = Mapping[int, Sequence[str]]
"""For some words, the senses to divide. The word's last ids are for the new senses, in order."""


@dataclass(frozen=True)
class SampledUses(Columns):
    """Some occurrences of one word."""

    rows: Any  # as the encoder cut them
    form: Ints
    contexts: SensedVectors
    is_drawn: Bools
    label: Ints  # its number among the model's labels, or -1


@dataclass(frozen=True)
class _Wanted:
    counts: Ints  # of each word's uses
    rates: Floats  # the share of them to draw
    labels: Ints  # those to learn from
    divisions: Divisions
    seed: int


class _Learnt(NamedTuple):
    steps: dict[int, tuple[Step, ...]]
    students: dict[int, Student]


def learn_corrections(
    cluster: Cluster,
    batches: Sequence[Batch],
    model: Model,
    counts: Ints,
    relabelled: Sequence[int],
    divisions: Divisions,
    seed: int,
) -> Model:
    """The model with new steps for the ``relabelled`` words, and for those to divide.

    All of a word's labels are learnt together, in place of its last lesson, so their order and
    the rounds in which they came do not matter.
    """
    model = model.taught({word: _unlearnt(model.clusterings[word].steps) for word in relabelled})
    is_costly = _classifier(model).encoder.is_costly
    are_instances = isinstance(batches[0], InstanceBatch)
    sizes = np.minimum(sample_for(counts, None, is_costly, are_instances=are_instances), SAMPLE)
    words, shared = sorted({*relabelled, *divisions}), cluster.share(model)
    for start in range(0, len(words), WORDS_AT_ONCE):
        wave = words[start : start + WORDS_AT_ONCE]
        rates = np.zeros(len(counts))
        rates[wave] = sizes[wave] / counts[wave]
        labels = _labels_to_learn(model, {model.words[w] for w in wave if w in relabelled})
        wanted = cluster.share(_Wanted(counts, rates, labels, divisions, seed))
        with cluster.stage("learn from corrections"):
            uses = cluster.reduce(_join, cluster.map(_collect, batches, shared, wanted))
            model = model.taught(*cluster.gather(cluster.submit(_fit, uses, shared, wanted)))
    return model


def _classifier(model: Model) -> ClusterClassifier:
    assert isinstance(model.classifier, ClusterClassifier)
    return model.classifier


def _unlearnt(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    return steps[:-1] if steps and isinstance(steps[-1], Lesson) else steps


def _labels_to_learn(model: Model, words: set[str]) -> Ints:
    """Lines that fit no sense have nothing in common, so they teach nothing."""
    by_sense = defaultdict(list)
    for number, label in enumerate(model.labels):
        if label.word in words and model.names.get(label.sense) != NONE:
            by_sense[label.sense].append(number)
    spread = (own[:: -(-len(own) // LABELS_PER_SENSE)] for own in by_sense.values())
    return np.array([*chain(*spread)], np.int64)


def _collect(batch: Batch, model: Model, wanted: _Wanted) -> dict[int, SampledUses]:
    tokens, found = batch.search(model.targets)
    found = found[wanted.rates[found.target] > 0]
    label = model.pins.find(tokens, found)
    ticket = _classifier(model).encoder.tickets(tokens, found, batch.first_document, wanted.seed)
    is_drawn, is_wanted = ticket < wanted.rates[found.target], np.isin(label, wanted.labels)
    # Uses that share a ticket are encoded together, as they are when the corpus is tagged.
    rows = is_drawn | np.isin(ticket, ticket[is_wanted])
    return _encode(model, tokens, found[rows], is_drawn[rows], label[rows])


def _own_examples(model: Model, numbers: Ints) -> list[dict[int, SampledUses]]:
    """Labelled lines that the corpus lacks, encoded from their own text."""
    labels = (model.labels[number] for number in numbers)
    instances = [replace(instance_of(vars(label)), word=label.word) for label in labels]
    parts = []
    for batch in instance_batches(instances, model.words, model.inventory.user_dictionary):
        tokens, found = batch.search(model.targets)
        own = numbers[batch.first_document :][: len(found)]
        parts.append(_encode(model, tokens, found, np.zeros(len(own), bool), own))
    return parts


def _encode(
    model: Model, tokens: Tokens, found: Occurrences, is_drawn: Bools, label: Ints
) -> dict[int, SampledUses]:
    classifier, encoded = _classifier(model), {}
    cut = classifier.encoder.cutter(tokens)
    for word, own in groups_of(found.target):
        rows = cut(found[own])
        block = classifier.encoder.encode(rows, classifier.encoder_targets[word])
        probabilities = classifier.clusterings[word].probabilities(block)[0].T
        contexts = SensedVectors(unit_vectors(block), probabilities)
        encoded[word] = SampledUses(rows, found.form[own], contexts, is_drawn[own], label[own])
    return encoded


def _join(parts: list[dict[int, SampledUses]]) -> dict[int, SampledUses]:
    words = {word for part in parts for word in part}
    return {w: SampledUses.concatenate([part[w] for part in parts if w in part]) for w in words}


def _fit(seen: dict[int, SampledUses], model: Model, wanted: _Wanted) -> _Learnt:
    found = np.concatenate([[], *(uses.label for uses in seen.values())])
    seen = _join([seen, *_own_examples(model, np.setdiff1d(wanted.labels, found))])
    classifier, learnt = _classifier(model), _Learnt({}, {})
    for word, uses in seen.items():
        clustering = classifier.clusterings[word]
        learnt.steps[word] = (*clustering.steps, *_new_steps(model, word, uses, wanted))
        if word in classifier.students and isinstance(classifier.encoder, TextEncoder):
            # The student sees the labelled lines too, and learns anew when to ask the encoder.
            block = Vectors.centre(uses.contexts.vectors.copy())
            contexts = Contexts(block, uses.form, partial(classifier.encoder.glance, uses.rows))
            teaching = teach(replace(clustering, steps=learnt.steps[word]), wanted.counts[word])
            learnt.students[word] = (
                run_here(teaching, [contexts]).value or classifier.students[word]
            )
    return learnt


def _new_steps(model: Model, word: int, uses: SampledUses, wanted: _Wanted) -> list[Step]:
    divided = wanted.divisions.get(word, ())
    undivided = len(model.inventory.senses[word]) - len(divided)
    # A corpus of a few long documents may leave the sample empty.
    sample = uses[uses.is_drawn] if uses.is_drawn.any() else uses
    numbers, first = np.unique(uses.label, return_index=True)
    labelled = uses[first[np.isin(numbers, wanted.labels)]]
    steps: list[Step] = []
    if len(labelled):
        labels = _senses_labelled(model, word, labelled)
        steps.append(learn(sample.contexts, sample.label < 0, labelled.contexts, labels, undivided))
    for new, sense in enumerate(divided, undivided):
        steps.append(_divide(model, word, sense, new, sample, steps, wanted.seed))
    return steps


def _namesakes(model: Model, word: int, sense: str) -> Ints:
    """The numbers of the word's senses that are merged with this one, and its own."""
    ids = model.inventory.senses[word]
    return np.array(
        [ids.index(each) for group in model.ids_of(word) if sense in group for each in group]
    )


def _senses_labelled(model: Model, word: int, labelled: SampledUses) -> Ints:
    """Of several senses that are merged, a label means the one that fits its line best."""
    probabilities = labelled.contexts.probabilities
    padded = np.pad(probabilities, [(0, 0), (0, len(model.inventory.senses[word]))])
    choices = (_namesakes(model, word, model.labels[number].sense) for number in labelled.label)
    return np.array([own[row[own].argmax()] for own, row in zip(choices, padded, strict=True)])


def _divide(
    model: Model, word: int, sense: str, new: int, sample: SampledUses, steps: list[Step], seed: int
) -> Division:
    """In two, as ``discover --senses 2`` would. The part with more pinned lines keeps the id."""
    vectors, probabilities = sample.contexts.vectors, sample.contexts.probabilities
    for step in steps:
        probabilities = step.apply(vectors, probabilities)
    divided = _namesakes(model, word, sense)
    is_own = np.isin(probabilities.argmax(axis=1), divided)
    own, goes = vectors[is_own], np.zeros(0, bool)
    if len(np.unique(own, axis=0)) >= LEAST_DIVIDED:
        block = Vectors.centre(own.copy())
        method = Method("merge", 2, (seed,), thresholds=_classifier(model).encoder.thresholds())
        if halves := run_here(fit_best(method), [Contexts(block, sample.form[is_own])]).value:
            goes = halves.probabilities(block)[0].argmax(axis=0) == 1
    if goes.all() or not goes.any():
        raise WsdError(f"{sense} has too few different lines to divide. Label some instead.")
    is_pinned = sample.label[is_own] >= 0
    if is_pinned[goes].sum() > is_pinned[~goes].sum():
        goes = ~goes
    return Division.between(divided, new, own, goes)
