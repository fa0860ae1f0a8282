"""The labelled input of `mine` and `train`."""

from collections import Counter
from collections.abc import Sequence

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import read_instances
from wsd_dask.formats.records import Instance
from wsd_dask.indexing.corpus import existing_store
from wsd_dask.language.readings import is_chinese
from wsd_dask.options.corpus import Corpus
from wsd_dask.options.declare import listed
from wsd_dask.options.instances import Instances, describe_sources
from wsd_dask.options.mine import MiningOptions

MAX_SENSES = 200


def read_labelled(sources: Instances, encoding: str | None) -> list[Instance]:
    """The instances that have a sense."""
    if not listed(sources):
        raise WsdError("No labelled instances were named.")
    instances = read_instances(sources, encoding=encoding)
    labelled = [each for each in instances if each.sense]
    if not labelled:
        named = describe_sources(sources)
        raise WsdError(f"No instance in {named} has a sense. Fill in that field.")
    if len(labelled) < len(instances):
        announce(f"Left out {len(instances) - len(labelled):,} instances that have no sense.")
    senses = Counter(word for word, _ in {(each.word, each.sense) for each in labelled})
    ((word, count),) = senses.most_common(1)
    if count > MAX_SENSES:
        raise WsdError(
            f"'{word}' has {count:,} senses, and the limit is {MAX_SENSES}. Check that the sense "
            "column holds senses, and not ids."
        )
    return labelled


def read_excluded(options: MiningOptions) -> list[Instance]:
    sources = listed(options.exclude)
    return read_instances(sources, encoding=options.encoding) if sources else []


def language_of(instances: Sequence[Instance], corpus: Corpus = ()) -> str:
    """Mandarin if most targets are Chinese characters; otherwise a store's language, or English."""
    chinese = sum(is_chinese(each.text[each.start : each.end]) for each in instances)
    if 2 * chinese > len(instances):
        return "zh"
    store = existing_store(corpus) if corpus else None
    return store.language if store and store.language != "zh" else "en"
