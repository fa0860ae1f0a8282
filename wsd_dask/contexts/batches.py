"""The two places where occurrences come from, behind one interface: segments and instances."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from wsd_dask.contexts.occurrences import Occurrences, Targets, find, locate
from wsd_dask.formats.records import Instance
from wsd_dask.language import get_language
from wsd_dask.language.spelling import normalize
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
        tokens = targets.tools.respell(self.segment.tokens())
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
    fields: Sequence[str]  # of any instance of the job, so that all batches have the same columns

    def search(self, targets: Targets) -> tuple[Tokens, Occurrences]:
        language = get_language(targets.language, self.user_dictionary, targets.version)
        tokens, found = locate(self.instances, language, self.words)
        numbers = [{form: number for number, form in enumerate(own)} for own in targets.forms]
        forms = [
            numbers[target].get(normalize(each.text[each.start : each.end]), 0)
            for target, each in zip(found.target.tolist(), self.instances, strict=True)
        ]
        return tokens, replace(found, form=np.array(forms, np.int64))

    def documents(self) -> pa.Table:
        given = [dict(instance.fields) for instance in self.instances]
        columns = {"id": [instance.id for instance in self.instances]}
        for name in dict.fromkeys(["title", "date", *self.fields]):
            columns[name] = [each.get(name, "") for each in given]
        return pa.table({name: pa.array(each, pa.large_string()) for name, each in columns.items()})


Batch = CorpusBatch | InstanceBatch


def corpus_batches(segments: Sequence[Segment]) -> list[Batch]:
    return [CorpusBatch(segment) for segment in segments if segment.facts.words]


def instance_batches(
    instances: Sequence[Instance],
    words: Sequence[str],
    user_dictionary: tuple[str, ...],
    size: int = INSTANCES_PER_BATCH,
) -> list[Batch]:
    fields = list(dict.fromkeys(name for each in instances for name, _ in each.fields))
    return [
        InstanceBatch(instances[at : at + size], words, user_dictionary, at, fields)
        for at in range(0, len(instances), size)
    ]
