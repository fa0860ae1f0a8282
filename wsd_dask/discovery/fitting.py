"""Fitting a model to the targets of a corpus, on the cluster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.balance import Balance
from wsd_dask.contexts.building import EncoderSettings, build_encoder
from wsd_dask.contexts.embedding import embed_all
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.sampling import Sampling
from wsd_dask.contexts.student import Student
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.discovery.calibration import with_calibration
from wsd_dask.discovery.targets import Subject
from wsd_dask.discrimination.clustering import ClusterClassifier, Clustering
from wsd_dask.discrimination.fitting import run_for_words
from wsd_dask.discrimination.methods import Method, fit_best
from wsd_dask.discrimination.rounds import Outcome, Procedure
from wsd_dask.discrimination.teaching import READ_IN_FULL, sample_sizes, teach
from wsd_dask.errors import WsdError
from wsd_dask.identification.inventory import Inventory
from wsd_dask.store import Store
from wsd_dask.tagging.model import Model

DEFAULT_SAMPLE = 5_000


class _Fitted(NamedTuple):
    clustering: Clustering
    student: Student | None


@dataclass(frozen=True)
class Discovered:
    model: Future  # a `Model` of the words that did not fail, for this job's use
    subject: Subject  # of those words
    counts: Ints  # of their occurrences
    failed: dict[str, str]  # why each other word has no senses

    def fetch_model(self, cluster: Cluster) -> Model:
        """The model, cut loose from the job's store."""
        return cluster.gather(cluster.submit(detached, self.model))


def discover_senses(
    cluster: Cluster,
    subject: Subject,
    background: Store,
    settings: EncoderSettings,
    method: Method,
    *,
    sample: int | None,
    seed: int,
    balance: Sequence[str] = (),
    exact: bool = False,
) -> Discovered:
    """Cluster about ``sample`` uses of each target: 0 for all, or None for the encoder's default.

    The encoder learns from the ``background``. Unless ``exact``, a text encoder leaves most uses of
    a common word to a student.
    """
    counts, needed = subject.count(cluster), method.senses or 1
    failed = {
        word: subject.explain_shortage(cluster, word, count, needed)
        for word, count in zip(subject.forms, counts, strict=True)
        if count < needed
    }
    _stop_if_none_left(subject, failed)
    counts = np.where(counts < needed, 0, counts)
    batches, targets = subject.batches(), subject.targets
    settings = with_calibration(cluster, background, settings)
    encoder = build_encoder(cluster, background, settings, batches, targets)
    exact = exact or bool(subject.instances)
    cap = sample_for(counts, sample, encoder.is_costly, are_instances=bool(subject.instances))
    evenly = Balance.of(cluster, batches, targets, balance, cap) if balance else None
    sampling = Sampling(batches, targets, encoder, counts, cap, seed, evenly)
    is_taught = encoder.is_costly & (counts > np.maximum(READ_IN_FULL, cap))
    if encoder.is_costly and (is_whole := (exact | ~is_taught) & (counts > sampling.sizes)).any():
        embed_all(cluster, replace(sampling, counts=counts * is_whole, cap=None, balance=None))
    fit = partial(_fit, replace(method, thresholds=encoder.thresholds))
    procedures = {n: partial(fit, int(uses)) for n, uses in enumerate(counts * is_taught)}
    outcomes = run_for_words(cluster, "fit senses", sampling, procedures)

    words, fitted = list(subject.forms), {}
    for target, word in enumerate(words):
        outcome = outcomes.get(target, Outcome(failure="its sample is empty. Raise --sample."))
        if outcome.value is None:
            failed.setdefault(word, outcome.failure or "")
        else:
            fitted[target] = outcome.value
    _stop_if_none_left(subject, failed)
    subject = subject.only([words[target] for target in fitted])
    inventory = _inventory(subject, [each.clustering for each in fitted.values()])
    parts = cluster.share((inventory, fitted, subject.search))
    model = cluster.submit(_assemble, encoder.future, parts, exact)
    return Discovered(model, subject, counts[list(fitted)], failed)


def failure_message(word: str, reason: str) -> str:
    return f"No senses for '{word}': {reason}"


def sample_for(counts: Ints, sample: int | None, is_costly: bool, *, are_instances: bool) -> Ints:
    """How many uses of each word to draw."""
    if sample is not None:
        return np.minimum(counts, sample or counts)
    if not is_costly:
        return np.minimum(counts, DEFAULT_SAMPLE)
    return np.minimum(counts, READ_IN_FULL if are_instances else sample_sizes(counts))


def _fit(method: Method, uses_to_estimate: int) -> Procedure[_Fitted]:
    clustering = yield from fit_best(method)
    student = (yield from teach(clustering, uses_to_estimate)) if uses_to_estimate else None
    return _Fitted(clustering, student)


def _stop_if_none_left(subject: Subject, failed: dict[str, str]) -> None:
    if len(failed) == len(subject.forms):
        raise WsdError("\n".join(failure_message(*entry) for entry in list(failed.items())[:10]))


def _inventory(subject: Subject, clusterings: list[Clustering]) -> Inventory:
    store, words = subject.store, list(subject.forms)
    senses = [
        [f"{word}.{number + 1}" for number in range(clustering.senses)]
        for word, clustering in zip(words, clusterings, strict=True)
    ]
    forms = list(subject.forms.values())
    return Inventory(store.language, store.user_dictionary, words, forms, senses, store.tokenizer)


def _assemble(
    encoder: Encoder[Any], parts: tuple[Inventory, dict[int, _Fitted], dict[str, Any]], exact: bool
) -> Model:
    inventory, fitted, search = parts
    clusterings = [each.clustering for each in fitted.values()]
    students = {word: each.student for word, each in enumerate(fitted.values()) if each.student}
    classifier = ClusterClassifier(encoder, clusterings, list(fitted), students, exact)
    return Model(inventory, classifier, search=search)


def detached(model: Model) -> Model:
    classifier = model.classifier
    if isinstance(classifier, ClusterClassifier) and isinstance(classifier.encoder, TextEncoder):
        classifier = replace(classifier, encoder=classifier.encoder.for_job(None), is_exact=False)
    return replace(model, classifier=classifier)
