"""Peking University's tagged text, in which some words carry a reading: ``为{wei4}/p``."""

import re
from collections.abc import Iterator

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import File
from wsd_dask.formats.records import Instance
from wsd_dask.language.readings import HAN

READING = re.compile(f"(?<=[{HAN}])\\{{\\s*([^\\s{{}}]{{1,64}})\\s*\\}}(?=/[A-Za-z])")

_PARAGRAPH = re.compile(r"(\d{8}-\d+-\d+)-\d+")
_TOKEN = re.compile(r"\[?(.+?)(?:\{(.+)\})?/([A-Za-z]+)[^/]*")


def read_pku(file: File) -> Iterator[Instance]:
    """An instance for each marked word. Its text is the paragraph, and its document the article."""
    for ordinal, (number, line) in enumerate(file.lines("zh"), 1):
        if not READING.search(line):
            continue
        tokens = [_TOKEN.fullmatch(token) for token in READING.sub(r"{\1}", line).split()]
        if not all(tokens):
            raise WsdError(f"{file}, line {number} has a token that is not word/POS.")
        pieces, readings, tags = zip(*(token.groups() for token in tokens if token), strict=True)
        paragraph = article = f"{file.stem}.{ordinal}"
        if match := _PARAGRAPH.fullmatch(pieces[0]):
            paragraph, article = match[0], match[1]
            pieces, readings, tags = pieces[1:], readings[1:], tags[1:]
        text, start = "".join(pieces), 0
        for place, (word, reading) in enumerate(zip(pieces, readings, strict=True), 1):
            end = start + len(word)
            if reading:
                name = f"{paragraph}.{place}"
                yield Instance(name, word, text, start, end, reading, pieces, tags, article)
            start = end
