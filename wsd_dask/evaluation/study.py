"""The figures of the pseudoword study, from its tables of counts. Accuracies are fractions."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.evaluation.metrics import best_mapping
from wsd_dask.evaluation.pseudowords import Pseudoword, PseudowordTrial

TIMED_OCCURRENCES = 3_000  # the paper gives CPU time for this many
AVERAGE = "average"


@dataclass(frozen=True)
class StudyRow:
    """Means over the runs, and their standard deviations (``_sd``).

    Clusters are mapped to halves on the training data. ``paper_`` figures, and the recalls of the
    halves from the commonest down (S1, S2, …), map the largest cluster to the commonest half; where
    there are more clusters than halves, they too use each cluster's commonest half.
    """

    model: str
    setting: dict[str, Any]  # the values of the options that are swept
    pseudoword: str
    mapping: str
    majority: float
    accuracy: float
    accuracy_sd: float
    balanced_accuracy: float
    balanced_accuracy_sd: float
    paper_accuracy: float
    paper_accuracy_sd: float
    paper_balanced_accuracy: float
    recalls: list[float | None]
    recalls_sd: list[float | None]
    occurrences: float
    informants: float | None
    parameters: float
    cpu_seconds: float  # for one run on `TIMED_OCCURRENCES`, seeding included
    iterations: float
    objective: float  # for each occurrence


def figures_of(
    trial: PseudowordTrial, pseudoword: Pseudoword, model: str, setting: dict[str, Any]
) -> StudyRow:
    assert trial.test is not None
    by_frequency = np.argsort(-np.array(pseudoword.train), kind="stable")
    totals = np.array(pseudoword.test)
    is_split = trial.train.shape[2] > len(totals)
    best = [best_mapping(table) for table in trial.train]
    by_size = best if is_split else [_map_by_size(table, by_frequency) for table in trial.train]
    right, paper_right = (_right(trial.test, np.array(mappings)) for mappings in (best, by_size))
    accuracy, paper_accuracy = (each.sum(axis=1) / totals.sum() for each in (right, paper_right))
    tested = totals > 0
    balanced = (right[:, tested] / totals[tested]).mean(axis=1)
    recalls = [
        paper_right[:, half] / totals[half] if tested[half] else None for half in by_frequency
    ]
    return StudyRow(
        model=model,
        setting=setting,
        pseudoword=pseudoword.name,
        mapping="commonest half" if is_split else "one-to-one",
        majority=float(totals[by_frequency[0]] / totals.sum()),
        accuracy=float(accuracy.mean()),
        accuracy_sd=float(accuracy.std()),
        balanced_accuracy=float(balanced.mean()),
        balanced_accuracy_sd=float(balanced.std()),
        paper_accuracy=float(paper_accuracy.mean()),
        paper_accuracy_sd=float(paper_accuracy.std()),
        paper_balanced_accuracy=float((paper_right[:, tested] / totals[tested]).mean()),
        recalls=[None if each is None else float(each.mean()) for each in recalls],
        recalls_sd=[None if each is None else float(each.std()) for each in recalls],
        occurrences=sum(pseudoword.train),
        informants=trial.informants,
        parameters=trial.runs.clustering.mixture.size,
        cpu_seconds=trial.cpu_seconds / len(accuracy) * TIMED_OCCURRENCES / sum(pseudoword.train),
        iterations=float(trial.runs.iterations.mean()),
        objective=float(trial.runs.objective.mean()),
    )


def average(rows: Sequence[StudyRow]) -> StudyRow:
    """Over pseudowords, each counting the same. As in the paper, deviations are averaged too."""
    means: dict[str, Any] = {
        field.name: float(np.mean([getattr(row, field.name) for row in rows]))
        for field in fields(StudyRow)
        if isinstance(getattr(rows[0], field.name), float | int)
    }
    mappings = ", ".join(sorted({row.mapping for row in rows}))
    return replace(
        rows[0], pseudoword=AVERAGE, mapping=mappings, recalls=[], recalls_sd=[], **means
    )


def _map_by_size(table: Ints, by_frequency: Ints) -> Ints:
    return by_frequency[np.argsort(np.argsort(-table.sum(axis=0), kind="stable"))]


def _right(tables: Ints, mappings: Ints) -> Floats:
    """(runs, halves): how many uses of each half fall in a cluster that is mapped to it."""
    return (tables * (mappings[:, None, :] == np.arange(tables.shape[1])[:, None])).sum(axis=2)
