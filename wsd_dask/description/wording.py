"""The words and phrases that set a word's senses apart."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsd_dask.arrays import Ints
from wsd_dask.contexts.windows import NO_HOST, REACH, WindowVocabulary
from wsd_dask.description.collecting import SensedWindows

SHOWN = 8


@dataclass(frozen=True)
class Wording:
    substitutes: list[str]
    telling_words: list[str]
    collocations: list[str]

    @property
    def gist(self) -> str:
        return ", ".join((self.substitutes or self.telling_words)[:3])


class Phrase(NamedTuple):
    """Vocabulary ids around one of the target's forms. With no form, the word that holds it."""

    before: tuple[int, ...]
    form: int | None
    after: tuple[int, ...]


def word_senses(
    contexts: SensedWindows,
    substitutes: list[list[str]],
    forms: list[str],
    vocabulary: WindowVocabulary,
    joiner: str,
    spellings: Mapping[str, str],
) -> list[Wording]:
    """For each sense of one word. ``joiner`` is what the language puts between words."""

    def is_news(word: str) -> bool:
        is_form = any(word.startswith(form) and len(word) <= len(form) + 2 for form in forms)
        return any(map(str.isalpha, word)) and not (is_form if joiner else word in forms)

    def written(word: str) -> str:
        return spellings.get(word, word)

    def shown(words: list[str]) -> list[str]:
        return [written(word) for word in words if is_news(word)][:SHOWN]

    by_sense = [contexts[contexts.sense == sense] for sense in range(len(substitutes))]
    phrases = [_count_phrases(own, vocabulary.content_words) for own in by_sense]
    all_words = _count_words(contexts, vocabulary)
    wordings = []
    for sense, own in enumerate(by_sense):
        telling = _telling_words(own, all_words, len(contexts), vocabulary)
        spelled = (
            _spell(each, forms, vocabulary, joiner, written)
            for each in _collocations(phrases, sense)
        )
        wordings.append(
            Wording(
                shown(substitutes[sense]),
                shown(vocabulary.words.take(telling).to_pylist()),
                list(filter(None, spelled))[:SHOWN],
            )
        )
    return wordings


def _count_words(contexts: SensedWindows, vocabulary: WindowVocabulary) -> tuple[Ints, Ints]:
    ids = contexts.windows.informants()
    return np.unique(ids[(ids >= 0) & (ids < vocabulary.content_words)], return_counts=True)


def _telling_words(
    own: SensedWindows, all_words: tuple[Ints, Ints], contexts: int, vocabulary: WindowVocabulary
) -> Ints:
    """By their contribution to the divergence from the corpus and from the other senses."""
    (ids, uses), (all_ids, all_uses) = _count_words(own, vocabulary), all_words
    here = uses / max(1, len(own))
    elsewhere = (all_uses[np.searchsorted(all_ids, ids)] - uses) / max(1, contexts - len(own))
    anywhere = vocabulary.frequency[ids] / vocabulary.content_total * vocabulary.width
    divergence = here * np.log(here / (elsewhere + anywhere))
    return ids[np.argsort(-divergence, kind="stable")[: 2 * SHOWN]]


def _count_phrases(contexts: SensedWindows, content_words: int) -> Counter[Phrase]:
    """A phrase is the word that holds the target, or runs outwards to the first content word."""
    hosts = contexts.windows.host
    phrases = Counter({Phrase(key, None, ()): n for key, n in _tally(hosts[hosts >= 0]).items()})
    neighbours, forms = (
        contexts.windows.neighbours[hosts == NO_HOST],
        contexts.form[hosts == NO_HOST],
    )
    is_content = (neighbours >= 0) & (neighbours < content_words)
    is_other = neighbours >= content_words
    for near, far in ((REACH - 1, REACH - 2), (REACH, REACH + 1)):
        short, long = is_content[:, near], is_other[:, near] & is_content[:, far]
        for rows, slots in ((short, [near]), (long, sorted([near, far]))):
            for (form, *ids), count in _tally(forms[rows], *neighbours[rows][:, slots].T).items():
                words = tuple(ids)
                phrases[Phrase(words, form, ()) if far < near else Phrase((), form, words)] = count
    return phrases


def _tally(*columns: Ints) -> dict[tuple[int, ...], int]:
    """The rows that are repeated."""
    counts = Counter(zip(*(column.tolist() for column in columns), strict=True))
    return {row: count for row, count in counts.items() if count > 1}


def _collocations(phrases: list[Counter[Phrase]], sense: int) -> list[Phrase]:
    """Phrases that mostly have this sense, commonest first."""
    common = phrases[sense].most_common(4 * SHOWN)
    return [phrase for phrase, count in common if 2 * count > sum(each[phrase] for each in phrases)]


def _spell(
    phrase: Phrase,
    forms: list[str],
    vocabulary: WindowVocabulary,
    joiner: str,
    written: Callable[[str], str],
) -> str:
    """Nothing if the phrase spans punctuation or holds a number."""
    before, after = (
        [vocabulary.words[i].as_py() for i in ids] for ids in (phrase.before, phrase.after)
    )
    if not all(any(map(str.isalpha, word)) for word in before + after):
        return ""
    keyword = [] if phrase.form is None else [forms[phrase.form]]
    return joiner.join(map(written, before + keyword + after)).replace(" '", "'").replace("' ", "'")
