"""``wsd pinyin``"""

import codecs
import json
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult

from wsd_dask.api.verb import verb
from wsd_dask.errors import WsdError
from wsd_dask.options.declare import listed
from wsd_dask.options.pinyin import PinyinOptions
from wsd_dask.report.result import Result
from wsd_dask.tagging.sentences import NO_SOURCE, PinyinReader, Sentence

_RUN = re.compile(f"{NO_SOURCE}+|[^{NO_SOURCE}]+")
_READ_BYTES = 1 << 18
MAX_LINE_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Pinyin(Result):
    """Standard input is read as the batches are taken, so that each line is answered at once."""

    batches: Iterable[list[Sentence]]
    jsonl: bool

    @property
    def sentences(self) -> list[Sentence]:
        return [*chain(*self.batches)]

    def to_dict(self) -> dict[str, Any]:
        return {"sentences": [_record(sentence) for sentence in self.sentences]}

    def __rich__(self) -> RenderableType:
        return _Lines(self)


@dataclass(frozen=True)
class _Lines:
    result: Pinyin

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        # Programs read these lines, so they bypass Rich, which would hold them back and fold them.
        for batch in self.result.batches:
            console.file.write(
                "".join(map(_json_line if self.result.jsonl else format_sentence, batch))
            )
            console.file.flush()
        return ()


def _record(sentence: Sentence) -> dict[str, Any]:
    fields = ((name, getattr(sentence, name)) for name in Sentence.__slots__)
    return {name: value for name, value in fields if value is not None}


def _json_line(sentence: Sentence) -> str:
    return json.dumps(_record(sentence), ensure_ascii=False) + "\n"


def format_sentence(sentence: Sentence) -> str:
    """Text with no reading stays as it is, and counts as one item for each run between blanks."""
    text, marks = sentence.text, sentence.sources
    items: list[Any] = []
    sources = ""
    for run in _RUN.finditer(marks):
        start, stop = run.span()
        if marks[start] == NO_SOURCE:
            items += (words := text[start:stop].split())
            sources += NO_SOURCE * len(words)
        else:
            items += sentence.readings[start:stop]
            sources += run[0]
    lines = [f"{' '.join(items)}\t{sources}\n"]
    for at, clues in enumerate(sentence.evidence or ()):
        if clues:
            probability = sentence.probabilities[at] or 1
            lines.append(f"  {text[at]} {sentence.readings[at]} {probability:.2f} {clues}\n")
    return "".join(lines)


@verb(PinyinOptions)
def pinyin(options: PinyinOptions) -> Pinyin:
    reader = PinyinReader(options.model, options.overrides, encoding=options.encoding)
    texts: list[str] = listed(options.text)
    read = partial(reader.read, evidence=options.evidence)
    if texts not in ([], ["-"]):
        return Pinyin([read(texts)], options.jsonl)
    return Pinyin(map(read, _input_lines(options.encoding or "utf-8")), options.jsonl)


def _input_lines(encoding: str) -> Iterator[list[str]]:
    """The whole lines that have arrived: one from a person or waiting program, many from a file."""
    chunks = iter(lambda: sys.stdin.buffer.read1(_READ_BYTES), b"")  # type: ignore[union-attr]
    rest, count = "", 0
    try:
        for text in codecs.iterdecode(chunks, encoding):
            *lines, rest = (rest + text if count or rest else text.removeprefix("\ufeff")).split(
                "\n"
            )
            if len(rest) > MAX_LINE_CHARACTERS:
                raise WsdError(
                    f"Line {count + len(lines) + 1} of standard input has more than "
                    f"{MAX_LINE_CHARACTERS:,} characters. Give one sentence or paragraph a line."
                )
            count += len(lines)
            yield [line.removesuffix("\r") for line in lines]
    except (UnicodeError, LookupError) as error:
        raise WsdError(
            f"Standard input cannot be read as {encoding}, after line {count} ({error}). Name its "
            "encoding, such as --encoding gb18030."
        ) from None
    if rest:
        yield [rest]
