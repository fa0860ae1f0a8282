"""Peking University's tagged text, in which some words carry a reading: ``为{wei4}/p``."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.slashed import article_of, parse_line
from wsd_dask.formats.labelled.files import LabelledFile
from wsd_dask.formats.records import Instance
from wsd_dask.language.readings import HAN

READING = re.compile(f"[{HAN}]\\{{[^{{}}]{{1,64}}\\}}/[A-Za-z]")


def read_pku(file: LabelledFile) -> Iterator[Instance]:
    """An instance for each marked word. Its text is the paragraph, and its document the article."""
    for ordinal, (_, line) in enumerate(file.lines("zh"), 1):
        if not READING.search(line):
            continue
        paragraph, words = parse_line(line)
        article = article_of(paragraph) or f"{file.path.stem}.{ordinal}"
        day = re.match(r"[12]\d{7}(?=-)", paragraph or "")
        fields = (("date", date),) if day and (date := iso_date(day[0])) else ()
        pieces, tags = tuple(word.form for word in words), tuple(word.tag for word in words)
        text, start = "".join(pieces), 0
        for place, (word, _, reading) in enumerate(words, 1):
            end = start + len(word)
            if reading:
                name = f"{paragraph or article}.{place}"
                yield Instance(
                    name, word, text, start, end, reading, pieces, tags, article, fields=fields
                )
            start = end
