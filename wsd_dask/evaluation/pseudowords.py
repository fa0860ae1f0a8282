"""Fitting and scoring models on pseudowords, whose true senses are the words that were replaced."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import corpus_batches
from wsd_dask.contexts.building import Encoding, build_encoder
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.sampling import Sampling
from wsd_dask.discrimination.fitting import Contexts, block_of, run_for_words
from wsd_dask.discrimination.model import Clustering
from wsd_dask.discrimination.naive_bayes import NaiveBayes
from wsd_dask.discrimination.recipes import Recipe, Runs, fit_runs
from wsd_dask.discrimination.rounds import Outcome, Procedure, adapted
from wsd_dask.evaluation.metrics import contingency
from wsd_dask.language.conflation import pseudoword_name
from wsd_dask.store import Store

HALVES = -1  # stands in a recipe for "as many senses as the pseudoword has halves"


@dataclass(frozen=True)
class Pseudoword:
    halves: tuple[str, ...]
    train: list[int]  # the frequency of each half
    test: list[int]

    @property
    def name(self) -> str:
        return pseudoword_name(self.halves)


@dataclass(frozen=True)
class Trial:
    """All the runs of one recipe on one pseudoword. Tables count (runs, halves, clusters)."""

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
    encoding: Encoding,
    recipes: Sequence[Recipe],
) -> list[Outcome[list[Trial]]]:
    """For each pseudoword, a trial of each recipe. They all share one encoding of the contexts."""
    targets = Targets([each.halves for each in pseudowords], train.language, whole_words=True)
    batches = corpus_batches(train.segments)
    encoder = build_encoder(cluster, train, encoding, batches, targets)
    counts = np.array([sum(each.train) for each in pseudowords])
    sampling = Sampling(batches, targets, encoder, counts)
    recipes = [replace(recipe, contrast=encoder.contrast) for recipe in recipes]
    fits = {n: partial(_fit, recipes, len(each.halves)) for n, each in enumerate(pseudowords)}
    models = ", ".join(dict.fromkeys(recipe.model for recipe in recipes))
    outcomes = run_for_words(cluster, f"fit {models}", sampling, fits)

    if tests := {n: partial(_test, each.value) for n, each in outcomes.items() if each.value}:
        counts = np.array([sum(each.test) * (n in tests) for n, each in enumerate(pseudowords)])
        sampling = replace(sampling, batches=corpus_batches(test.segments), counts=counts)
        outcomes |= run_for_words(cluster, "score", sampling, tests)
    return [outcomes[number] for number in range(len(pseudowords))]


def _fit(recipes: Sequence[Recipe], halves: int) -> Procedure[list[Trial]]:
    trials = []
    kmeans: dict[int | None, tuple[Runs, float]] = {}
    for recipe in recipes:
        recipe = replace(recipe, senses=halves) if recipe.senses == HALVES else recipe
        if recipe.model in ("kmeans", "gaussian") and recipe.senses is not None:
            if recipe.senses not in kmeans:
                hard = replace(recipe, model="kmeans")
                kmeans[recipe.senses] = yield from adapted(fit_runs(hard), block_of)
            start, spent = kmeans[recipe.senses]
        else:
            start, spent = None, 0.0
        runs, seconds = yield from adapted(fit_runs(recipe, start), block_of)
        (table,) = yield partial(_tabulate, [runs.clustering], halves)
        trials.append(Trial(runs, spent + seconds / runs.computed, table))
    return trials


def _test(trials: list[Trial]) -> Procedure[list[Trial]]:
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
        tables.append(np.array([contingency(contexts.windows.form, run, shape) for run in decided]))
    return tuple(tables)
