"""The result of ``wsd pinyin``."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult

from wsd_dask.console import printable
from wsd_dask.report.result import Result
from wsd_dask.tagging.sentences import NO_SOURCE, Sentence

_RUN = re.compile(f"{NO_SOURCE}+|[^{NO_SOURCE}]+")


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
            lines = "".join(map(_json_line if self.result.jsonl else format_sentence, batch))
            console.file.write(printable(lines) if console.file.isatty() else lines)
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
            readings = sentence.readings[start:stop]
            items += filter(None, readings)
            sources += "".join(compress(run[0], readings))
    lines = [f"{' '.join(items)}\t{sources}\n"]
    for at, clues in enumerate(sentence.evidence or ()):
        if clues and sentence.readings[at]:
            probability = sentence.probabilities[at] or 1
            lines.append(f"  {text[at]} {sentence.readings[at]} {probability:.2f} {clues}\n")
    return "".join(lines)
