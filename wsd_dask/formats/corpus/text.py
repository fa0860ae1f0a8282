"""Plain text and Markdown: a document for each file, paragraph or line."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median, quantiles

from wsd_dask.formats.corpus.reader import (
    BLANK_LINE,
    LINE_END,
    Chunk,
    FormatReader,
    Parsed,
    ParsedDocument,
    ReadingSettings,
)
from wsd_dask.formats.decoding import decode_head
from wsd_dask.formats.entities import ENTITY, character_of

LARGE_BYTES = 256 << 10
"""A file of this size is longer than any article, and is searched for documents of its own."""

_WIDEST_WRAP = 132
_LEAST_ARTICLE = 1000  # characters, which few paragraphs of a book reach
_SENTENCE_ENDS = tuple(".!?\"'”’»)。！？」")
_PARAGRAPH_END = re.compile(r"(\n[ \t\r]*\n)")
_ENTITY_TO_WORD_END = re.compile(rf"(?:{ENTITY.pattern})(?:[A-Za-z]|{ENTITY.pattern})*")
_HAN = "[\u3400-\u9fff]"
_HAN_THEN_BLANK = re.compile(f"{_HAN}(?= +[^ \r\n])")
_HAN_RUN = re.compile(f"{_HAN}+")
_PIECE = re.compile(r"[^ \t\r\n]+|\n")
_NUMBERED = re.compile(rb"(\d{1,18})\t[^\t]+\t?")
_ADDRESS = re.compile(
    r"(?<=\])\((?:[^()\n]|\([^()\n]*\)){1,2000}+\)"  # [text](address "title")
    r"|(?<=\])\[[^\[\]\n]{1,200}\]"  # [text][label]
    r"|^ {0,3}\[[^^\]\n][^\]\n]*\]:[ \t]+\S+(?:[ \t]+[\"'(].*)?\r?$"  # [label]: address
    r"|<(?:https?|ftp|mailto):[^<>\s]*>|https?://[!-~]+"
    r"""|(?:href|src)="[^"\n]*\"""",
    re.MULTILINE,
)


class PlainText(FormatReader):
    head_bytes = 4 * LARGE_BYTES

    def __init__(self, head: bytes, settings: ReadingSettings) -> None:
        super().__init__(head, settings)
        self.split = settings.split or self.find_split(head)
        self.boundary = {"line": LINE_END, "paragraph": BLANK_LINE}.get(self.split)
        if self.split != (settings.split or "file"):
            self.choice = f"Took each {self.split} for a document (--split file keeps a file whole)"

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return True

    def find_split(self, head: bytes) -> str:
        if len(head) < LARGE_BYTES:
            return "file"
        return _layout_of(decode_head(head, self.settings.encoding, self.settings.language))

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        for id, text in self.passages(chunk):
            if "&" in text:
                text = _resolve_entities(text)
            if self.settings.language == "zh" and _is_segmented(text):
                pieces = _PIECE.findall(text)
                yield ParsedDocument(id, "".join(pieces), pieces=pieces)
            else:
                yield ParsedDocument(id, text)

    def passages(self, chunk: Chunk) -> Iterator[tuple[str, str]]:
        """The id and text of each file, paragraph or line that is not blank."""
        text = chunk.data.decode()
        if self.split == "file":
            if text and not text.isspace():
                yield chunk.origin.name, text
            return
        by_line = self.split == "line"
        line = 0
        for part in text.split("\n") if by_line else _PARAGRAPH_END.split(text):
            if part and not part.isspace():
                passage = part.lstrip("\r\n")
                blank = part.count("\n", 0, len(part) - len(passage))
                yield chunk.id_at(line + blank), passage.rstrip("\r\n")
            line += 1 if by_line else part.count("\n")


class Markdown(PlainText):
    """Blanks stand in for the addresses of links, so that offsets hold."""

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return suffix in (".md", ".markdown")

    def passages(self, chunk: Chunk) -> Iterator[tuple[str, str]]:
        for id, text in super().passages(chunk):
            yield id, _ADDRESS.sub(lambda address: " " * len(address[0]), text)


class NumberedLines(PlainText):
    """A number, a tab and a sentence on each line, as in the Leipzig corpora."""

    def __init__(self, head: bytes, settings: ReadingSettings) -> None:
        super().__init__(head, settings._replace(split=settings.split or "line"))

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        if not head[:100].lstrip()[:1].isdigit():
            return False
        lines = [line for line in head.splitlines()[:20] if line.strip()]
        numbers = [int(match[1]) for match in map(_NUMBERED.fullmatch, lines) if match]
        # The head may end within its last line.
        are_all = len(numbers) >= max(2, len(lines) - (len(lines) > 5))
        return are_all and all(before < after for before, after in pairwise(numbers))

    def passages(self, chunk: Chunk) -> Iterator[tuple[str, str]]:
        if self.split != "line":
            yield from super().passages(chunk)
            return
        for line, row in enumerate(chunk.text.split("\n")):
            number, tab, sentence = row.partition("\t")
            if tab and number.isdigit():
                yield number, sentence
            elif row.strip():
                yield chunk.id_at(line), row


def _layout_of(head: str) -> str:
    """What parts the documents of a large file: "line", "paragraph", or "file" if nothing does."""
    lines = [line.rstrip() for line in head.split("\n") if line.strip()]
    if len(lines) < 3 or median(map(len, lines)) < 5:
        return "file"
    width = quantiles(map(len, lines), n=20)[-1]
    full = [line for line in lines if len(line) > 0.8 * width]
    is_wrapped = (
        width <= _WIDEST_WRAP
        and 2 * len(full) > len(lines) * 0.8
        and 2 * sum(line.endswith(_SENTENCE_ENDS) for line in full) < len(full)
    )
    paragraphs = [part for part in _PARAGRAPH_END.split(head) if part.strip()]
    if len(paragraphs) < 3:
        return "file" if is_wrapped else "line"
    is_book = is_wrapped and median(map(len, paragraphs)) < _LEAST_ARTICLE
    return "file" if is_book else "paragraph"


def _resolve_entities(text: str) -> str:
    """Scraped text has entities left in it. Blanks make up the length, so that offsets hold."""

    def between_words(entity: re.Match[str]) -> str:
        found = character_of(entity)
        stays = found is None or found.isalpha() or found in "'’"
        return entity[0] if stays else str(found).ljust(len(entity[0]))

    def within_word(rest: re.Match[str]) -> str:
        resolved = ENTITY.sub(lambda entity: character_of(entity) or entity[0], rest[0])
        return resolved.ljust(len(rest[0]))

    return _ENTITY_TO_WORD_END.sub(within_word, ENTITY.sub(between_words, text))


def _is_segmented(text: str) -> bool:
    """Whether blanks part the Chinese words, rather than phrases or the letters of a name."""
    sample = text[:2000]
    if " " not in sample:
        return False
    runs = _HAN_RUN.findall(sample)
    parted = len(_HAN_THEN_BLANK.findall(sample))
    return parted >= max(2, 0.6 * len(runs)) and len(runs) < sum(map(len, runs)) <= 2.8 * len(runs)
