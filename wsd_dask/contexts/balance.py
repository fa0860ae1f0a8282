"""Sampling evenly over dates or sources, so that a small group's senses are not drowned."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Self

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Floats, Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.occurrences import Occurrences, Targets
from wsd_dask.errors import WsdError
from wsd_dask.formats.groups import MAX_GROUPS, Groups, column_for, groups_of_values

MOST_PERIODS = 12
# A large group is cut down to this many times the smallest one, but not below the least quota.
IMBALANCE, LEAST_QUOTA = 3, 300
LEAST_USES = 20  # a group with fewer could show no sense of its own, so it sets no quota


@dataclass(frozen=True)
class Strata:
    """A stratum is a group of each field. Documents with no value form one more group."""

    groups: dict[str, Groups]  # by column

    @property
    def shape(self) -> list[int]:
        return [len(groups.labels) + 1 for groups in self.groups.values()]

    def of_documents(self, documents: pa.Table) -> Ints:
        numbers = [
            np.array([groups.number_of.get(value, -1) + 1 for value in documents[name].to_pylist()])
            for name, groups in self.groups.items()
        ]
        return np.ravel_multi_index(numbers, self.shape)


@dataclass(frozen=True)
class Balance:
    strata: Strata
    rates: Floats  # (targets, strata): the share of the uses that is drawn
    sizes: Ints  # (targets,): about how many that is

    @classmethod
    def of(
        cls,
        cluster: Cluster,
        batches: Sequence[Batch],
        targets: Targets,
        fields: Sequence[str],
        samples: Ints,
    ) -> Self:
        with cluster.stage("count by group"):
            values = pa.concat_tables(cluster.gather(cluster.map(_values, batches, fields)))
            strata = Strata(
                {
                    column: groups_of_values(field, values[column].to_pylist(), MOST_PERIODS)
                    for field in fields
                    for column in [column_for(field, values.column_names)]
                }
            )
            if prod(strata.shape) > MAX_GROUPS * 2:
                raise WsdError("Those fields make too many groups. Give --balance fewer of them.")
            counts = cluster.gather(
                cluster.reduce(sum, cluster.map(_count, batches, targets, strata))
            )
        drawn = np.array([even_shares(*each) for each in zip(counts, samples, strict=True)])
        return cls(strata, drawn / np.maximum(counts, 1), np.ceil(drawn.sum(axis=1)).astype(int))

    def rates_of(self, batch: Batch, found: Occurrences) -> Floats:
        return self.rates[found.target, self.strata.of_documents(batch.documents())[found.document]]


def even_shares(counts: Ints, sample: int | None) -> Floats:
    """How many uses to draw from each group: all of a small one, and the same from the others."""
    considerable = counts[counts >= LEAST_USES]
    quota = float(counts.max())
    if len(considerable) > 1:
        quota = max(LEAST_QUOTA, IMBALANCE * considerable.min())
    if sample is not None:
        quotas = np.unique([0, *counts])
        quota = min(quota, np.interp(sample, np.minimum(counts, quotas[:, None]).sum(1), quotas))
    return np.minimum(counts, quota)


def _values(batch: Batch, fields: Sequence[str]) -> pa.Table:
    documents = batch.documents().drop_columns("id")
    columns = dict.fromkeys(column_for(field, documents.column_names) for field in fields)
    return documents.group_by(list(columns), use_threads=False).aggregate([])


def _count(batch: Batch, targets: Targets, strata: Strata) -> Ints:
    _, found = batch.search(targets)
    counts = np.zeros((len(targets.forms), prod(strata.shape)), np.int64)
    np.add.at(counts, (found.target, strata.of_documents(batch.documents())[found.document]), 1)
    return counts
