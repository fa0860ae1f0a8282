"""Fitting a model to the targets of a corpus, on the cluster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.balance import Balance
from wsd_dask.contexts.building import EncoderSettings, build_encoder
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.sampling import Sampling
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.discovery.targets import Subject
from wsd_dask.discrimination.clustering import ClusterClassifier, Clustering
from wsd_dask.discrimination.fitting import on_blocks, run_for_words
from wsd_dask.discrimination.methods import Method, fit_best
from wsd_dask.discrimination.rounds import Outcome, Procedure
from wsd_dask.errors import WsdError
from wsd_dask.identification.inventory import Inventory
from wsd_dask.store import Store
from wsd_dask.tagging.model import Model


@dataclass(frozen=True)
class Discovered:
    model: Future  # a `Model` of the words that did not fail, for this job's use
    subject: Subject  # of those words
    counts: Ints  # of their occurrences
    failed: dict[str, str]  # why each other word has no senses

    def fetch_model(self, cluster: Cluster) -> Model:
        """The model, cut loose from the job's store."""
        return cluster.gather(cluster.submit(_detached, self.model))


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
) -> Discovered:
    """Cluster about ``sample`` uses of each target. The encoder learns from the ``background``."""
    counts, needed = subject.count(cluster), method.senses or 1
    failed = {
        word: subject.explain_shortage(cluster, word, count, needed)
        for word, count in zip(subject.forms, counts, strict=True)
        if count < needed
    }
    _stop_if_none_left(subject, failed)
    counts = np.where(counts < needed, 0, counts)
    batches, targets = subject.batches(), subject.targets
    evenly = Balance.of(cluster, batches, targets, balance, sample) if balance else None
    encoder = build_encoder(cluster, background, settings, batches, targets)
    sampling = Sampling(batches, targets, encoder, counts, sample, seed, evenly)
    procedure = partial(_fit, replace(method, thresholds=encoder.thresholds))
    outcomes = run_for_words(
        cluster, "fit senses", sampling, dict.fromkeys(range(len(counts)), procedure)
    )

    words, clusterings = list(subject.forms), {}
    for target, word in enumerate(words):
        outcome = outcomes.get(target, Outcome(failure="its sample is empty. Raise --sample."))
        if outcome.value is None:
            failed.setdefault(word, outcome.failure or "")
        else:
            clusterings[target] = outcome.value
    _stop_if_none_left(subject, failed)
    subject = subject.only([words[target] for target in clusterings])
    inventory = _inventory(subject, list(clusterings.values()))
    parts = cluster.share((inventory, clusterings, subject.search))
    model = cluster.submit(_assemble, encoder.future, parts)
    return Discovered(model, subject, counts[list(clusterings)], failed)


def failure_message(word: str, reason: str) -> str:
    return f"No senses for '{word}': {reason}"


def _fit(method: Method) -> Procedure[Clustering]:
    return on_blocks(fit_best(method))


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
    encoder: Encoder[Any], parts: tuple[Inventory, dict[int, Clustering], dict[str, Any]]
) -> Model:
    inventory, clusterings, search = parts
    classifier = ClusterClassifier(encoder, list(clusterings.values()), list(clusterings))
    return Model(inventory, classifier, search=search)


def _detached(model: Model) -> Model:
    classifier = model.classifier
    if isinstance(classifier, ClusterClassifier) and isinstance(classifier.encoder, TextEncoder):
        classifier = replace(classifier, encoder=classifier.encoder.for_job(None))
    return replace(model, classifier=classifier)
