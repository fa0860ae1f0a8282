"""Scores for each word and over all words, with baselines and bootstrap intervals.

Words are measured one at a time, in batches that may run on a cluster. A figure over all words is
a weighted mean, so each batch needs only to send back its sums.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from wsd_dask.arrays import Floats
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.confusion import (
    MEASURES,
    AnswerCounts,
    Confusion,
    Measurement,
    NamedConfusion,
    always_commonest,
    random_guesses,
    singletons,
)
from wsd_dask.evaluation.metrics import ratio
from wsd_dask.formats.labelled.keys import Label
from wsd_dask.formats.records import Instance

BASELINES = ("majority", "random", "singletons")

_BATCHES = 32
_DRAWS_AT_ONCE = 1 << 20
_GUESSES, _MOST_RANDOM_RUNS = 5000, 100

MeasureValues = dict[str, float | None]
"""Fractions by name, and None where undefined, as rare recall is with no rare sense."""


@dataclass(frozen=True)
class Scores:
    overall: MeasureValues
    intervals: dict[str, tuple[float, float]]
    baselines: dict[str, MeasureValues]
    words: dict[str, dict[str, Any]]


def score_labels(
    words: Sequence[str],
    gold: Sequence[str],
    predicted: Sequence[str | None],
    *,
    clusters: bool = False,
    resamples: int = 0,
    seed: int = 0,
    spread: Callable[..., Iterable[Any]] = map,
) -> Scores:
    """Score one prediction for each instance; ``None`` is no answer, and counts as wrong.

    With ``clusters``, each word's predictions are first matched one to one with its senses.
    A word's rare senses are all but its commonest in ``gold``. ``resamples`` gives 95% intervals.
    ``spread`` is a `map` that may run on a cluster.
    """
    counts: dict[str, AnswerCounts] = defaultdict(Counter)
    for (word, sense, answer), count in Counter(zip(words, gold, predicted, strict=True)).items():
        counts[word][sense, answer] = count
    if not counts:
        raise WsdError("There are no labelled instances to score.")
    ordered = sorted(counts.items())
    batches = [ordered[first::_BATCHES] for first in range(min(_BATCHES, len(ordered)))]
    # One run of random guesses says little about a small set.
    random_runs = min(max(_GUESSES // len(gold), 1), _MOST_RANDOM_RUNS)
    tally_word = partial(
        _tally_word, clusters=clusters, random_runs=random_runs, resamples=resamples, seed=seed
    )
    tally = reduce(add, spread(partial(_tally_batch, tally_word), batches))
    overall, baselines = tally.system.means(), tally.baselines.means()
    return Scores(
        overall=_sample(overall, 0),
        intervals=_intervals(overall, tally.resamples.means()),
        baselines={name: _sample(baselines, number) for number, name in enumerate(BASELINES)},
        words=dict(sorted(tally.words.items())),
    )


def score_answers(test: Sequence[Instance], answers: Sequence[str | None]) -> Scores:
    """A classifier's answers to labelled instances, scored as `wsd score` would score its tags."""
    labelled = [
        (Label.of(instance), answer)
        for instance, answer in zip(test, answers, strict=True)
        if instance.sense
    ]
    return score_labels(
        [label.word for label, _ in labelled],
        [label.sense or "" for label, _ in labelled],
        [label.credited(answer) for label, answer in labelled],
    )


