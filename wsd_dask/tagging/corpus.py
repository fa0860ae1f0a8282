"""Tagging a whole corpus, or a set of instances, on the cluster."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import dask
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.contexts.batches import INSTANCES_PER_BATCH, Batch, instance_batches
from wsd_dask.contexts.building import kept_vectors
from wsd_dask.contexts.kept_vectors import ROWS_PER_CHUNK
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.discrimination.clustering import ClusterClassifier
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import is_instance_file, read_instances
from wsd_dask.formats.records import Instance
from wsd_dask.indexing.corpus import corpus_sources, existing_store
from wsd_dask.language.spelling import normalize
from wsd_dask.options.corpus import Corpus, InMemory
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.store import Store
from wsd_dask.tagging.apply import Extras, tag_batch
from wsd_dask.tagging.model import Model


@dataclass(frozen=True)
class Tagger:
    """Counts the senses of each word while its `tags` are taken."""

    model: Model
    extras: Extras
    _counts: Counter[int] = field(default_factory=Counter)

    def tags(self, cluster: Cluster, batches: Sequence[Batch]) -> Iterator[pa.Table]:
        for table in cluster.stream(tag_batch, batches, cluster.share(self.model), self.extras):
            counts = pc.value_counts(table["sense"].combine_chunks().indices).to_pylist()
            self._counts.update({entry["values"]: entry["counts"] for entry in counts})
            yield table

    @property
    def senses(self) -> dict[str, dict[str, int]]:
        numbers = count()
        return {
            word: {name: self._counts[next(numbers)] for name in names}
            for word, names in zip(self.model.words, self.model.senses, strict=True)
        }


def instances_among(given: Corpus, options: ReadingOptions) -> list[Instance]:
    """Empty if what was given is a corpus."""
    if options.format or existing_store(given):
        return []
    sources: list[Any] = []
    for source in corpus_sources(given):
        if not isinstance(source, InMemory):
            sources.append(source)
        elif hasattr(source.value, "columns") and not dask.is_dask_collection(source.value):
            sources.append(source.value)
        elif isinstance(source.value, list) and isinstance(source.value[0], Instance | Mapping):
            sources += source.value
        else:
            return []
    if not is_instance_file(sources, encoding=options.encoding):
        return []
    return read_instances(sources, encoding=options.encoding)


def labels_of(given: Corpus) -> Iterable[Any]:
    """What Python calls these documents: their positions in a list, or their labels in a frame."""
    source, *others = corpus_sources(given)
    if others or not isinstance(source, InMemory) or dask.is_dask_collection(source.value):
        return ()
    if isinstance(source.value, list):
        return range(len(source.value))
    return getattr(source.value, "index", ())


def known_instances(
    instances: Sequence[Instance], model: Model
) -> tuple[list[Batch], dict[str, int]]:
    """The instances of the model's words, and how many there are of each other word."""
    spelled = {normalize(word): word for word in model.words} | {word: word for word in model.words}
    known, unknown = [], Counter[str]()
    for instance in instances:
        if word := spelled.get(instance.word) or spelled.get(normalize(instance.word)):
            known.append(instance if word == instance.word else replace(instance, word=word))
        else:
            unknown[instance.word] += 1
    examples = ", ".join(list(unknown)[:5])
    if not known:
        raise WsdError(
            f"The model knows none of the instances' words ({examples}). It knows, for "
            f"example, {', '.join(model.words[:5])}."
        )
    if unknown:
        announce(
            f"Left out {unknown.total():,} instances of words that the model lacks: {examples}"
        )
    encoder, dictionary = model.classifier.encoder, model.inventory.user_dictionary
    size = ROWS_PER_CHUNK if encoder and encoder.is_costly else INSTANCES_PER_BATCH
    return instance_batches(known, model.words, dictionary, size), dict(unknown)


def keeping_vectors(model: Model, store: Store) -> Model:
    """A model whose text encoder, if it has one, keeps its vectors in the store."""
    encoder = model.classifier.encoder
    if not isinstance(encoder, TextEncoder):
        return model
    # Each kind of classifier holds its encoder in another place, and this copy swaps it in all.
    swapped = {id(encoder): encoder.for_job(kept_vectors(store, encoder))}
    return replace(model, classifier=deepcopy(model.classifier, swapped))


def reading_all(model: Model) -> Model:
    """A model that estimates no vector."""
    if isinstance(model.classifier, ClusterClassifier):
        return replace(model, classifier=model.classifier.exact())
    return model
