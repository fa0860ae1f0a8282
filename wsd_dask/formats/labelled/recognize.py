"""Which files of a labelled set hold its instances, and which reader each one needs."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from lxml import etree

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import all_words, dwug, lexical_sample, paired, pku, typed
from wsd_dask.formats.labelled.files import LabelledFile, find_files
from wsd_dask.formats.labelled.keys import KeyFinder, is_key
from wsd_dask.formats.records import Instance
from wsd_dask.formats.senseval import parse_xml

InstanceReader = Callable[[LabelledFile], Iterable[Instance]]

# A file of labels stands for the file of sentences that it belongs to.
_SENTENCES_OF = {".lb": ".sent", ".gold.txt": ".data.txt"}
_XML_INSTANCE = re.compile(r"<lexelt|<TargetSentence|<instance\s[^<>]*\blemma=")


def data_files(sources: Sequence[str | Path], encoding: str | None) -> Iterator[LabelledFile]:
    for source in sources:
        files = list(find_files([source], encoding))
        # The rest of a DWUG folder is judgments, clusters, statistics and plots.
        uses = [file for file in files if file.path.stem == "uses" and dwug.is_uses_table(file)]
        for file in uses or files:
            ending = next((end for end in _SENTENCES_OF if file.path.name.endswith(end)), None)
            if ending:
                name = file.path.name.removesuffix(ending) + _SENTENCES_OF[ending]
                sentences = file.beside(name)
                if sentences is None:
                    raise WsdError(f"{file} holds only labels. Put {name} beside it.")
                yield sentences
            elif not is_key(file) and file.path.name != "classes_map.txt":
                yield file


def reader_for(file: LabelledFile, keys: KeyFinder) -> InstanceReader | None:
    """None if the file does not start as instances do."""
    if file.suffix == ".parquet":
        return (
            typed.read_parquet if typed.are_instance_fields(typed.parquet_columns(file)) else None
        )
    head = file.head
    if typed.is_json(head):
        return typed.read_json_lines if typed.starts_with_json_instance(head) else None
    if re.match(r"\s*<", head):
        if "<contextfile" in head:
            return all_words.read_semcor
        return partial(_read_xml, keys=keys) if _XML_INSTANCE.search(head) else None
    if file.suffix == ".sent" and "▁" in head:
        return paired.read_cpp
    if file.path.name.endswith(".data.txt") and re.match(r"\s*\d+\s", head):
        return paired.read_coarsewsd
    if dwug.is_uses_table(file):
        return dwug.read_uses
    if typed.starts_with_instance_table(file):
        return typed.read_rows
    return pku.read_pku if pku.READING.search(head) else None


def expected_reader(file: LabelledFile, keys: KeyFinder) -> InstanceReader:
    """The reader that can best say what is wrong with a file that was not recognized."""
    if file.suffix == ".parquet":
        return typed.read_parquet
    if pku.READING.search(file.table_text):
        return pku.read_pku
    by_suffix: dict[str, InstanceReader] = {
        ".jsonl": typed.read_json_lines,
        ".sent": paired.read_cpp,
        ".xml": partial(_read_xml, keys=keys),
    }
    return by_suffix.get(file.suffix, typed.read_rows)


def _read_xml(file: LabelledFile, keys: KeyFinder) -> list[Instance]:
    try:
        root = parse_xml(file.text())
    except etree.XMLSyntaxError as error:
        raise WsdError(f"{file} is not well-formed XML: {error.msg}. Repair it.") from None
    instances = [
        *lexical_sample.lexelt_instances(root, file),
        *lexical_sample.target_sentence_instances(root, file),
    ]
    return keys.labelled(file, instances or list(all_words.all_words_instances(root, file)))
