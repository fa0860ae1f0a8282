"""Lexical-sample XML: Senseval and SemEval-2007, and the layout of SemEval-2010 task 14."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lxml import etree

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import File
from wsd_dask.formats.labelled.keys import loose_id, read_key
from wsd_dask.formats.labelled.spans import likeliest_use
from wsd_dask.formats.records import Instance
from wsd_dask.language.readings import is_chinese

Element = Any
Key = dict[str, dict[str, str | None]]  # word, then id, to sense

_GAP = "\U0010fffd"  # a private-use character, which holds an element's place in its text
_ENTITY = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?:#?\w+;)?", re.DOTALL)
_BNC_MARKUP = re.compile(
    r"\[/?(?:bibl|caption|corr|div\d?|gap|head|hi|item|l|label|lb|lg|list|note|p|pb|poem|ptr|quote"
    r"|reg|salute|sp|spkr|stage|text|u|unclear)(?: \w+=[^\]]*)?\]"
)


class XmlReader:
    """Reads the files of a set, and each key that they share only once."""

    def __init__(self) -> None:
        self.keys: dict[File, Key] = {}
        self.announced: set[File] = set()

    def __call__(self, file: File) -> list[Instance]:
        root = _parse(file)
        instances = [*_lexical_sample(root, file), *_target_sentences(root, file)]
        if all(instance.sense for instance in instances):
            return instances
        key = self._key_for(file, instances)
        return [
            replace(each, sense=each.sense or key.get(each.word, {}).get(loose_id(each.id)))
            for each in instances
        ]

    def _key_for(self, file: File, instances: list[Instance]) -> Key:
        """The key named as the file is, or else the one nearby with just this file's ids."""
        ids = defaultdict(set)
        for instance in instances:
            ids[instance.word].add(loose_id(instance.id))
        if namesake := file.beside(f"{file.path.stem}.key"):
            fitting = [namesake]
        else:
            nearby = dict.fromkeys([*file.matching("*.key"), *file.matching("*.key", up=1)])
            fitting = [key for key in nearby if self._fits(key, ids)]
        fitting = [key for key in fitting if "gold" in key.path.name.lower()] or fitting
        if len(fitting) > 1:
            names = " and ".join(key.path.name for key in fitting)
            announce(
                f"{file} is read without labels, since {names} fit it equally. "
                f"Name the right one {file.path.stem}.key."
            )
        if len(fitting) != 1:
            return {}
        if fitting[0] not in self.announced:
            self.announced.add(fitting[0])
            announce(f"Taking labels from {fitting[0]}.")
        return self._load(fitting[0])

    def _fits(self, file: File, ids: dict[str, set[str]]) -> bool:
        try:
            key = self._load(file)
        except WsdError:
            return False
        return all(key.get(word, {}).keys() == names for word, names in ids.items())

    def _load(self, file: File) -> Key:
        if file not in self.keys:
            key: Key = defaultdict(dict)
            for label in read_key(file):
                key[label.word][loose_id(label.id)] = label.sense
            self.keys[file] = key
        return self.keys[file]


def _parse(file: File) -> Element:
    """Only HTML's named characters are expanded: a declared entity stays as plain text."""
    text = _ENTITY.sub(lambda match: match[1] or html.escape(html.unescape(match[0])), file.text())
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True
    )
    try:
        return etree.fromstring(re.sub(r"\A(\s*)<\?xml.*?\?>", r"\1", text).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise WsdError(f"{file} is not well-formed XML: {error.msg}. Repair it.") from None


def _lexical_sample(root: Element, file: File) -> Iterator[Instance]:
    for lexelt in root.iter("lexelt"):
        for element in lexelt.iter("instance"):
            head, name, word = element.find("context//head"), element.get("id"), lexelt.get("item")
            if head is None or not "".join(head.itertext()).strip() or not name or not word:
                raise WsdError(
                    f"{file}, line {element.sourceline}: an instance needs an id, a <head> in "
                    "its <context>, and an item on its <lexelt>."
                )
            target = "".join(head.itertext()).strip()
            before, after = _around(head, element.find("context"))
            if not is_chinese(target):
                before, after = _tidy_english(before, after)
            text = before + target + after
            senses = (answer.get("senseid", "").strip() for answer in element.iter("answer"))
            span = len(before), len(before) + len(target)
            yield Instance(
                name, word, text, *span, next(senses, "") or None, *_segmentation(element, text)
            )


def _around(inner: Element, outer: Element) -> tuple[str, str]:
    """The text before and after an element, on one line. The element is emptied."""
    inner.clear(keep_tail=True)
    inner.text = _GAP
    before, _, after = " ".join("".join(outer.itertext()).split()).partition(_GAP)
    return before, after


def _tidy_english(before: str, after: str) -> tuple[str, str]:
    """Senseval-2 keeps its source's markup in brackets, and drops the blank after a head."""
    before, after = (re.sub(" +", " ", _BNC_MARKUP.sub(" ", side)) for side in (before, after))
    return re.sub(r"(?<=\w)$", " ", before.lstrip()), re.sub(r"^(?=\w)", " ", after.rstrip())


def _segmentation(
    instance: Element, text: str
) -> tuple[tuple[str, ...] | None, tuple[str, ...] | None]:
    """SemEval-2007's words and parts of speech. A compound name gives way to its parts."""
    pieces, tags, at = [], [], 0
    for word in instance.iter("word", "subword"):
        if word.find("subword") is not None:
            continue
        piece = word.findtext("token", "").strip()
        if text.startswith(" ", at):
            pieces.append(" ")
            tags.append("")
            at += 1
        if piece:
            pieces.append(piece)
            tags.append(word.get("pos", ""))
            at += len(piece)
    return (tuple(pieces), tuple(tags)) if "".join(pieces) == text else (None, None)


def _target_sentences(root: Element, file: File) -> Iterator[Instance]:
    """In ``<lay.v.3>``, some form of "lay" is in the ``<TargetSentence>``."""
    for marked in list(root.iter("TargetSentence")):
        element = marked.getparent() if marked is not root else root
        word, sentence = (
            element.tag.rpartition(".")[0],
            " ".join("".join(marked.itertext()).split()),
        )
        span = likeliest_use(word, sentence) if word else None
        if span is None:
            raise WsdError(
                f"{file}, line {marked.sourceline}: <{element.tag}> must be named as in "
                "<bank.n.1>, and have that word in its <TargetSentence>."
            )
        before, after = map(str.strip, _around(marked, element))
        shift = len(before) + bool(before)
        text = f"{before} {sentence} {after}".strip()
        yield Instance(element.tag, word, text, span[0] + shift, span[1] + shift)
