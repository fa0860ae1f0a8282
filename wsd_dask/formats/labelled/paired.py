"""Sets that keep sentences in one file and labels in another: CPP, g2pL and CoarseWSD-20."""

import json
import re
from collections.abc import Iterator

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import LabelledFile
from wsd_dask.formats.records import Instance


def read_cpp(file: LabelledFile) -> Iterator[Instance]:
    """``NAME.sent`` has a target between two ``▁`` on each line, and ``NAME.lb`` its reading."""
    for ordinal, place, line, label in _paired(file, file.beside(f"{file.path.stem}.lb"), "zh"):
        parts = line.strip().split("▁")
        if len(parts) != 3 or not parts[1].strip():
            raise WsdError(f"{place} needs one target between two ▁ marks.")
        before, word, _ = parts
        span = len(before), len(before) + len(word)
        yield Instance(f"{word}.{file.path.stem}.{ordinal}", word, "".join(parts), *span, label)


def read_coarsewsd(file: LabelledFile) -> Iterator[Instance]:
    """``WORD/SPLIT.data.txt`` has a token's index and a sentence; ``SPLIT.gold.txt`` its class."""
    word, split = file.path.parent.name, file.path.name[: -len(".data.txt")]
    names = _class_names(file.beside("classes_map.txt"))
    for ordinal, place, line, label in _paired(file, file.beside(f"{split}.gold.txt"), "en"):
        index, *tokens = line.split()
        if not re.fullmatch(r"\d{1,9}", index) or int(index) >= len(tokens):
            raise WsdError(f"{place} must start with the index of one of its tokens, from 0.")
        start = sum(len(token) + 1 for token in tokens[: int(index)])
        span = start, start + len(tokens[int(index)])
        sense = label and names.get(label, label)
        yield Instance(f"{word}.{split}.{ordinal}", word, " ".join(tokens), *span, sense)


def _class_names(file: LabelledFile | None) -> dict[str, str]:
    try:
        return dict(json.loads(file.text())) if file else {}
    except (ValueError, TypeError):
        raise WsdError(f"{file} must be a JSON object of class numbers and names.") from None


def _paired(
    file: LabelledFile, label_file: LabelledFile | None, language: str
) -> Iterator[tuple[int, str, str, str | None]]:
    """Each sentence's ordinal, place, text and label."""
    lines = file.lines(language)
    labels = [label.strip() for _, label in label_file.lines(language)] if label_file else None
    if labels is not None and len(labels) != len(lines):
        raise WsdError(
            f"{file} has {len(lines)} sentences, but {label_file} has {len(labels)} labels. "
            "Give each sentence one label, in the same order."
        )
    name = str(file)
    for index, (number, line) in enumerate(lines):
        yield index + 1, f"{name}, line {number}", line, labels[index] if labels else None
