"""Words that could stand for a target in one of its senses, as a masked-word head guesses them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from math import log
from typing import TYPE_CHECKING

import numpy as np

from wsd_dask.arrays import Floats
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.pretrained.pieces import HIDDEN, Passage

if TYPE_CHECKING:
    from wsd_dask.pretrained.network import Network

REACH = 14
GUESSES_PER_BLANK = 30
FIRST_CHARACTERS = 3  # that are tried for a Mandarin word of two
_PROMPTS = {"en": " (or even {})", "zh": "（或者{}）"}
_ANY_LANGUAGE = " / {}"


def prompt_for(language: str, blanks: int = 1) -> str:
    """Put after a word, it asks for one like it. A blank in its place would lose the word."""
    return _PROMPTS.get(language, _ANY_LANGUAGE).format(HIDDEN * blanks)


def best_substitutes(
    network: "Network", typical: list[Snippets], language: str, count: int
) -> list[list[str]]:
    """For each sense's typical uses, what is likely in them and less so in the other senses'."""
    if network.head is None:
        return [[] for _ in typical]
    guesses = [_guesses(network, uses, language) for uses in typical]
    best = []
    for own in guesses:
        scores = {}
        for word, weight in own.items():
            elsewhere = max(
                (other.get(word, 0) for other in guesses if other is not own), default=0
            )
            scores[word] = weight * log(1 + weight / (elsewhere + 0.02))
        best.append(_one_form_each(sorted(scores, key=scores.__getitem__, reverse=True))[:count])
    return best


def _guesses(network: "Network", uses: Snippets, language: str) -> dict[str, float]:
    """Each word's mean root probability. The root favours those that fit many of the uses."""
    weights: dict[str, float] = defaultdict(float)
    texts = list(zip(uses.left, uses.keyword, uses.right, strict=True))
    is_pair = False
    if language == "zh":
        texts = [_whole_word(*text) for text in texts]
        is_pair = any(len(keyword) > 1 for _, keyword, _ in texts)
    passages = network.splitter.passages(texts, REACH, prompt_for(language, 1 + is_pair))
    guessed = (_pairs if is_pair else _single_words)(network, passages)
    for word, probability in guessed:
        if word.isalpha() and (len(word) > 2 or not word.isascii()):
            weights[word.lower()] += probability**0.5 / len(uses)
    return weights


def _whole_word(left: str, keyword: str, right: str) -> tuple[str, str, str]:
    """A Mandarin target may be part of a word, which the prompt must not cut in two."""
    import rjieba

    text, first, last = left + keyword + right, len(left), len(left) + len(keyword)
    edges = [0, *accumulate(map(len, rjieba.cut(text, False)))]
    start = max(edge for edge in edges if edge <= first)
    stop = min((edge for edge in edges if edge >= last), default=last)
    return text[:start], text[start:stop], text[stop:]


def _single_words(network: "Network", passages: list[Passage]) -> Iterator[tuple[str, float]]:
    for (blank,) in network.guess(passages):
        for piece in _likeliest(blank, GUESSES_PER_BLANK):
            yield network.splitter.word(piece), float(blank[piece])


def _pairs(network: "Network", passages: list[Passage]) -> Iterator[tuple[str, float]]:
    """Mandarin words of two characters. The second is guessed once the first is filled in."""
    import rjieba

    starts, started = [], []
    for passage, (blank, _) in zip(passages, network.guess(passages), strict=True):
        for piece in _likeliest(blank, FIRST_CHARACTERS):
            first, second = passage.blanks
            ids = [*passage.ids[:first], piece, *passage.ids[first + 1 :]]
            starts.append((network.splitter.word(piece), float(blank[piece])))
            started.append(replace(passage, ids=ids, blanks=[second]))
    for (start, chance), (blank,) in zip(starts, network.guess(started), strict=True):
        for piece in _likeliest(blank, GUESSES_PER_BLANK // FIRST_CHARACTERS):
            word = start + network.splitter.word(piece)
            if len(word) > 1 and rjieba.cut(word, False) == [word]:
                yield word, chance * float(blank[piece])


def _likeliest(probabilities: Floats, count: int) -> list[int]:
    return np.argsort(-probabilities, kind="stable")[:count].tolist()


def _one_form_each(words: list[str]) -> list[str]:
    """Leave out a word that differs from an earlier one only by a short ending."""
    kept: list[str] = []
    for word in words[:100]:
        pairs = (sorted([word, earlier], key=len) for earlier in kept)
        if not any(3 < len(a) >= len(b) - 2 and b.startswith(a) for a, b in pairs):
            kept.append(word)
    return kept
