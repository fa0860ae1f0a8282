"""SGML, XML and HTML as corpora have them: seldom well formed.

lxml's HTML parser reads all three, since it takes unclosed tags and unquoted attributes, and never
expands or fetches an entity that a file declares.
"""

import re
import threading
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from lxml import etree

from wsd_dask.formats.corpus.reader import Chunk, Damage
from wsd_dask.formats.entities import with_basic_entities

# Tags that may stand within a word: HTML's, TEI's, and those that mark names in LDC's corpora.
_INLINE = frozenset(
    """a abbr b bdi big cite code del em font i ins mark small span strike strong sub sup tt u wbr
    add am c choice corr damage emph ex expan g hi orig reg sic subst supplied unclear
    enamex numex timex b_enamex b_numex b_timex e_enamex e_numex e_timex""".split()  # noqa: SIM905
)
# Tags that part words even amid running text.
_BREAKS = frozenset(
    "br cell div entry gap head item l li line note p para s space sp td title w".split()  # noqa: SIM905
)
_LINE_STARTS = ("lb", "pb", "cb")
_NEW_LINE, _SAME_WORD = "\ufdd0", "\ufdd1"  # noncharacters, which hold the place of TEI's <lb/>
_AROUND_SAME_WORD = re.compile(
    rf"(?:[-\xad¬]|(?<!\s))[\s{_NEW_LINE}]*+{_SAME_WORD}[\s{_SAME_WORD}]*"
)
_AROUND_NEW_LINE = re.compile(rf"(?<!\s)\s*+{_NEW_LINE}[\s{_NEW_LINE}]*")

# What the parser would misread: it has HTML's own ideas of "a<b" and <TITLE>.
_DECLARATIONS = re.compile(r"<!\[CDATA\[|\]\]>|<!DOCTYPE[^\[<>]*+\[[^\]]*+\]\s*>")
_NO_TAG = re.compile(
    r"""<(?!!--(?:[^-<]|-(?!->)|<(?!!--))*+-->|[!?](?!--)[^<>]*+>|/?[A-Za-z][\w:.-]*+"""
    r"""(?:\s*/?|\s+[\w:.-]+\s*=(?:[^<>"]++|"[^"<]*+")*+)>)"""
)
_NAMESPACE = re.compile(r"<(/?)[A-Za-z][\w.-]*+:")
_TAG_START = re.compile(r"<(?=[A-Za-z])")
_PREFIX = "x-"


@dataclass(slots=True, eq=False)
class Element:
    name: str  # in lower case
    attributes: Mapping[str, str]
    start: int  # its tags' places among the pieces of `Markup`
    end: int = 0
    children: list["Element"] = field(default_factory=list)


class Markup:
    """A parsed text. ``syntax`` is "html", "xml" or "sgml"."""

    def __init__(self, text: str, syntax: str = "sgml") -> None:
        # The pieces are the text's, and for each tag what stands in its place.
        self.pieces, self.elements = _THREAD.collector.parse(text, syntax)

    def find(self, names: Collection[str], within: Element | None = None) -> list[Element]:
        """The outermost elements of these names."""
        found: list[Element] = []
        start, end = (within.start, within.end) if within else (-1, len(self.pieces))
        for element in self.elements:
            if element.name in names and start < element.start < end:
                found.append(element)
                start = element.end
        return found

    def drop(self, elements: Collection[Element]) -> None:
        """Leave these elements' text out from now on."""
        for element in elements:
            self._erase(element.start + 1, element.end)

    def keep_only(self, child: Element, parent: Element) -> None:
        self._erase(parent.start + 1, child.start + 1)
        self._erase(child.end, parent.end)

    def _erase(self, start: int, stop: int) -> None:
        self.pieces[start:stop] = [""] * (stop - start)

    def text(self, element: Element | None = None) -> str:
        pieces = self.pieces[element.start + 1 : element.end] if element else self.pieces
        text = "".join(pieces)
        if _SAME_WORD in text:
            text = _AROUND_SAME_WORD.sub("", text)
        return (_AROUND_NEW_LINE.sub("\n", text) if _NEW_LINE in text else text).strip()

    def line(self, names: Collection[str], within: Element | None = None) -> str:
        """The text of the first such element, on one line."""
        found = self.find(names, within)
        return " ".join(self.text(found[0]).split()) if found else ""


