"""Ranking words by how much their senses differ between groups of documents."""

import zlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from dask.system import CPU_COUNT

from wsd_dask.arrays import Bools, Floats, Ints
from wsd_dask.change.counts import SenseCounts
from wsd_dask.change.drift import drift_shares
from wsd_dask.change.shift import divergence, group_weights, measure_shift
from wsd_dask.change.sources import TagSource
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.groups import Groups, before_and_after, groups_of_values

MOST_PERIODS = 36
LEAST_USES = 5  # of a word in a group, for that group to be compared
# A sense is gained if its share grows so many times, and by so much.
GROWTH, LEAST_GAIN = 3, 0.05

Centres = Mapping[tuple[str, str], Floats]
"""The mean vector of each word's sense."""


@dataclass(frozen=True)
class WordChange:
    """``change`` is the part of the word's ``distance`` that is not ``drift``."""

    word: str
    change: float
    low: float  # the ends of its 95% interval
    high: float
    q_value: float  # the share of false discoveries, if this word and all surer ones are taken
    p_value: float
    distance: float  # between the groups' sense shares, less what chance would give
    drift: float  # the share of the squared distance that words like it have too
    gained: list[str]
    lost: list[str]
    turn: str  # the period from which, or the group in which, the shares differ most
    uses: int
    documents: int
    senses: list[str]
    counts: list[list[int]]  # (groups, senses)
    hints: dict[str, str] = field(default_factory=dict)  # a few words for each sense


@dataclass(frozen=True)
class Changes:
    groups: Groups
    words: list[WordChange]  # the most changed first
    too_rare: list[str]  # the words that could not be compared


def compare_groups(
    tags: SenseCounts, field: str, at: str | None, source: TagSource, seed: int
) -> Changes:
    groups, group_of = _group_documents(tags, field, at)
    uses = list(tags.by_word())
    with ThreadPoolExecutor(CPU_COUNT) as threads:
        compared = list(threads.map(partial(_compare, groups, group_of, seed), uses))
    words = [each for each in compared if each]
    if not words:
        raise WsdError(
            f"No word has {LEAST_USES} uses in each of two groups. Give a larger corpus, or a "
            "field with fewer values."
        )
    hints = source.hints()
    q_values = _q_values(np.array([each.p_value for each in words]))
    for number, drift in enumerate(_drift(words, source.centres()).tolist()):
        word, own = words[number], (1 - drift) ** 0.5
        sizes = {name: own * getattr(word, name) for name in ("change", "low", "high")}
        q_value = float(q_values[number])
        own_hints = {sense: hints.get((word.word, sense), sense) for sense in word.senses}
        words[number] = replace(word, drift=drift, q_value=q_value, hints=own_hints, **sizes)
    too_rare = [word for (word, *_), each in zip(uses, compared, strict=True) if not each]
    return Changes(groups, sorted(words, key=lambda each: (-each.change, each.p_value)), too_rare)


def is_after(groups: Groups, turn: int) -> Bools:
    """Which groups are set against the others, in a word that turns at this one."""
    numbers = np.arange(len(groups.labels))
    return numbers >= turn if groups.spans else numbers == turn


def _group_documents(tags: SenseCounts, field: str, at: str | None) -> tuple[Groups, Ints]:
    values = [value for _, value in tags.documents]
    if at is None:
        groups = groups_of_values(field, values, MOST_PERIODS)
    else:
        groups = before_and_after(field, values, at)
    group_of = np.array([groups.number_of.get(value, -1) for value in values])
    sizes = np.bincount(group_of[group_of >= 0], minlength=len(groups.labels))
    if np.count_nonzero(sizes) < 2:
        raise WsdError(
            f"There is nothing to compare: by {field}, all documents are in the one group "
            f"'{groups.labels[sizes.argmax()]}'. Name another {'--at' if at else 'field'}."
        )
    if sizes.max() == 1:
        raise WsdError(
            f"Each {field} has one document, so a change cannot be told from the difference "
            "between any two. Make larger groups, or index with --split paragraph."
        )
    if left_out := np.count_nonzero(group_of < 0):
        announce(f"Left out {left_out:,} of {len(values):,} documents, whose {field} is not known.")
    return groups, group_of


def _compare(
    groups: Groups, group_of: Ints, seed: int, uses: tuple[str, list[str], Ints, Floats]
) -> WordChange | None:
    """As yet without drift, and with the p-value for a q-value."""
    word, senses, documents, counts = uses
    group, counts = group_of[documents][group_of[documents] >= 0], counts[group_of[documents] >= 0]
    totals = np.zeros((len(groups.labels), len(senses)))
    np.add.at(totals, group, counts)
    is_compared = totals.sum(axis=1) >= LEAST_USES
    if np.count_nonzero(is_compared) < 2:
        return None
    rows = is_compared[group]
    renumbered = (np.cumsum(is_compared) - 1)[group[rows]]
    shift = measure_shift(counts[rows], renumbered, seed << 32 | zlib.crc32(word.encode()))
    turn, before, after = _turn(groups, totals, np.bincount(group, minlength=len(totals)))
    return WordChange(
        word=word,
        change=shift.distance,
        low=shift.low,
        high=shift.high,
        q_value=shift.p_value,
        p_value=shift.p_value,
        distance=shift.distance,
        drift=0,
        gained=[senses[n] for n in _grown(before, after)] if shift.distance else [],
        lost=[senses[n] for n in _grown(after, before)] if shift.distance else [],
        turn=groups.labels[turn],
        uses=int(totals.sum()),
        documents=len(group),
        senses=senses,
        counts=totals.astype(int).tolist(),
    )


def _turn(groups: Groups, totals: Floats, documents: Ints) -> tuple[int, Floats, Floats]:
    """The group that parts the uses best, and the sense shares on its two sides.

    Each side weighs by its documents, so that a stray one at the end of a series is no turn.
    """
    present = np.flatnonzero(totals.sum(axis=1) >= LEAST_USES)
    candidates = present[1:] if groups.spans or len(present) == 2 else present
    sides = np.array([[~after, after] for after in (is_after(groups, n) for n in candidates)])
    counts, sizes = sides @ totals, sides @ documents
    scores = [divergence(own, size / size.sum()) for own, size in zip(counts, sizes, strict=True)]
    best = int(np.argmax(scores))
    before, after = counts[best] / counts[best].sum(axis=1, keepdims=True)
    return int(candidates[best]), before, after


def _grown(before: Floats, after: Floats) -> Ints:
    return np.flatnonzero((after >= GROWTH * before) & (after - before >= LEAST_GAIN))


def _q_values(p_values: Floats) -> Floats:
    from scipy.stats import false_discovery_control

    return np.atleast_1d(false_discovery_control(p_values))


def _drift(words: list[WordChange], centres: Centres) -> Floats:
    if not all((each.word, sense) in centres for each in words for sense in each.senses):
        return np.zeros(len(words))
    means, movements = [], []
    for each in words:
        counts = np.array(each.counts)
        uses = counts.sum(axis=1)
        vectors = (
            counts / np.maximum(uses, 1)[:, None] @ [centres[each.word, s] for s in each.senses]
        )
        weights = group_weights(uses * (uses >= LEAST_USES))
        means.append(weights @ vectors)
        movements.append((np.sqrt(weights)[:, None] * (vectors - means[-1])).ravel())
    return drift_shares(np.array(means, np.float32), np.array(movements, np.float32))