@dataclass(frozen=True)
class _MeasureSums:
    """Sums over words, each (samples, `MEASURES`), from which both kinds of mean follow."""

    weighted_values: Floats
    instances: Floats
    values: Floats
    words: Floats

    @classmethod
    def of(cls, measurements: Sequence[Measurement]) -> "_MeasureSums":
        """Of one word, with a sample for each row of these."""
        none = np.empty((0, len(MEASURES)))
        values = np.concatenate([none, *(each.values for each in measurements)])
        instances = np.concatenate([none, *(each.instances for each in measurements)])
        is_defined = (instances > 0).astype(float)
        return cls(values * instances, instances, values * is_defined, is_defined)

    def __add__(self, other: "_MeasureSums") -> "_MeasureSums":
        return _MeasureSums(
            self.weighted_values + other.weighted_values,
            self.instances + other.instances,
            self.values + other.values,
            self.words + other.words,
        )

    def means(self) -> dict[str, Floats]:
        """Each measure weighted by instances and, as ``macro_``, as a plain mean over words."""
        weighted = ratio(self.weighted_values, self.instances, np.nan)
        plain = ratio(self.values, self.words, np.nan)
        means = {name: weighted[:, at] for at, name in enumerate(MEASURES)}
        means |= {f"macro_{name}": plain[:, at] for at, name in enumerate(MEASURES)}
        # Balanced accuracy weighs senses alike, so it weighs words alike too.
        means["balanced_accuracy"] = means.pop("macro_balanced_accuracy")
        return means


@dataclass(frozen=True)
class _ScoreTally:
    """What some words add to the scores."""

    words: dict[str, dict[str, Any]]
    system: _MeasureSums  # one sample
    baselines: _MeasureSums  # a sample for each of the `BASELINES`
    resamples: _MeasureSums

    def __add__(self, other: "_ScoreTally") -> "_ScoreTally":
        return _ScoreTally(
            self.words | other.words,
            self.system + other.system,
            self.baselines + other.baselines,
            self.resamples + other.resamples,
        )


def _tally_batch(
    tally_word: Callable[[str, AnswerCounts], _ScoreTally], batch: list[tuple[str, AnswerCounts]]
) -> _ScoreTally:
    return reduce(add, (tally_word(word, counts) for word, counts in batch))


def _tally_word(
    word: str, counts: AnswerCounts, *, clusters: bool, random_runs: int, resamples: int, seed: int
) -> _ScoreTally:
    # Seeded by the word, so that no figure depends on the batches.
    random = np.random.default_rng([seed, zlib.crc32(word.encode(errors="replace"))])
    confusion = NamedConfusion.of(word, counts, clusters=clusters)
    sizes = confusion.cells.sense_sizes
    measured = confusion.cells.measure()
    guesses = [random_guesses(sizes, random, clusters=clusters) for _ in range(random_runs)]
    baselines = [
        always_commonest(sizes).measure(),
        Measurement(*np.mean([run.measure() for run in guesses], axis=0)),
        singletons(sizes, clusters=clusters).measure(),
    ]
    values = np.where(measured.instances > 0, measured.values, np.nan)
    details = {
        "instances": int(sizes.sum()),
        "majority": float(sizes.max() / sizes.sum()),
        **_sample(dict(zip(MEASURES, values.T, strict=True)), 0),
        "confusion": confusion.counts(),
        "mapping": confusion.matching(),
    }
    return _ScoreTally(
        words={word: details},
        system=_MeasureSums.of([measured]),
        baselines=_MeasureSums.of(baselines),
        resamples=_MeasureSums.of(_resample(confusion.cells, resamples, random)),
    )


def _resample(cells: Confusion, resamples: int, random: np.random.Generator) -> list[Measurement]:
    """Drawing a word's instances with replacement is one multinomial draw over its cells."""
    total = cells.count.sum()
    step = max(1, _DRAWS_AT_ONCE // len(cells.count))
    return [
        cells.measure(random.multinomial(total, cells.count / total, min(step, resamples - done)))
        for done in range(0, resamples, step)
    ]


def _sample(means: dict[str, Floats], number: int) -> MeasureValues:
    figures = {name: float(values[number]) for name, values in means.items()}
    return {name: None if np.isnan(value) else value for name, value in figures.items()}


def _intervals(
    overall: dict[str, Floats], resampled: dict[str, Floats]
) -> dict[str, tuple[float, float]]:
    """Percentiles, centred on the estimate: copies of an instance inflate clustering measures."""
    intervals = {}
    for name, values in resampled.items():
        values = values[~np.isnan(values)]
        if len(values):
            ends = overall[name] + np.quantile(values, [0.025, 0.975]) - np.median(values)
            low, high = ends.clip(-1 if name.endswith("ari") else 0, 1).tolist()
            intervals[name] = low, high
    return intervals
