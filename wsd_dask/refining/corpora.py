"""The text of a `refine` job, and how much of a cluster it calls for."""

from dataclasses import dataclass
from pathlib import Path

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import Batch, corpus_batches
from wsd_dask.contexts.sampling import count_occurrences
from wsd_dask.discovery.corpora import FEW_WORDS, MIDDLING_STORE
from wsd_dask.discovery.targets import Subject
from wsd_dask.errors import WsdError
from wsd_dask.formats.records import Instance
from wsd_dask.indexing.corpus import existing_store, is_small, open_corpus
from wsd_dask.options.corpus import InMemory
from wsd_dask.options.refine import RefineOptions
from wsd_dask.store import Store
from wsd_dask.tagging.corpus import known_instances
from wsd_dask.tagging.model import Model


@dataclass(frozen=True)
class Material:
    batches: list[Batch]
    counts: Ints  # of each of the model's words
    absent: dict[str, str]  # the words that do not occur, with what the report says of them
    store: Store
    background: Store  # which may be the same


def open_material(
    cluster: Cluster, options: RefineOptions, model: Model, instances: list[Instance], scratch: Path
) -> Material:
    """Instances with no background are their own."""
    like = model.inventory.tokenization
    texts = options.background or [InMemory([each.text for each in instances])]
    store = open_corpus(
        cluster, texts if instances else options.corpus, options, scratch, like=like
    )
    background = store
    if options.background and not instances:
        background = open_corpus(
            cluster, options.background, options, scratch, name="background", like=like
        )
    batches = known_instances(instances, model)[0] if instances else corpus_batches(store.segments)
    targets = model.targets
    if instances or targets.version != store.tokenizer:
        counts = count_occurrences(cluster, batches, targets)
    else:  # the store's own counts may save a pass
        forms = dict(zip(model.words, model.inventory.forms, strict=True))
        counts = Subject(forms, store, [], targets.whole_words, targets.names).count(cluster)
    if not counts.any():
        raise WsdError(
            f"None of the model's words, such as '{model.words[0]}', occurs in the corpus. Name "
            "the one that its senses were found in."
        )
    absent = [word for word, count in zip(model.words, counts, strict=True) if not count]
    reasons = dict.fromkeys(absent, "it does not occur in this corpus.")
    return Material(batches, counts, reasons, store, background)


def is_quick(options: RefineOptions, model: Model, instances: list[Instance]) -> bool:
    """Whether the job is quicker without worker processes."""

    def is_light(corpus: object) -> bool:
        if store := existing_store(corpus):
            return len(model.words) <= FEW_WORDS and store.words <= MIDDLING_STORE
        return is_small(corpus, model.language)

    return all(map(is_light, filter(None, [not instances and options.corpus, options.background])))
