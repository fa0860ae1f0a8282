"""Plain text: a document for each file, paragraph or line."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.markup import ENTITY, character_of
from wsd_dask.formats.corpus.reader import (
    BLANK_LINE,
    LINE_END,
    Chunk,
    Document,
    Item,
    Reader,
    Settings,
)

_PARAGRAPH_END = re.compile(r"(\n[ \t\r]*\n)")
_ENTITY_TO_WORD_END = re.compile(rf"(?:{ENTITY.pattern})(?:[A-Za-z]|{ENTITY.pattern})*")
_HAN = "[\u3400-\u9fff]"
_HAN_THEN_BLANK = re.compile(f"{_HAN}(?= +[^ \r\n])")
_HAN_RUN = re.compile(f"{_HAN}+")
_PIECE = re.compile(r"[^ \t\r\n]+|\n")


class Text(Reader):
    def __init__(self, head: bytes, settings: Settings) -> None:
        super().__init__(head, settings)
        self.boundary = {"line": LINE_END, "paragraph": BLANK_LINE}.get(settings.split)

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return True

    def read(self, chunk: Chunk) -> Iterator[Item]:
        for id, text in self.passages(chunk):
            if "&" in text:
                text = _resolve_entities(text)
            if self.settings.language == "zh" and _is_segmented(text):
                pieces = _PIECE.findall(text)
                yield Document(id, "".join(pieces), pieces=pieces)
            else:
                yield Document(id, text)

    def passages(self, chunk: Chunk) -> Iterator[tuple[str, str]]:
        """The id and text of each file, paragraph or line that is not blank."""
        text = chunk.data.decode()
        if self.settings.split == "file":
            if text and not text.isspace():
                yield chunk.name, text
            return
        by_line = self.settings.split == "line"
        line = 0
        for part in text.split("\n") if by_line else _PARAGRAPH_END.split(text):
            if part and not part.isspace():
                passage = part.lstrip("\r\n")
                blank = part.count("\n", 0, len(part) - len(passage))
                yield chunk.id_at(line + blank), passage.rstrip("\r\n")
            line += 1 if by_line else part.count("\n")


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
