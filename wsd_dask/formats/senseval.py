"""The text of Senseval's instances, alike whether they are read as labelled data or a corpus."""

import html
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

from wsd_dask.language.readings import is_chinese

XmlElement: TypeAlias = Any

_GAP = "\U0010fffd"  # a private-use character, which holds an element's place in its text
_ENTITY = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?:#?\w+;)?", re.DOTALL)
# Senseval-2 keeps the British National Corpus's tags as text. "[mostly]" is the author's own.
_BNC_TAG = re.compile(
    r"\[/?(?:bibl|caption|corr|div\d?|gap|head|hi|item|l|label|lb|lg|list|note|p|pb|poem|ptr|quote"
    r"|reg|salute|sp|spkr|stage|text|u|unclear)(?: \w+=[^\]]*)?\]"
)


def parse_xml(text: str, *, forgiving: bool = False) -> XmlElement:
    """Only HTML's named characters are expanded: a declared entity stays as plain text."""
    text = _ENTITY.sub(lambda match: match[1] or html.escape(html.unescape(match[0])), text)
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        recover=forgiving,
    )
    # A declaration is allowed only at the very start, and the blank lines must still be counted.
    return etree.fromstring(re.sub(r"\A(\s*)<\?xml.*?\?>", r"\1", text).encode(), parser)


def contexts_in(fragment: str) -> Iterator[tuple[int, str | None, str]]:
    """The line (from 0), id and text of each instance in any part of a file."""
    line = 0
    # Parsed one by one, since the part may start or end inside a <lexelt>.
    for markup in re.split(r"(?=<instance\s)", fragment):
        if markup.startswith("<instance"):
            instance = parse_xml(markup, forgiving=True)
            yield line, instance.get("id"), "".join(context_of(instance))
        line += markup.count("\n")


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
