"""Fitting lessons and divisions to a model's labels and a sample of the corpus, on the cluster."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from wsd_dask.arrays import Bools, Columns, Floats, Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import Batch, instance_batches
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.passages import lottery, passages
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.discrimination.lessons import Division, Examples, Lesson, Step, learn, unit_vectors
from wsd_dask.discrimination.methods import Method, fit_best
from wsd_dask.discrimination.rounds import run_here
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.records import instance_of
from wsd_dask.tagging.model import Model
from wsd_dask.tagging.pins import NONE

SAMPLE, TEXT_SAMPLE = 2_000, 500  # contexts of a word; a text encoder has read so many already
LABELS_PER_SENSE = 300  # more are pinned all the same, but would teach nothing new
WORDS_AT_ONCE = 100
LEAST_DIVIDED = 4

Divisions = Mapping[int, Sequence[str]]
"""For some words, the senses to divide. The word's last ids are for the new senses, in order."""


@dataclass(frozen=True)
class Uses(Columns):
    """Some occurrences of one word."""

    examples: Examples
    is_drawn: Bools
    label: Ints  # its number among the model's labels, or -1


@dataclass(frozen=True)
class _Wanted:
    rates: Floats  # the share of each word's uses to draw
    labels: Ints  # those to learn from
    seed: int


def teach(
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
    size = TEXT_SAMPLE if isinstance(model.classifier.encoder, TextEncoder) else SAMPLE
    words, shared = sorted({*relabelled, *divisions}), cluster.share(model)
    steps: dict[int, tuple[Step, ...]] = {}
    for start in range(0, len(words), WORDS_AT_ONCE):
        wave = words[start : start + WORDS_AT_ONCE]
        rates = np.zeros(len(counts))
        rates[wave] = size / counts[wave]
        taught = {model.words[word] for word in wave if word in relabelled}
        wanted = _Wanted(rates, _labels_to_learn(model, taught), seed)
        with cluster.stage("learn from corrections"):
            uses = cluster.reduce(_join, cluster.map(_collect, batches, shared, wanted))
            job = cluster.share((wanted, divisions))
            steps |= cluster.gather(cluster.submit(_fit, uses, shared, job))
    return model.taught(steps)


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


def _collect(batch: Batch, model: Model, wanted: _Wanted) -> dict[int, Uses]:
    tokens, found = batch.search(model.targets)
    found = found[wanted.rates[found.target] > 0]
    label = model.pins.find(tokens, found)
    ticket = lottery(passages(tokens, found, batch.first_document), wanted.seed)
    is_drawn, is_wanted = ticket < wanted.rates[found.target], np.isin(label, wanted.labels)
    # Uses that share a ticket are encoded together, as they are when the corpus is tagged.
    rows = np.flatnonzero(is_drawn | np.isin(ticket, ticket[is_wanted]))
    parts = []
    for each in model.classifier.decide(tokens, found[rows], np.ones(len(rows), bool)):
        assert each.block is not None
        own = rows[each.rows]
        uses = Uses(
            Examples(unit_vectors(each.block), each.probabilities), is_drawn[own], label[own]
        )
        parts.append({int(found.target[own[0]]): uses[(is_drawn | is_wanted)[own]]})
    return _join(parts)


def _join(parts: list[dict[int, Uses]]) -> dict[int, Uses]:
    words = {word for part in parts for word in part}
    return {w: Uses.concatenate([part[w] for part in parts if w in part]) for w in words}


def _fit(
    seen: dict[int, Uses], model: Model, job: tuple[_Wanted, Divisions]
) -> dict[int, tuple[Step, ...]]:
    wanted, divisions = job
    found = np.concatenate([[], *(uses.label for uses in seen.values())])
    seen = _join([seen, *_own_examples(model, np.setdiff1d(wanted.labels, found))])
    fitted = {}
    for word, uses in seen.items():
        ids, divided = model.inventory.senses[word], divisions.get(word, ())
        # A corpus of a few long documents may leave the sample empty.
        sample = uses[uses.is_drawn] if uses.is_drawn.any() else uses
        numbers, first = np.unique(uses.label, return_index=True)
        labelled = uses[first[np.isin(numbers, wanted.labels)]]
        steps: list[Step] = []
        if len(labelled):
            labels = _senses_labelled(model, word, labelled)
            count = len(ids) - len(divided)
            steps.append(learn(sample.examples, sample.label < 0, labelled.examples, labels, count))
        for new, sense in enumerate(divided, len(ids) - len(divided)):
            steps.append(_divide(model, word, sense, new, sample, steps, wanted.seed))
        fitted[word] = (*model.clusterings[word].steps, *steps)
    return fitted


def _own_examples(model: Model, numbers: Ints) -> list[dict[int, Uses]]:
    """Labelled lines that the corpus lacks, encoded from their own text."""
    instances = [
        replace(instance_of(vars(model.labels[number])), word=model.labels[number].word)
        for number in numbers
    ]
    parts = []
    for batch in instance_batches(instances, model.words, model.inventory.user_dictionary):
        tokens, found = batch.search(model.targets)
        for each in model.classifier.decide(tokens, found, np.ones(len(found), bool)):
            assert each.block is not None
            examples = Examples(unit_vectors(each.block), each.probabilities)
            label = numbers[batch.first_document + each.rows]
            parts.append({int(found.target[each.rows[0]]): Uses(examples, label < 0, label)})
    return parts


def _namesakes(model: Model, word: int, sense: str) -> Ints:
    """The numbers of the word's senses that are merged with this one, and its own."""
    ids = model.inventory.senses[word]
    return np.array(
        [ids.index(each) for group in model.ids_of(word) if sense in group for each in group]
    )


def _senses_labelled(model: Model, word: int, labelled: Uses) -> Ints:
    """Of several senses that are merged, a label means the one that fits its line best."""
    probabilities = labelled.examples.probabilities
    padded = np.pad(probabilities, [(0, 0), (0, len(model.inventory.senses[word]))])
    choices = (_namesakes(model, word, model.labels[number].sense) for number in labelled.label)
    return np.array([own[row[own].argmax()] for own, row in zip(choices, padded, strict=True)])


def _divide(
    model: Model, word: int, sense: str, new: int, sample: Uses, steps: list[Step], seed: int
) -> Division:
    """In two, as ``discover --senses 2`` would. The part with more pinned lines keeps the id."""
    vectors, probabilities = sample.examples.vectors, sample.examples.probabilities
    for step in steps:
        probabilities = step.apply(vectors, probabilities)
    divided = _namesakes(model, word, sense)
    is_own = np.isin(probabilities.argmax(axis=1), divided)
    own, goes = vectors[is_own], np.zeros(0, bool)
    assert model.classifier.encoder is not None
    if len(np.unique(own, axis=0)) >= LEAST_DIVIDED:
        block = Vectors.centre(own.copy())
        method = Method("merge", 2, (seed,), thresholds=model.classifier.encoder.thresholds())
        if halves := run_here(fit_best(method), [block]).value:
            goes = halves.probabilities(block)[0].argmax(axis=0) == 1
    if goes.all() or not goes.any():
        raise WsdError(f"{sense} has too few different lines to divide. Label some instead.")
    is_pinned = sample.label[is_own] >= 0
    if is_pinned[goes].sum() > is_pinned[~goes].sum():
        goes = ~goes
    return Division.between(divided, new, own, goes)
