"""Ids for the instances whose records have none."""

import hashlib
from collections import Counter
from dataclasses import replace
from pathlib import PurePath

from wsd_dask.formats.records import Instance
from wsd_dask.language.spelling import normalize


def with_content_ids(instances: list[Instance]) -> list[Instance]:
    """``WORD.HASH``, which neither sorting the rows nor renaming the file changes."""
    seen = Counter[str]()
    named = []
    for each in instances:
        if not each.id:
            marked = f"{each.text[: each.start]}\0{each.text[each.start :]}"
            content = "".join(marked.split()).encode(errors="replace")
            name = f"{normalize(each.word)}.{hashlib.blake2b(content, digest_size=6).hexdigest()}"
            seen[name] += 1
            each = replace(each, id=name if seen[name] == 1 else f"{name}-{seen[name]}")
        named.append(each)
    return named


def numbered(instances: list[Instance], path: PurePath) -> list[Instance]:
    """``WORD.FILE.N`` for a file's Nth record."""
    named = []
    for ordinal, each in enumerate(instances, 1):
        word = normalize(each.word)
        # Where each word has its own file, the folder names the split.
        split = path.parent.name if normalize(path.stem) == word else path.stem
        named.append(each if each.id else replace(each, id=f"{word}.{split}.{ordinal}"))
    return named
