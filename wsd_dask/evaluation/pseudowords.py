"""Fitting and scoring models on pseudowords, whose true senses are the words that were replaced."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import corpus_batches
from wsd_dask.contexts.blocks import Bags, Vectors
from wsd_dask.contexts.building import EncoderSettings, build_encoder
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.sampling import Sampling
from wsd_dask.discrimination.clustering import Clustering
from wsd_dask.discrimination.fitting import Contexts, run_for_words
from wsd_dask.discrimination.linkage import MOST_CONTEXTS
from wsd_dask.discrimination.methods import Method, Runs, fit_contexts, fit_runs
from wsd_dask.discrimination.naive_bayes import NaiveBayes
from wsd_dask.discrimination.rounds import Outcome, Procedure, run_here, timed
from wsd_dask.evaluation.metrics import contingency
from wsd_dask.language.conflation import pseudoword_name
from wsd_dask.store import Store

HALVES = -1  # stands in a method for "as many senses as the pseudoword has halves"


@dataclass(frozen=True)
class Pseudoword:
    halves: tuple[str, ...]
    train: list[int]  # the frequency of each half
    test: list[int]

    @property
    def name(self) -> str:
        return pseudoword_name(self.halves)


@dataclass(frozen=True)
class PseudowordTrial:
    """All the runs of one method on one pseudoword. Tables count (runs, halves, clusters)."""

    runs: Runs
    cpu_seconds: float
    train: Ints
    test: Ints | None = None

    @property
    def informants(self) -> int | None:
        mixture = self.runs.clustering.mixture
        return len(mixture.informants) if isinstance(mixture, NaiveBayes) else None


def disjoint_sets(pseudowords: Sequence[Pseudoword]) -> list[list[Pseudoword]]:
    """Sets that can each be conflated at once, because no word is in two of their members."""
    sets: list[list[Pseudoword]] = []
    for each in pseudowords:
        free = (s for s in sets if not any(set(each.halves) & set(other.halves) for other in s))
        if (home := next(free, None)) is None:
            sets.append(home := [])
        home.append(each)
    return sets


def run_trials(
    cluster: Cluster,
    train: Store,
    test: Store,
    pseudowords: Sequence[Pseudoword],
    settings: EncoderSettings,
    methods: Sequence[Method],
) -> list[Outcome[list[PseudowordTrial]]]:
    """For each pseudoword, a trial of each method. They all share one encoding of the contexts."""
    halves = [each.halves for each in pseudowords]
    targets = Targets(halves, train.language, whole_words=True, version=train.tokenizer)
    batches = corpus_batches(train.segments)
    encoder = build_encoder(cluster, train, settings, batches, targets)
    counts = np.array([sum(each.train) for each in pseudowords])
    sampling = Sampling(
        batches, targets, encoder, counts, MOST_CONTEXTS if encoder.is_costly else None
    )
    methods = [replace(method, thresholds=encoder.thresholds) for method in methods]
    fits = {n: partial(_fit, methods, len(each.halves)) for n, each in enumerate(pseudowords)}
    models = ", ".join(dict.fromkeys(method.model for method in methods))
    outcomes = run_for_words(cluster, f"fit {models}", sampling, fits)

    if tests := {n: partial(_test, each.value) for n, each in outcomes.items() if each.value}:
        counts = np.array([sum(each.test) * (n in tests) for n, each in enumerate(pseudowords)])
        sampling = replace(sampling, batches=corpus_batches(test.segments), counts=counts, cap=None)
        outcomes |= run_for_words(cluster, "score", sampling, tests)
    return [outcomes[number] for number in range(len(pseudowords))]


def _fit(methods: Sequence[Method], halves: int) -> Procedure[list[PseudowordTrial]]:
    trials = []
    kmeans: dict[int | None, tuple[Runs, float]] = {}
    for method in methods:
        method = replace(method, senses=halves) if method.senses == HALVES else method
        if method.model in ("kmeans", "gaussian") and method.senses is not None:
            if method.senses not in kmeans:
                hard = replace(method, model="kmeans")
                kmeans[method.senses] = yield from _timed_fit(hard, None)
            start, spent = kmeans[method.senses]
        else:
            start, spent = None, 0.0
        runs, seconds = yield from _timed_fit(method, start)
        (table,) = yield partial(_tabulate, [runs.clustering], halves)
        trials.append(PseudowordTrial(runs, spent + seconds / runs.computed, table))
    return trials


def _timed_fit(method: Method, kmeans: Runs | None) -> Procedure[tuple[Runs, float]]:
    warm_up = partial(_warm_up, method.model, method.covariance, method.senses is None)
    return timed(fit_contexts(method, kmeans), warm_up)


@cache
def _warm_up(model: str, covariance: str, chooses_senses: bool) -> None:
    """A tiny fit, so that imports and loading compiled code are charged to no model."""
    random = np.random.default_rng(0)
    words = Bags.of(random.integers(0, 20, (40, 8), np.int32), 20) if "nb" in model else None
    block = words or Vectors.centre(random.random((40, 8), np.float32))
    run_here(fit_runs(Method(model, None if chooses_senses else 2, (0, 1), covariance)), [block])


def _test(trials: list[PseudowordTrial]) -> Procedure[list[PseudowordTrial]]:
    clusterings = [trial.runs.clustering for trial in trials]
    tables = yield partial(_tabulate, clusterings, trials[0].train.shape[1])
    return [replace(trial, test=table) for trial, table in zip(trials, tables, strict=True)]


def _tabulate(clusterings: list[Clustering], halves: int, contexts: Contexts) -> tuple[Ints, ...]:
    """The only place that looks at which half an occurrence was."""
    tables = []
    for clustering in clusterings:
        probabilities = clustering.probabilities(contexts.block)
        shape = halves, probabilities.shape[1]
        decided = probabilities.argmax(axis=1)
        tables.append(np.array([contingency(contexts.form, run, shape) for run in decided]))
    return tuple(tables)