class _Collector:
    """Takes the parser's events: lxml's own tree would quietly end at 2,048 unclosed tags."""

    def __init__(self) -> None:
        self.parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)

    def parse(self, text: str, syntax: str) -> tuple[list[str], list[Element]]:
        self.pieces: list[str] = []
        self.elements: list[Element] = []
        self._open: list[Element] = []
        self._has_text: set[Element] = set()
        self._syntax = syntax
        etree.fromstring(_prepared(text, syntax).encode(errors="replace") or b" ", self.parser)
        return self.pieces, self.elements

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        # The parser adds an <html> and a <body> of its own.
        is_added = self._syntax != "html" and not tag.startswith(_PREFIX)
        name = "" if is_added else tag.removeprefix(_PREFIX)
        element = Element(name, attributes, len(self.pieces))
        if self._open:
            self._open[-1].children.append(element)
        self.elements.append(element)
        self._open.append(element)
        self.pieces.append(_in_place_of(element))

    def end(self, tag: str) -> None:
        element = self._open.pop()
        element.end = len(self.pieces)
        self.pieces.append("" if element.name in _LINE_STARTS else self.pieces[element.start])
        if element in self._has_text:
            # Amid running text, XML's tags of any name add no blank that the author left out.
            for child in element.children:
                if child.name not in _BREAKS and child.name not in _LINE_STARTS:
                    self.pieces[child.start] = self.pieces[child.end] = ""

    def data(self, text: str) -> None:
        self.pieces.append(text)
        if self._syntax == "xml" and self._open and not text.isspace():
            self._has_text.add(self._open[-1])

    def close(self) -> None:
        while self._open:
            self.end("")


class _ThreadState(threading.local):
    """A parser takes longer to make than to read a short record, and serves one thread only."""

    def __init__(self) -> None:
        self.collector = _Collector()


_THREAD = _ThreadState()


class MarkupRecord(NamedTuple):
    """One of the elements that a file is a series of, such as a ``<DOC>``."""

    line: int
    opening_tag: str
    body: str

    @property
    def attributes(self) -> Mapping[str, str]:
        if "=" not in self.opening_tag:
            return {}
        return Markup(self.opening_tag, "html").elements[-1].attributes


def closing_tag(name: str) -> re.Pattern[bytes]:
    return re.compile(rf"</(?i:{name})\s*>".encode())


def records(chunk: Chunk, name: str, *, alone: bool = True) -> Iterator[MarkupRecord | Damage]:
    """Each element of this name. If they stand ``alone``, words between them are damage.

    They are found before parsing, so that one record's fault cannot swallow the next.
    """
    text, opening, end = chunk.text, None, 0
    for tag in _tags(name).finditer(text):
        if opening and tag[1]:
            body = text[opening.end() : tag.start()]
            yield MarkupRecord(chunk.line_at(opening.start()), opening[0], body)
        elif opening:
            yield _unclosed(chunk, opening.start(), name)
        elif tag[1] or (alone and _has_words(text[end : tag.start()])):
            yield _outside(chunk, end, name)
        opening, end = None if tag[1] else tag, tag.end()
    if opening:
        yield _unclosed(chunk, opening.start(), name)
    elif alone and _has_words(text[end:]):
        yield _outside(chunk, end, name)


def _in_place_of(element: Element) -> str:
    if element.name in _LINE_STARTS:
        return _SAME_WORD if element.attributes.get("break") == "no" else _NEW_LINE
    return "" if element.name in _INLINE else " "


def _prepared(text: str, syntax: str) -> str:
    text = with_basic_entities(text.replace("\0", " "))
    if syntax == "html":
        return text
    if "[" in text and "<!" in text:
        text = _DECLARATIONS.sub("", text)
    text = _NAMESPACE.sub(r"<\1", _NO_TAG.sub("&lt;", text))
    return _TAG_START.sub(f"<{_PREFIX}", text).replace("</", f"</{_PREFIX}")


@cache
def _tags(name: str) -> re.Pattern[str]:
    return re.compile(rf"""<(/?)(?i:{name})(?:\s(?:[^<>"]++|"[^"\n]*+"|")*+|)>""")


def _has_words(markup: str) -> bool:
    return bool(markup.strip()) and any(map(str.isalnum, Markup(markup).text()))


def _unclosed(chunk: Chunk, offset: int, name: str) -> Damage:
    return chunk.damage(chunk.line_at(offset), f"this <{name}> is never closed. Add </{name}>.")


def _outside(chunk: Chunk, offset: int, name: str) -> Damage:
    rest = chunk.text[offset : offset + 100]
    line = chunk.line_at(offset + len(rest) - len(rest.lstrip()))
    return chunk.damage(line, f"this text is in no <{name}>. Add the tag, or give --format text.")
