"""Reading what a user gives `refine`: the report's download, a concordance, or instances."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import read_instances
from wsd_dask.formats.labelled.records import TAGGED_PROBABILITY
from wsd_dask.formats.records import Instance
from wsd_dask.formats.tables import TABLE_SUFFIXES, find_header, table_rows, table_text
from wsd_dask.language.spelling import normalize
from wsd_dask.options.instances import describe_sources, is_location
from wsd_dask.tagging.model import Model
from wsd_dask.tagging.pins import LineLabel

KEPT_CHARACTERS = 500  # of an instance's text, on each side of its word
_NO = ("no", "n", "false", "0")


@dataclass(frozen=True)
class Renaming:
    word: str
    sense: str
    name: str


@dataclass
class Corrections:
    """Words are spelled as in the model. A sense is as the user wrote it: an id, or any name."""

    renamings: list[Renaming] = field(default_factory=list)
    labels: list[LineLabel] = field(default_factory=list)  # one with no sense takes a label away
    # For each of the labels that may be merely a row of the model's own tags, its probability.
    tagged: dict[int, float] = field(default_factory=dict)


def read_corrections(sources: list[Any], model: Model, encoding: str | None) -> Corrections:
    """In the order given, since a later correction overrules an earlier one."""
    reader = _Reader(model, encoding)
    records = [each for each in sources if not is_location(each)]
    for location in filter(is_location, sources):
        if not reader.add_download(location):
            reader.add_instances(location)
    if records:
        reader.add_instances(records)
    corrections, unknown = reader.corrections, ", ".join(list(reader.unknown)[:5])
    if unknown and not (corrections.labels or corrections.renamings):
        raise WsdError(
            f"The model has none of the labels' words ({unknown}). It has, for example, "
            f"{', '.join(model.words[:5])}."
        )
    if unknown:
        announce(f"Left out {reader.unknown.total():,} labels of words the model lacks: {unknown}")
    return corrections


class _Reader:
    def __init__(self, model: Model, encoding: str | None) -> None:
        self.model, self.encoding = model, encoding
        self.corrections, self.unknown = Corrections(), Counter[str]()
        words, forms = model.words, model.inventory.forms
        self._number_of = {form: number for number, own in enumerate(forms) for form in own}
        self._number_of |= {normalize(word): number for number, word in enumerate(words)}
        self._number_of |= {word: number for number, word in enumerate(words)}
        self._word_of = {normalize(sense): word for word, sense in model.inventory.all_senses}

    def add_download(self, location: Any) -> bool:
        """Says whether the file was the report's download, or a table of names like senses.csv."""
        if PurePath(location).suffix.lower() not in TABLE_SUFFIXES or "*" in str(location):
            return False
        text = table_text(
            location,
            encoding=self.encoding,
            language=self.model.language,
            is_wanted=lambda sheet: find_header(sheet, _has_names),
        )
        if (header := find_header(text, _has_names)) is None:
            return False
        runs = set()
        for number, cells in table_rows(text, header, location):
            sense, name = (" ".join(cells[column].split()) for column in ("sense", "name"))
            given = cells.get("word", "").strip() or self._word_of.get(normalize(sense), "")
            if not given:
                raise WsdError(f"{location}, row {number}: the word is missing. Fill it in.")
            if (word := self._word(given)) is None:
                continue
            runs.add((word, cells.get("model", "").strip()))
            line = [cells.get(column, "") for column in ("left", "keyword", "right", "document")]
            if line[1].strip():
                self.corrections.labels.append(LineLabel(word, sense, *line))
            elif sense:
                self.corrections.renamings.append(Renaming(word, sense, name))
        for word, lineage in runs:
            if lineage and lineage != self.model.lineage(self._number_of[word]):
                raise WsdError(
                    f"{location} corrects the senses of '{word}' from another run of `wsd "
                    "discover`, where the same ids meant other senses. Name that run's folder."
                )
        return True

    def add_instances(self, sources: Any) -> None:
        instances = read_instances(sources, encoding=self.encoding)
        if not any(each.sense for each in instances):
            raise WsdError(f"Nothing in {describe_sources(sources)} has a sense. Fill some in.")
        labels = self.corrections.labels
        for label, fields in self._labels(instances):
            if TAGGED_PROBABILITY in fields and normalize(fields.get("checked", "no")) in _NO:
                self.corrections.tagged[len(labels)] = _number(fields[TAGGED_PROBABILITY])
            labels.append(label)

    def _labels(self, instances: list[Instance]) -> Iterator[tuple[LineLabel, dict[str, str]]]:
        for each in instances:
            if each.sense and (word := self._word(each.word)):
                left, right = each.text[: each.start], each.text[each.end :]
                line = (
                    left[-KEPT_CHARACTERS:],
                    each.text[each.start : each.end],
                    right[:KEPT_CHARACTERS],
                )
                sense = " ".join(each.sense.split())
                yield LineLabel(word, sense, *line, each.document or ""), dict(each.fields)

    def _word(self, given: str) -> str | None:
        number = self._number_of.get(given, self._number_of.get(normalize(given)))
        if number is None:
            self.unknown[given] += 1
        return None if number is None else self.model.words[number]


def _has_names(columns: Collection[str]) -> bool:
    """Instances and tags may have a field called "name" too."""
    is_other = not {"text", "sentence", "probability"}.isdisjoint(columns)
    return {"sense", "name"} <= set(columns) and not is_other


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return float("nan")
