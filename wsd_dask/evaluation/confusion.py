"""One word's gold senses against its predictions, and the measures that follow from that table."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wsd_dask.arrays import Bools, Floats, Ints
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.metrics import Overlap, b_cubed, one_to_one, ratio

MEASURES = (
    "accuracy",
    "balanced_accuracy",
    "rare_recall",
    "one_to_one_accuracy",
    "ari",
    "v_measure",
    "paired_f",
    "b_cubed_precision",
    "b_cubed_recall",
    "b_cubed_f",
)
NO_ANSWER = "(no answer)"
MAX_TABLE_CELLS = 50_000_000

AnswerCounts = Counter[tuple[str, str | None]]
"""How many of a word's instances have each pair of gold sense and answer."""


class Measurement(NamedTuple):
    """Both arrays are (samples, `MEASURES`)."""

    values: Floats
    instances: Floats  # that each value rests on; with none, it is undefined


@dataclass(frozen=True)
class Confusion:
    """The cells that are not empty in a table of senses by answers. Each array has one a cell."""

    sense: Ints
    answer: Ints
    count: Ints
    is_right: Bools
    is_matched: Bools  # by the best one-to-one matching of answers with senses

    @classmethod
    def of(cls, table: Ints, meanings: Ints | None, *, unanswered: bool = False) -> "Confusion":
        """``meanings`` has the sense that each answer names. Clusters have none, and are matched.

        With ``unanswered``, the last column counts the instances that have no answer.
        """
        match = np.full(table.shape[1], -1)
        matched_senses, matched_answers = one_to_one(table[:, :-1] if unanswered else table)
        match[matched_answers] = matched_senses
        sense, answer = np.nonzero(table)
        meant = match if meanings is None else meanings
        return cls(
            sense, answer, table[sense, answer], meant[answer] == sense, match[answer] == sense
        )

    @cached_property
    def sense_sizes(self) -> Ints:
        return np.bincount(self.sense, self.count).astype(np.int64)

    def measure(self, samples: Ints | None = None) -> Measurement:
        """Of the table itself, or of other (samples, cells) counts in the same cells."""
        counts = self.count[None] if samples is None else samples
        total = counts.sum(1)
        sense_sizes, answer_sizes = _sum_by(self.sense, counts), _sum_by(self.answer, counts)
        right = _sum_by(self.sense, counts * self.is_right)
        is_rare = np.arange(len(self.sense_sizes)) != self.sense_sizes.argmax()
        rare_total = sense_sizes[:, is_rare].sum(1)
        overlap = Overlap(counts, sense_sizes, answer_sizes)
        precision, recall, f = b_cubed(
            counts, sense_sizes[:, self.sense], answer_sizes[:, self.answer]
        )
        values = {
            "accuracy": right.sum(1) / total,
            "balanced_accuracy": ratio(right, sense_sizes, 0).sum(1) / (sense_sizes > 0).sum(1),
            "rare_recall": ratio(right[:, is_rare].sum(1), rare_total, 0),
            "one_to_one_accuracy": counts[:, self.is_matched].sum(1) / total,
            "ari": overlap.ari(),
            "v_measure": overlap.v_measure(),
            "paired_f": overlap.paired_f(),
            "b_cubed_precision": precision,
            "b_cubed_recall": recall,
            "b_cubed_f": f,
        }
        return Measurement(
            np.column_stack([values[name] for name in MEASURES]),
            np.column_stack([rare_total if name == "rare_recall" else total for name in MEASURES]),
        )


def _sum_by(groups: Ints, counts: Ints) -> Ints:
    """(samples, groups) from (samples, cells), given each cell's group."""
    order = np.argsort(groups, kind="stable")
    present, starts = np.unique(groups[order], return_index=True)
    sums = np.zeros((len(counts), present[-1] + 1), np.int64)
    sums[:, present] = np.add.reduceat(counts[:, order], starts, axis=1)
    return sums


@dataclass(frozen=True)
class NamedConfusion:
    senses: list[str]
    answers: list[str]  # the last is `NO_ANSWER`
    cells: Confusion

    @classmethod
    def of(cls, word: str, counts: AnswerCounts, *, clusters: bool) -> "NamedConfusion":
        senses = sorted({sense for sense, _ in counts})
        answers = sorted({answer for _, answer in counts if answer is not None})
        if len(senses) * max(len(senses), len(answers)) > MAX_TABLE_CELLS:
            raise WsdError(
                f"'{word}' has {len(senses):,} gold senses and {len(answers):,} predicted ones, "
                "too many to compare. Check that the sense column holds senses, and not ids."
            )
        row = {sense: number for number, sense in enumerate(senses)}
        column = {answer: number for number, answer in enumerate([*answers, None])}
        table = np.zeros((len(row), len(column)), np.int64)
        for (sense, answer), count in counts.items():
            table[row[sense], column[answer]] = count
        meanings = None if clusters else np.array([*(row.get(name, -1) for name in answers), -1])
        return cls(senses, [*answers, NO_ANSWER], Confusion.of(table, meanings, unanswered=True))

    def counts(self) -> dict[str, dict[str, int]]:
        """For each sense, how often it got each answer."""
        table: dict[str, dict[str, int]] = {sense: {} for sense in self.senses}
        cells = self.cells
        for sense, answer, count in zip(cells.sense, cells.answer, cells.count, strict=True):
            table[self.senses[sense]][self.answers[answer]] = int(count)
        return table

    def matching(self) -> dict[str, str]:
        """The sense that each answer is matched with."""
        cells = self.cells
        pairs = zip(cells.answer[cells.is_matched], cells.sense[cells.is_matched], strict=True)
        return {self.answers[answer]: self.senses[sense] for answer, sense in pairs}


def always_commonest(sense_sizes: Ints) -> Confusion:
    return Confusion.of(sense_sizes[:, None], meanings=None)


def random_guesses(sense_sizes: Ints, random: np.random.Generator, *, clusters: bool) -> Confusion:
    senses = len(sense_sizes)
    table = random.multinomial(sense_sizes, np.full(senses, 1 / senses))
    return Confusion.of(table, None if clusters else np.arange(senses))


def singletons(sense_sizes: Ints, *, clusters: bool) -> Confusion:
    """A cluster for each instance. The first of each sense is matched with it."""
    sense = np.repeat(np.arange(len(sense_sizes)), sense_sizes)
    is_first = np.diff(sense, prepend=-1) > 0
    return Confusion(
        sense, np.arange(len(sense)), np.ones_like(sense), is_first & clusters, is_first
    )
