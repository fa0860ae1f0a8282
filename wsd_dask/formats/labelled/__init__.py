"""Labelled instances, from any of the formats that data sets and people keep them in."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import paired, pku, typed
from wsd_dask.formats.labelled.files import File, find_files
from wsd_dask.formats.labelled.senses import sense_spellings
from wsd_dask.formats.labelled.senseval import XmlReader
from wsd_dask.formats.labelled.typed import check_instance_path, write_instances
from wsd_dask.formats.records import Instance
from wsd_dask.language.spelling import normalize

__all__ = ["check_instance_path", "is_instance_file", "read_instances", "write_instances"]

# A file of labels stands for the file of sentences that it belongs to.
_SENTENCES_OF = {".lb": ".sent", ".gold.txt": ".data.txt"}
_SNIFFED_FILES = 8


def read_instances(sources: Sequence[str | Path], *, encoding: str | None = None) -> list[Instance]:
    """Every instance in these files, folders or patterns, with one spelling for each sense."""
    readers: dict[str, Callable[[File], Iterable[Instance]]] = {
        "cpp": paired.read_cpp,
        "coarsewsd": paired.read_coarsewsd,
        "json": typed.read_json_lines,
        "pku": pku.read_pku,
        "table": typed.read_rows,
        "xml": XmlReader(),
    }
    instances: list[Instance] = []
    strays = []
    for file in dict.fromkeys(_data_files(sources, encoding)):
        kind = _format_of(file) or (_expected_format(file) if file.is_named else None)
        if kind is None:
            strays.append(file.path.name)
        else:
            instances.extend(readers[kind](file))
    if strays:
        announce(f"Files left out as not labelled data ({len(strays)}): {', '.join(strays[:5])}")
    if not instances:
        raise WsdError(
            f"No instances are in {', '.join(map(str, sources))}. Give JSON Lines or a CSV with "
            "word, text and sense, or a data set in its own format. Save a workbook as CSV."
        )
    doubled = [name for name, count in Counter(i.id for i in instances).items() if count > 1]
    if doubled:
        announce(f"Ids used more than once: {len(doubled)}, such as {doubled[0]}. All are kept.")
    return _spelled_alike(instances)


def _spelled_alike(instances: list[Instance]) -> list[Instance]:
    words = {word: normalize(word) for word in {each.word for each in instances}}
    variants = Counter(words.values())
    words = {word: plain if variants[plain] > 1 else word for word, plain in words.items()}
    senses = sense_spellings((words[each.word], each.sense) for each in instances if each.sense)
    for index, each in enumerate(instances):
        word = words[each.word]
        sense = each.sense and senses[word, each.sense]
        if (word, sense) != (each.word, each.sense):
            instances[index] = replace(each, word=word, sense=sense)
    return instances


def is_instance_file(sources: Sequence[str | Path], *, encoding: str | None = None) -> bool:
    """Whether these are instances rather than a corpus, going by the start of the first files."""
    try:
        files = list(islice(_data_files(sources, encoding), _SNIFFED_FILES))
    except WsdError:  # a store, or a fault that the next reader will report
        return False
    return 2 * sum(_format_of(file) is not None for file in files) >= max(len(files), 1)


def _data_files(sources: Sequence[str | Path], encoding: str | None) -> Iterator[File]:
    for file in find_files(sources, encoding):
        ending = next((end for end in _SENTENCES_OF if file.path.name.endswith(end)), None)
        if ending:
            name = file.path.name.removesuffix(ending) + _SENTENCES_OF[ending]
            sentences = file.beside(name)
            if sentences is None:
                raise WsdError(f"{file} holds only labels. Put {name} beside it.")
            yield sentences
        elif file.suffix != ".key" and file.path.name != "classes_map.txt":
            yield file


def _format_of(file: File) -> str | None:
    head = file.head
    if re.match(r"\s*\{", head):
        return "json" if typed.starts_with_json_instance(head) else None
    if re.match(r"\s*<", head):
        return "xml" if re.search("<lexelt|<TargetSentence", head) else None
    if file.suffix == ".sent" and "▁" in head:
        return "cpp"
    if file.path.name.endswith(".data.txt") and re.match(r"\s*\d+\s", head):
        return "coarsewsd"
    if typed.starts_with_instance_table(head, file):
        return "table"
    return "pku" if pku.READING.search(head) else None


def _expected_format(file: File) -> str:
    """The reader that can best say what is wrong with a file that was not recognized."""
    if pku.READING.search(file.text()):
        return "pku"
    return {".jsonl": "json", ".sent": "cpp", ".xml": "xml"}.get(file.suffix, "table")
