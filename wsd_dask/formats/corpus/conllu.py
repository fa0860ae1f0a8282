"""CoNLL-U. A document runs from one ``# newdoc`` to the next; with none, each sentence is one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wsd_dask.formats.corpus.fields import kept_from
from wsd_dask.formats.corpus.reader import (
    BLANK_LINE,
    Chunk,
    FormatReader,
    Parsed,
    ParsedDocument,
    ReadingSettings,
)
from wsd_dask.formats.corpus.sentences import TaggedSentence, document_of_words

_FIRST_WORD = re.compile(rb"(?:\s*#[^\n]*\n)*+\s*1(?:-\d+)?(?:\t[^\t\n]+){9}\r?\n")
_NEW_DOCUMENT = re.compile(rb"\n(?=# ?newdoc\b)")
_SENTENCE = re.compile(r"((?:#.*\n)*+)((?:[ \t]*\S.*\n?)*+)\s*")
_COMMENT = re.compile(r"^# ?(?:meta::)?([^=\n]*?) *(?:= *(.*\S)?[ \t]*)?$", re.MULTILINE)
_NEWDOC = ("newdoc id", "newdoc_id", "newdoc")
_NO_SPACE_AFTER = re.compile(r"[\t|]SpaceAfter=No(?:\||\s*$)")
_COLUMNS = 10


@dataclass
class _Draft:
    line: int
    comments: dict[str, str]
    sentences: list[tuple[str | None, str]] = field(default_factory=list)  # text and word lines


class Conllu(FormatReader):
    def __init__(self, head: bytes, settings: ReadingSettings) -> None:
        super().__init__(head, settings)
        self.has_documents = bool(_NEW_DOCUMENT.search(b"\n" + head))
        self.boundary = _NEW_DOCUMENT if self.has_documents else BLANK_LINE

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return suffix == ".conllu" or bool(_FIRST_WORD.match(head))

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        draft = _Draft(0, {})
        for match in _SENTENCE.finditer(chunk.text):
            comments, rows = dict(_COMMENT.findall(match[1])), match[2].rstrip("\n")
            if any(key in comments for key in _NEWDOC) or not self.has_documents:
                if draft.sentences:
                    yield self._document(draft, chunk)
                draft = _Draft(chunk.line_at(match.start()), comments)
            if rows and (bad := _first_bad_row(rows)) is not None:
                why = f"a word needs {_COLUMNS} columns, parted by tabs. Repair the line."
                yield chunk.damage(chunk.line_at(match.start(2)) + bad, why)
            elif rows:
                draft.sentences.append((comments.get("text"), rows))
        if draft.sentences:
            yield self._document(draft, chunk)

    def _document(self, draft: _Draft, chunk: Chunk) -> ParsedDocument:
        about = draft.comments
        keys = _NEWDOC if self.has_documents else ("sent_id",)
        id = "".join(about.get(key, "") for key in keys).strip() or chunk.id_at(draft.line)
        title = about.get("title", "")
        written = about.get("date") or about.get("dateCreated", "")
        date = chunk.date(draft.line, written, self.settings.date_order)
        if self.settings.language == "zh":
            sentences = (_words(rows) for _, rows in draft.sentences)
            document = document_of_words(id, sentences, "zh", title, date)
        else:
            text = "\n".join(text or _surface(rows) for text, rows in draft.sentences)
            document = ParsedDocument(id, text, title, date)
        return document._replace(fields=kept_from(about, self.settings))


def _first_bad_row(rows: str) -> int | None:
    if rows.count("\t") == (_COLUMNS - 1) * (rows.count("\n") + 1):
        return None
    tabs = (row.rstrip().count("\t") for row in rows.split("\n"))
    return next((number for number, count in enumerate(tabs) if count != _COLUMNS - 1), None)


def _words(rows: str) -> TaggedSentence:
    words = [cells for row in rows.split("\n") if (cells := row.split("\t", 5))[0].isdigit()]
    tags = [(cells[3] if cells[4] == "_" else cells[4]).strip("_") for cells in words]
    return TaggedSentence([cells[1] for cells in words], tags)


def _surface(rows: str) -> str:
    """A sentence as written: a range such as 3-4 stands for its words, and 3.1 for none."""
    parts, covered = [], 0
    for row in rows.split("\n"):
        number, form, rest = row.split("\t", 2)
        first, _, last = number.partition("-")
        if first.isdigit() and int(first) > covered:
            parts.append(form if _NO_SPACE_AFTER.search(rest) else f"{form} ")
            covered = int(last) if last.isdigit() else covered
    return "".join(parts).rstrip()
