"""Scores for each word and over all words, with baselines and bootstrap intervals."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from wsd_dask.arrays import Bools, Floats, Ints
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.metrics import Overlap, one_to_one, ratio

MEASURES = (
    "accuracy",
    "balanced_accuracy",
    "rare_recall",
    "one_to_one_accuracy",
    "ari",
    "v_measure",
    "paired_f",
)
BASELINES = ("majority", "random", "singletons")
NO_ANSWER = "(no answer)"
MAX_TABLE_CELLS = 50_000_000

# Each measure weighted by instances, then as a mean over words. Balanced accuracy weighs senses
# alike, so its plain name is the mean over words too.
_NAMES = (
    *(name if name != "balanced_accuracy" else "" for name in MEASURES),
    *(f"macro_{name}" if name != "balanced_accuracy" else name for name in MEASURES),
)
_DRAWS_AT_ONCE = 1 << 20
_BATCHES = 32
_GUESSES, _MOST_TRIES = 5000, 100

Figures = dict[str, float | None]
Confusion = Counter[tuple[str, str | None]]


@dataclass(frozen=True)
class Scores:
    """Figures are fractions, and ``None`` where undefined, as is rare recall with no rare sense."""

    overall: Figures
    intervals: dict[str, tuple[float, float]]
    baselines: dict[str, Figures]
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
    ``resamples`` gives 95% intervals. ``spread`` is a `map` that may run on a cluster.
    """
    confusions: dict[str, Confusion] = defaultdict(Counter)
    for (word, sense, answer), count in Counter(zip(words, gold, predicted, strict=True)).items():
        confusions[word][sense, answer] = count
    if not confusions:
        raise WsdError("There are no labelled instances to score.")
    ordered = sorted(confusions.items())
    batches = [ordered[first::_BATCHES] for first in range(min(_BATCHES, len(ordered)))]
    # One run of random guesses says little about a small set.
    tries = min(max(_GUESSES // len(gold), 1), _MOST_TRIES)
    task = partial(_score_batch, clusters=clusters, resamples=resamples, seed=seed, tries=tries)
    details, sums = zip(*spread(task, batches), strict=True)
    above, below = np.sum(sums, axis=0)
    figures = ratio(above, below, np.nan)
    baselines, (overall, *resampled) = figures[: len(BASELINES)], figures[len(BASELINES) :]
    return Scores(
        overall=_named(overall),
        intervals=_intervals(overall, np.array(resampled)) if resamples else {},
        baselines=dict(zip(BASELINES, map(_named, baselines), strict=True)),
        words=dict(sorted(item for batch in details for item in batch.items())),
    )


def _named(values: Floats, names: Sequence[str] = _NAMES) -> Figures:
    pairs = zip(names, values.tolist(), strict=True)
    return {name: None if np.isnan(value) else value for name, value in pairs if name}


def _intervals(overall: Floats, resampled: Floats) -> dict[str, tuple[float, float]]:
    """Percentiles, centred on the estimate: copies of an instance inflate clustering measures."""
    intervals = {}
    for name, estimate, values in zip(_NAMES, overall, resampled.T, strict=True):
        values = values[~np.isnan(values)]
        if name and len(values):
            ends = estimate + np.quantile(values, [0.025, 0.975]) - np.median(values)
            low, high = ends.clip(-1 if name.endswith("ari") else 0, 1).tolist()
            intervals[name] = low, high
    return intervals


def _score_batch(
    batch: list[tuple[str, Confusion]], *, clusters: bool, resamples: int, seed: int, tries: int
) -> tuple[dict[str, dict[str, Any]], Floats]:
    """Each word's details, and the numerators and denominators of the overall figures.

    Those have a row for each baseline, for the predictions, and for each resample.
    """
    details = {}
    sums = np.zeros((2, len(BASELINES) + 1 + resamples, len(_NAMES)))
    for word, confusion in batch:
        random = np.random.default_rng([seed, zlib.crc32(word.encode(errors="replace"))])
        cells, details[word] = _cells_of(word, confusion, clusters)
        sizes = np.bincount(cells.senses, cells.counts).astype(np.int64)
        rare = np.arange(len(sizes)) != sizes.argmax()
        rows = [
            np.mean([run.measure(run.counts[None], rare) for run in runs], axis=0)
            for runs in [*_baselines(sizes, random, clusters, tries), [cells]]
        ]
        values = np.where(rows[-1][1] > 0, rows[-1][0], np.nan)[0]
        summary = {"instances": int(sizes.sum()), "majority": float(sizes.max() / sizes.sum())}
        details[word] = summary | _named(values, MEASURES) | details[word]
        step = max(1, _DRAWS_AT_ONCE // len(cells.counts))
        for done in range(0, resamples, step):
            shares = cells.counts / sizes.sum()
            draws = random.multinomial(sizes.sum(), shares, min(step, resamples - done))
            rows.append(cells.measure(draws, rare))
        values, weights = np.concatenate(rows, axis=1)
        weights = np.hstack([weights, weights > 0])
        sums += np.tile(values, 2) * weights, weights
    return details, sums


@dataclass(frozen=True)
class _Cells:
    """The cells of one word's table that are not empty, in order of sense."""

    senses: Ints
    clusters: Ints
    counts: Ints
    is_right: Bools
    is_matched: Bools  # by the best one-to-one mapping

    def measure(self, counts: Ints, rare: Bools) -> Floats:
        """(2, samples, measures): the values, and how many instances each one rests on."""
        sizes, right = _sum_by(self.senses, counts), _sum_by(self.senses, counts * self.is_right)
        total, rare_total = sizes.sum(1), sizes[:, rare].sum(1)
        overlap = Overlap(counts, sizes, _sum_by(self.clusters, counts))
        values = [
            right.sum(1) / total,
            ratio(right, sizes, 0).sum(1) / (sizes > 0).sum(1),
            ratio(right[:, rare].sum(1), rare_total, 0),
            counts[:, self.is_matched].sum(1) / total,
            overlap.ari(),
            overlap.v_measure(),
            overlap.paired_f(),
        ]
        weights = [rare_total if name == "rare_recall" else total for name in MEASURES]
        return np.array([values, weights]).transpose(0, 2, 1)


def _sum_by(groups: Ints, counts: Ints) -> Ints:
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    return np.add.reduceat(counts[:, order], starts, axis=1)


def _cells_of(word: str, confusion: Confusion, clusters: bool) -> tuple[_Cells, dict[str, Any]]:
    """A word's cells, and its confusion table and mapping by name."""
    senses = sorted({sense for sense, _ in confusion})
    answers = sorted({answer for _, answer in confusion if answer is not None})
    if len(senses) * max(len(senses), len(answers)) > MAX_TABLE_CELLS:
        raise WsdError(
            f"'{word}' has {len(senses):,} gold senses and {len(answers):,} predicted ones, too "
            "many to compare. Check that the sense column holds senses, and not ids."
        )
    row = {sense: number for number, sense in enumerate(senses)}
    column = {answer: number for number, answer in enumerate([*answers, None])}
    table = np.zeros((len(row), len(column)), np.int64)
    named: dict[str, dict[str, int]] = {sense: {} for sense in senses}
    for sense, answer in sorted(confusion, key=lambda cell: column[cell[1]]):
        table[row[sense], column[answer]] = confusion[sense, answer]
        named[sense][NO_ANSWER if answer is None else answer] = confusion[sense, answer]
    meant = None if clusters else np.array([row.get(answer or "", -1) for answer in column])
    cells = _from_table(table, meant, answers=len(answers))
    pairs = zip(cells.clusters[cells.is_matched], cells.senses[cells.is_matched], strict=True)
    mapping = {answers[cluster]: senses[sense] for cluster, sense in pairs}
    return cells, {"confusion": named, "mapping": mapping}


def _from_table(table: Ints, meant: Ints | None, answers: int) -> _Cells:
    """``meant`` is the sense that each column names. Only the first ``answers`` can be matched."""
    matched = np.full(table.shape[1], -1)
    paired_senses, paired_clusters = one_to_one(table[:, :answers])
    matched[paired_clusters] = paired_senses
    senses, clusters = np.nonzero(table)
    is_right = (matched if meant is None else meant)[clusters] == senses
    return _Cells(senses, clusters, table[senses, clusters], is_right, matched[clusters] == senses)


def _baselines(
    sizes: Ints, random: np.random.Generator, clusters: bool, tries: int
) -> list[list[_Cells]]:
    """Runs of the commonest sense, of a sense drawn at random, and of a cluster an instance."""
    count = len(sizes)
    guesses = (random.multinomial(sizes, np.full(count, 1 / count)) for _ in range(tries))
    senses = np.repeat(np.arange(count), sizes)
    is_first = np.diff(senses, prepend=-1) > 0
    alone = np.arange(len(senses))
    return [
        [_from_table(sizes[:, None], None, 1)],
        [_from_table(table, None if clusters else np.arange(count), count) for table in guesses],
        [_Cells(senses, alone, np.ones_like(senses), is_first & clusters, is_first)],
    ]
