"""Senseval and SemEval keys: a word, an instance's id and its sense on each line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import File

_WEIGHTED = re.compile(r"(.+)/(\d*\.?\d+(?:[eE]-?\d+)?)")


class Label(NamedTuple):
    id: str
    word: str
    sense: str | None


def read_key(file: File) -> Iterator[Label]:
    """Of several senses, written ``sense/weight``, the heaviest counts, or else the first."""
    undecided = 0
    for number, line in file.lines():
        fields = line.partition("!!")[0].split()
        if not fields or fields[0].startswith("#"):
            continue
        if len(fields) < 3:
            raise WsdError(f"{file}, line {number} needs a word, an id and a sense.")
        word, name, *answers = fields
        senses, weights = zip(*map(_weighted, answers), strict=True)
        undecided += weights.count(max(weights)) > 1
        yield Label(name, word, senses[weights.index(max(weights))])
    if undecided:
        announce(f"{undecided} lines of {file} give several senses equally. The first counts.")


def _weighted(answer: str) -> tuple[str, float]:
    match = _WEIGHTED.fullmatch(answer)
    return (match[1], float(match[2])) if match else (answer, 1.0)


def loose_id(name: str) -> str:
    """An id as a key may spell it: ``中医.01`` is ``中医.1``, and a blank is an underscore."""
    return re.sub(r"(?<=\.)0+(?=\d+$)", "", re.sub(r"\s", "_", name))
