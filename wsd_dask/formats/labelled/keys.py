"""Senseval and SemEval keys: an instance's id and its senses on each line, mostly after a word."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import LabelledFile
from wsd_dask.formats.records import Instance
from wsd_dask.language.inflection import lemma_of
from wsd_dask.language.spelling import normalize

OTHER_SENSES = "other_senses"
"""The field in which an instance keeps its further right answers, between blanks."""

ORIGIN_COLUMN = "sense_origin"
"""The column in which a tag says whether its model's senses were `DISCOVERED` or `TRAINED`."""

DISCOVERED, TRAINED = "discovered", "trained"

_WEIGHTED = re.compile(r"(.+)/(\d*\.?\d+(?:[eE]-?\d+)?)")
_SENSE_KEY = re.compile(r"(.+)%([1-5]):\S*")
_WORDNET_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_KEY_ENDINGS = (".key", ".key.txt")


class Label(NamedTuple):
    """What a file of gold labels or of predictions says of one instance."""

    id: str
    word: str
    sense: str | None
    other_senses: tuple[str, ...] = ()
    origin: str | None = None  # `DISCOVERED` or `TRAINED`, if the file says

    @classmethod
    def of(cls, instance: Instance) -> "Label":
        others = dict(instance.fields).get(OTHER_SENSES, "").split()
        return cls(instance.id, instance.word, instance.sense, tuple(others))

    def credited(self, answer: str | None) -> str | None:
        """Any of the gold's answers is right, and counts as its first."""
        return self.sense if answer in self.other_senses else answer


def is_key(file: LabelledFile) -> bool:
    return file.path.name.lower().endswith(_KEY_ENDINGS)


def read_key(file: LabelledFile) -> Iterator[Label]:
    """Of several senses, written ``sense/weight``, the heaviest count."""
    lines = []
    for number, line in file.lines():
        content, _, comment = line.partition("!!")
        if (columns := content.split()) and not columns[0].startswith("#"):
            lines.append((number, columns, comment.strip()))
    # An all-words key has no words: its second column is the last, or holds a sense key.
    wordless = sum(len(columns) == 2 or "%" in "".join(columns[1:2]) for _, columns, _ in lines)
    has_words = 2 * wordless <= len(lines)
    for number, columns, comment in lines:
        word, *rest = columns if has_words else ["", *columns]
        if len(rest) < 2:
            needed = "a word, an id and a sense" if has_words else "an id and a sense"
            raise WsdError(f"{file}, line {number} needs {needed}.")
        name, *answers = rest
        sense, *others = without_flags(_heaviest(answers))
        origin = comment if comment in (DISCOVERED, TRAINED) else None
        yield Label(name, word or word_of_sense_key(sense), sense, tuple(others), origin)


def _heaviest(answers: list[str]) -> list[str]:
    weights = {}
    for answer in answers:
        match = _WEIGHTED.fullmatch(answer)
        weights[match[1] if match else answer] = float(match[2]) if match else 1.0
    most = max(weights.values())
    return [sense for sense, weight in weights.items() if weight == most]


def without_flags(answers: Sequence[str]) -> list[str]:
    """Beside a sense, Senseval's P only marks a proper name, and U, unassignable, comes last."""
    senses = [answer for answer in answers if answer != "P"] or list(answers)
    return sorted(senses, key=lambda sense: sense == "U")


def word_of_sense_key(sense: str) -> str:
    """``art.n`` for WordNet's ``art%1:06:00::``, and nothing for any other name."""
    match = _SENSE_KEY.fullmatch(sense)
    return f"{match[1]}.{_WORDNET_PARTS[match[2]]}" if match else ""


def is_numbered_sense(word: str, sense: str) -> bool:
    """Whether it is named as a discovered sense is, until renamed: ``bank.2`` for ``bank``."""
    name, _, number = sense.rpartition(".")
    is_of_word = loose_id(normalize(name)) == loose_id(normalize(word))
    return is_of_word and number.isdecimal() and not number.startswith("0")


def with_senses(instance: Instance, senses: Sequence[str]) -> Instance:
    if not senses:
        return instance
    others = ((OTHER_SENSES, " ".join(senses[1:])),) if senses[1:] else ()
    return replace(instance, sense=senses[0], fields=instance.fields + others)


def loose_id(name: str) -> str:
    """An id as a key may spell it: ``中医.01`` is ``中医.1``, and a blank is an underscore."""
    return re.sub(r"(?<=\.)0+(?=\d+$)", "", re.sub(r"\s", "_", name))


class AnswerKey:
    """A key's labels, found by id and word. The key may say ``art`` for ``art.n``."""

    def __init__(self, file: LabelledFile) -> None:
        self.by_id: dict[str, list[Label]] = defaultdict(list)
        for label in read_key(file):
            self.by_id[loose_id(label.id)].append(label)

    def label_of(self, instance: Instance) -> Label | None:
        labels = self.by_id.get(loose_id(instance.id), [])
        # In running text ids are unique, and a key's first column may name the document.
        if len(labels) == 1 and instance.document is not None:
            return labels[0]
        spellings = (instance.word, lemma_of(instance.word), "")
        return next((each for word in spellings for each in labels if each.word == word), None)

    def has_just(self, instances: list[Instance]) -> bool:
        """Whether it labels all of these instances, and no others of their words."""
        found = {self.label_of(instance) for instance in instances}
        words = {label.word for label in found if label}
        labels = (label for group in self.by_id.values() for label in group)
        return found == {label for label in labels if label.word in words}


class KeyFinder:
    """Gives instances the labels of the key beside their file. Each key is read only once."""

    def __init__(self) -> None:
        self.keys: dict[LabelledFile, AnswerKey] = {}
        self.announced: set[LabelledFile] = set()

    def labelled(self, file: LabelledFile, instances: list[Instance]) -> list[Instance]:
        if all(each.sense for each in instances) or not (key := self._key_for(file, instances)):
            return instances
        labels = (None if each.sense else key.label_of(each) for each in instances)
        return [
            with_senses(each, [label.sense, *label.other_senses]) if label and label.sense else each
            for each, label in zip(instances, labels, strict=True)
        ]

    def _key_for(self, file: LabelledFile, instances: list[Instance]) -> AnswerKey | None:
        """The key named as the file is, or else the one nearby with just this file's ids."""
        stem = file.path.stem
        names = (f"{stem}.key", f"{stem.removesuffix('.data')}.gold.key.txt")
        if namesake := next(filter(None, map(file.beside, names)), None):
            fitting = [namesake]
        else:
            nearby = dict.fromkeys([*file.matching("*.key*"), *file.matching("*.key*", up=1)])
            fitting = [key for key in nearby if is_key(key) and self._fits(key, instances)]
        fitting = [key for key in fitting if "gold" in key.path.name.lower()] or fitting
        if len(fitting) > 1:
            listed = " and ".join(key.path.name for key in fitting)
            announce(
                f"{file} is read without labels, since {listed} fit it equally. "
                f"Name the right one {stem}.key."
            )
        if len(fitting) != 1:
            return None
        if fitting[0] not in self.announced:
            self.announced.add(fitting[0])
            announce(f"Taking labels from {fitting[0]}.")
        return self._load(fitting[0])

    def _fits(self, file: LabelledFile, instances: list[Instance]) -> bool:
        try:
            return self._load(file).has_just(instances)
        except WsdError:
            return False

    def _load(self, file: LabelledFile) -> AnswerKey:
        if file not in self.keys:
            self.keys[file] = AnswerKey(file)
        return self.keys[file]
