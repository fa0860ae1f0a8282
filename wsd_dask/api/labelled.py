"""The labelled input of `mine` and `train`."""

from collections import Counter

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import read_instances
from wsd_dask.formats.records import Instance
from wsd_dask.identification.weights import MAX_SENSES
from wsd_dask.options.declare import Location, Many, names_of
from wsd_dask.options.mine import MiningOptions


def read_labelled(sources: Many[Location], encoding: str | None) -> list[Instance]:
    """The instances that have a sense."""
    names = names_of(sources)
    if not names:
        raise WsdError("No labelled instances were named.")
    instances = read_instances(names, encoding=encoding)
    labelled = [each for each in instances if each.sense]
    if not labelled:
        raise WsdError(f"No instance in {', '.join(names)} has a sense. Fill in that field.")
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
    sources = names_of(options.exclude)
    return read_instances(sources, encoding=options.encoding) if sources else []
