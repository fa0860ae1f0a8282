"""The two places where occurrences come from, behind one interface: segments and instances."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from wsd_dask.contexts.occurrences import Occurrences, Targets, find, locate
from wsd_dask.formats.records import Instance
from wsd_dask.language import get_language
from wsd_dask.language.tokens import Tokens
from wsd_dask.store import Segment

INSTANCES_PER_BATCH = 20_000


@dataclass(frozen=True)
class CorpusBatch:
    segment: Segment

    @property
    def first_document(self) -> int:
        return self.segment.first_document

    def search(self, targets: Targets) -> tuple[Tokens, Occurrences]:
        tokens = self.segment.tokens()
        return tokens, find(tokens, targets)

    def documents(self) -> pa.Table:
        return self.segment.documents()


@dataclass(frozen=True)
class InstanceBatch:
    """Each instance is a document, and its word is one of ``words``."""

    instances: Sequence[Instance]
    words: Sequence[str]
    user_dictionary: tuple[str, ...]
    first_document: int

    def search(self, targets: Targets) -> tuple[Tokens, Occurrences]:
        language = get_language(targets.language, self.user_dictionary)
        return locate(self.instances, language, self.words)

    def documents(self) -> pa.Table:
        ids = pa.array([instance.id for instance in self.instances], pa.large_string())
        blank = pa.repeat(pa.scalar("", ids.type), len(ids))
        return pa.table({"id": ids, "title": blank, "date": blank})


Batch = CorpusBatch | InstanceBatch


def corpus_batches(segments: Sequence[Segment]) -> list[Batch]:
    return [CorpusBatch(segment) for segment in segments if segment.facts.words]


def instance_batches(
    instances: Sequence[Instance], words: Sequence[str], user_dictionary: tuple[str, ...]
) -> list[Batch]:
    return [
        InstanceBatch(instances[first : first + INSTANCES_PER_BATCH], words, user_dictionary, first)
        for first in range(0, len(instances), INSTANCES_PER_BATCH)
    ]
