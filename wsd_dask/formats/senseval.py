"""The text of Senseval's instances, alike whether they are read as labelled data or a corpus."""

import re
from typing import Any, TypeAlias

from lxml import etree

from wsd_dask.formats.entities import with_basic_entities
from wsd_dask.language.readings import is_chinese

XmlElement: TypeAlias = Any

_GAP = "\U0010fffd"  # a private-use character, which holds an element's place in its text
_AROUND_CDATA = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|(?:[^<]++|<(?!!\[CDATA\[))++", re.DOTALL)
# Senseval-2 keeps the British National Corpus's tags as text. "[mostly]" is the author's own.
_BNC_TAG = re.compile(
    r"\[/?(?:bibl|caption|corr|div\d?|gap|head|hi|item|l|label|lb|lg|list|note|p|pb|poem|ptr|quote"
    r"|reg|salute|sp|spkr|stage|text|u|unclear)(?: \w+=[^\]]*)?\]"
)


def parse_xml(text: str, *, forgiving: bool = False) -> XmlElement:
    """Only HTML's named characters are expanded: a declared entity reads as a blank."""
    text = _AROUND_CDATA.sub(lambda part: part[1] or with_basic_entities(part[0]), text)
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        recover=forgiving,
    )
    # A declaration is allowed only at the very start, and the blank lines must still be counted.
    return etree.fromstring(re.sub(r"\A(\s*)<\?xml.*?\?>", r"\1", text).encode(), parser)


def context_of(instance: XmlElement) -> tuple[str, str, str]:
    """The text before an instance's <head>, within it and after it."""
    context = instance.find("context")
    if context is None:
        return "", "", ""
    head = context.find(".//head")
    if head is None:
        return _without_tags(text_of(context)).strip(), "", ""
    target = text_of(head)
    before, after = text_around(head, context)
    if is_chinese(target):
        return before, target, after
    # Senseval-2 often drops the blank beside a head.
    before = re.sub(r"(?<=\w)$", " ", _without_tags(before).lstrip())
    after = re.sub(r"^(?=\w)", " ", _without_tags(after).rstrip())
    return before, target, after


def text_of(element: XmlElement) -> str:
    return " ".join("".join(element.itertext()).split())


def text_around(inner: XmlElement, outer: XmlElement) -> tuple[str, str]:
    """The text before and after an element, on one line. The element is emptied."""
    inner.clear(keep_tail=True)
    inner.text = _GAP
    before, _, after = text_of(outer).partition(_GAP)
    return before, after


def _without_tags(text: str) -> str:
    return re.sub(" +", " ", _BNC_TAG.sub(" ", text))
