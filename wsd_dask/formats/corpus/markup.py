"""Tags and entities, for SGML and XML as corpora have them: seldom well formed.

No parser is involved, so no entity that a file declares is ever expanded or fetched.
"""

import html
import re
from collections.abc import Iterator
from functools import cache
from html.entities import html5
from typing import NamedTuple

from wsd_dask.formats.corpus.reader import Chunk, Damage

ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|nbsp;?|[A-Za-z][A-Za-z0-9]{1,30};)")

_ATTRIBUTES = r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*+\s*"""
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_INLINE = r"[be]_\w+|a|b|i|u|em|strong|span|font|sub|sup|enamex|timex|numex"
_INLINE_TAG = re.compile(rf"</?(?i:{_INLINE}){_ATTRIBUTES}>|<!\[CDATA\[")
_TAG = re.compile(
    r"<(?:!--(?:[^-<]|-(?!->)|<(?!!--))*+-->|!DOCTYPE[^\[>]*+(?:\[[^\]]*+\])?\s*>|[!?][^<>]*>"
    rf"|/?[A-Za-z][\w:.-]*+(?:{_ATTRIBUTES}/?>|\s[^<>=]*=[^<>]*>))"
)


class Record(NamedTuple):
    line: int
    attributes: dict[str, str]
    body: str


def closing_tag(name: str) -> re.Pattern[bytes]:
    return re.compile(rf"</(?i:{name})\s*>".encode())


def records(chunk: Chunk, name: str, *, alone: bool = True) -> Iterator[Record | Damage]:
    """Each element of this name. If they stand ``alone``, words between them are damage."""
    text, opening, end = chunk.text, None, 0
    for tag in _tags(name).finditer(text):
        if opening and tag[1]:
            body = text[opening.end() : tag.start()]
            yield Record(chunk.line_at(opening.start()), attributes(opening[2]), body)
        elif opening:
            yield _unclosed(chunk, opening.start(), name)
        elif tag[1] or (alone and _has_words(text[end : tag.start()])):
            yield _outside(chunk, end, name)
        opening, end = None if tag[1] else tag, tag.end()
    if opening:
        yield _unclosed(chunk, opening.start(), name)
    elif alone and _has_words(text[end:]):
        yield _outside(chunk, end, name)


def elements(markup: str, names: str) -> list[str]:
    """The content of each outermost element whose name matches ``names``."""
    return [markup[opening.end() : end] for opening, end, _ in _spans(markup, names)]


def without(markup: str, names: str) -> str:
    kept, start = [], 0
    for opening, _, after in _spans(markup, names):
        kept.append(markup[start : opening.start()])
        start = after
    return "\n".join([*kept, markup[start:]])


def first_line_of(markup: str, names: str) -> str:
    """The plain text of the first such element, on one line."""
    opening, end, _ = next(_spans(markup, names), (None, 0, 0))
    return " ".join(plain(markup[opening.end() : end]).split()) if opening else ""


def attributes(tag: str) -> dict[str, str]:
    return {name.lower(): unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


def plain(markup: str) -> str:
    if "<" in markup:
        markup = _TAG.sub(" ", _INLINE_TAG.sub("", markup)).replace("]]>", "")
    return unescape(markup).strip()


def unescape(text: str) -> str:
    """Entities as characters. One that HTML does not know becomes a blank."""
    return ENTITY.sub(lambda entity: character_of(entity) or " ", text) if "&" in text else text


def character_of(entity: re.Match[str]) -> str | None:
    name = entity[0][1:]
    if name.startswith("#"):
        return html.unescape(entity[0]) or " "
    return " " if name.startswith("nbsp") else "-" if name == "hyph;" else html5.get(name)


@cache
def _tags(names: str) -> re.Pattern[str]:
    return re.compile(rf"""<(/?)(?i:{names})(\s(?:[^<>"]++|"[^"\n]*+"|")*+|)>""")


def _spans(markup: str, names: str) -> Iterator[tuple[re.Match[str], int, int]]:
    """Each element's opening tag, and where its closing tag starts and ends."""
    opening, depth = None, 0
    for tag in _tags(names).finditer(markup):
        if not tag[1] and not tag[2].endswith("/"):
            opening, depth = opening or tag, depth + 1
        elif tag[1] and opening and not (depth := depth - 1):
            yield opening, tag.start(), tag.end()
            opening = None
    if opening:
        yield opening, len(markup), len(markup)


def _has_words(markup: str) -> bool:
    return not markup.isspace() and any(map(str.isalnum, plain(markup)))


def _unclosed(chunk: Chunk, offset: int, name: str) -> Damage:
    return chunk.damage(chunk.line_at(offset), f"this <{name}> is never closed. Add </{name}>.")


def _outside(chunk: Chunk, offset: int, name: str) -> Damage:
    rest = chunk.text[offset : offset + 100]
    line = chunk.line_at(offset + len(rest) - len(rest.lstrip()))
    return chunk.damage(line, f"this text is in no <{name}>. Add the tag, or give --format text.")
