"""Labelled instances, from any of the forms that data sets and people keep them in."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.ids import numbered, with_content_ids
from wsd_dask.formats.labelled.keys import KeyFinder
from wsd_dask.formats.labelled.memory import column_names, frame_records, list_instances
from wsd_dask.formats.labelled.recognize import data_files, expected_reader, reader_for
from wsd_dask.formats.labelled.records import headword, instances_of
from wsd_dask.formats.labelled.senses import sense_spellings
from wsd_dask.formats.labelled.typed import are_instance_columns
from wsd_dask.formats.labelled.writing import check_instance_path, write_instances
from wsd_dask.formats.records import Instance
from wsd_dask.language.spelling import normalize
from wsd_dask.options.instances import (
    Instances,
    as_sources,
    describe_sources,
    is_frame,
    is_location,
)

__all__ = ["check_instance_path", "is_instance_file", "read_instances", "write_instances"]

_SNIFFED_FILES = 8


def read_instances(
    sources: Instances, *, encoding: str | None = None, number_rows: bool = False
) -> list[Instance]:
    """Every instance in these sources, with one spelling for each word and sense.

    A source is a file, folder, pattern or URL, a DataFrame, a dict or an `Instance`. A record with
    no id gets one from its content or, with ``number_rows``, from its place in its file.
    """
    instances: list[Instance] = []
    for (are_files, are_frames), group in groupby(
        as_sources(sources), lambda source: (is_location(source), is_frame(source))
    ):
        if are_files:
            instances += _read_files(list(group), encoding, number_rows)
        elif are_frames:
            for frame in group:
                instances += instances_of(frame_records(frame), "The frame", "row")
        else:
            instances += list_instances(list(group))
    if not instances:
        raise WsdError(
            f"No instances are in {describe_sources(sources)}. Give JSON Lines or a table with "
            "word, text and sense, or a data set in its own format."
        )
    instances = with_content_ids(instances)
    doubled = [name for name, count in Counter(i.id for i in instances).items() if count > 1]
    if doubled:
        announce(f"Ids used more than once: {len(doubled)}, such as {doubled[0]}. All are kept.")
    return _spelled_alike(instances)


def _read_files(locations: list[Any], encoding: str | None, number_rows: bool) -> list[Instance]:
    instances: list[Instance] = []
    strays, keys = [], KeyFinder()
    for file in dict.fromkeys(data_files(locations, encoding)):
        read = reader_for(file, keys) or (expected_reader(file, keys) if file.is_named else None)
        if read is None:
            strays.append(file.path.name)
        else:
            instances += numbered(list(read(file)), file.path) if number_rows else read(file)
    if strays:
        announce(f"Files left out as not labelled data ({len(strays)}): {', '.join(strays[:5])}")
    return instances


def _spelled_alike(instances: list[Instance]) -> list[Instance]:
    spellings = defaultdict(list)
    for word in dict.fromkeys(each.word for each in instances):
        spellings[normalize(word)].append(word)
    words = {
        word: headword(alike[0]) if len(alike) > 1 else word
        for alike in spellings.values()
        for word in alike
    }
    senses = sense_spellings((words[each.word], each.sense) for each in instances if each.sense)
    for index, each in enumerate(instances):
        word = words[each.word]
        sense = each.sense and senses[word, each.sense]
        if (word, sense) != (each.word, each.sense):
            instances[index] = replace(each, word=word, sense=sense)
    return instances


def is_instance_file(sources: Instances, *, encoding: str | None = None) -> bool:
    """Whether these are instances rather than a corpus, going by how they start."""
    given = as_sources(sources)
    if given and not all(map(is_location, given)):
        return are_instance_columns(column_names(given[0]))
    try:
        files = list(islice(data_files(given, encoding), _SNIFFED_FILES))
    except WsdError:  # a store, or a fault that the next reader will report
        return False
    keys = KeyFinder()
    return 2 * sum(reader_for(file, keys) is not None for file in files) >= max(len(files), 1)
