"""Exports of LexisNexis and Nexis Uni, as text or converted from Word, RTF or PDF.

In the classic layout a line such as "3 of 10 DOCUMENTS" starts each article. In the present one,
"Body" starts its text and "End of Document" follows it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.fields import kept_from
from wsd_dask.formats.corpus.reader import Chunk, Damage, FormatReader, Parsed, ParsedDocument

_NUMBERING = (
    r"(?:FOCUS - )?\d+ (?:of|van|de|di) \d+ DOCUMENT(?:S|EN|OS|I)?|Do[ck]ument \d+ (?:von|de) \d+"
)
_CLASSIC_START = re.compile(rf"^[ \t\f\ufeff]*(?:{_NUMBERING})[ \t]*$", re.MULTILINE)
_PRESENT_END = re.compile(r"^[ \t]*End of Document[ \t]*$", re.MULTILINE)
_BODY = re.compile(r"^[ \t]*Body[ \t]*$", re.MULTILINE)
_SIGNS = re.compile(
    rf"^[ \t\f]*(?:{_NUMBERING})\s*$|^Job Number:\s*\d+\s+Documents? \(\d+\)"
    r"|^Length:\W{1,3}[\d,]+ words\s(?:.*\n){1,30}?Body\s*$".encode(),
    re.MULTILINE,
)
_ABOVE = (
    "byline|section|length|dateline|highlight|source|rubrik|länge|autor|rubrique|longueur|auteur"
)
_BELOW = (
    "load-date|language|publication-type|journal-code|document-type|pub-type|graphic|url|subject"
    "|geographic|industry|company|organization|person|ticker|country|state|city|type|notes"
    "|correction-date|correction|update|sprache|grafik|publikationstyp|zeitungs-code"
    "|date-chargement|langue|graphique|type-publication"
)
# The classic layout has them in capitals, and the present one with a capital first.
_FIELD = re.compile(rf"\s*(?=[A-Z])({_ABOVE}|{_BELOW}):\s*(.*)", re.IGNORECASE | re.DOTALL)
_PRESENT_TRAILER = re.compile(r"^(?:(?:Graphic|Classification)\s*$|Load-Date:)", re.MULTILINE)
_COPYRIGHT = re.compile(r"\s*(?:Copyright\b|©|All Rights Reserved)", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"^[ \t]*Page \d+ of \d+[ \t]*\n", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n\s*\n")


class _Article(NamedTuple):
    text: str
    title: str
    date: str
    about: dict[str, str]


class Nexis(FormatReader):
    choice = "Read as Nexis exports"

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        # The search would take longer than all the rest of reading a small file.
        hints = (b" DOCUMENT", b"ument 1 ", b"Job Number:", b"Length:")
        return any(hint in head for hint in hints) and bool(_SIGNS.search(head))

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        if _CLASSIC_START.search(chunk.text):
            articles = list(map(_classic, _CLASSIC_START.split(chunk.text)[1:]))
        else:
            *whole, rest = _PRESENT_END.split(_PAGE_NUMBER.sub("", chunk.text))
            articles = list(map(_present, whole))
            if _BODY.search(rest):
                yield Damage(f"{chunk.origin.path}: its end is missing. Export it again.")
        for number, (text, title, date, about) in enumerate(articles, 1):
            fields = kept_from(about, self.settings)
            yield ParsedDocument(f"{chunk.origin.name}:{number}", text, title, date, fields)


def _classic(article: str) -> _Article:
    """Paragraphs: the source, the date, the title, fields, the text, fields and the copyright."""
    parts = [part for part in _BLANK_LINES.split(article.strip()) if part.strip()]
    is_field = [bool((field := _FIELD.match(part)) and field[1].isupper()) for part in parts]
    dated = next((at for at in range(min(4, len(parts))) if _date_of(parts[at])), 0)
    # A long title may take two paragraphs, and an edition's name another.
    start = next((at for at in range(dated + 1, len(parts))[:5] if is_field[at]), dated + 2)
    titles = [part for part in parts[dated + 1 : start] if not _COPYRIGHT.match(part)]
    while start < len(parts) and is_field[start]:
        start += 1
    end = next((at for at in range(start, len(parts)) if _starts_trailer(parts, at)), len(parts))
    fields = _fields([*parts[:start], *parts[end:]])
    about = fields | {"publication": _on_one_line(parts[0]) if dated else ""}
    flush_left = [title for title in titles if not title.startswith("  ")] or titles
    date = _date_of(parts[dated]) if parts else ""
    return _Article("\n\n".join(parts[start:end]), _on_one_line(" ".join(flush_left)), date, about)


def _starts_trailer(parts: list[str], at: int) -> bool:
    """Whether all from here on may be fields and notices. The text too may have "NOTES:"."""
    field = _FIELD.match(parts[at])
    if not (field and field[1].isupper()):
        return at == len(parts) - 1 and bool(_COPYRIGHT.match(parts[at]))
    if field[1] in ("LOAD-DATE", "DATE-CHARGEMENT", "PUBLICATION-TYPE"):
        return True
    return at == len(parts) - 1 or _starts_trailer(parts, at + 1)


def _present(article: str) -> _Article:
    """Lines: the title, the source, the date, the copyright, fields, "Body", the text, fields."""
    header, *rest = _BODY.split(article, maxsplit=1)
    body = "".join(rest)
    trailer = _PRESENT_TRAILER.search(body)
    end = trailer.start() if trailer else len(body)
    # The first article has the export's cover above it, which lists titles but no fields.
    lines = [line.strip() for line in header.split("\n") if line.strip()]
    length = max((at for at, line in enumerate(lines) if line.startswith("Length:")), default=None)
    above = range(len(lines) if length is None else length)
    is_date = (at for at in reversed(above) if _is_date_line(lines[at]))
    dated = next(is_date, min(2, len(lines)))
    title, source = ["", "", *lines[:dated]][-2:]
    about = _fields([*lines[dated:], *body[end:].split("\n")]) | {"publication": source}
    return _Article(body[:end].strip(), title, _date_of("".join(lines[dated:][:1])), about)


def _is_date_line(line: str) -> bool:
    return not _FIELD.match(line) and not _COPYRIGHT.match(line) and len(_date_of(line)) > 4


def _fields(parts: list[str]) -> dict[str, str]:
    return {field[1].lower(): _on_one_line(field[2]) for field in map(_FIELD.match, parts) if field}


def _date_of(written: str) -> str:
    return iso_date(written.strip().partition("\n")[0][:100], "mdy")


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
