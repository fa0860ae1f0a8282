"""What sets a word's senses apart, counted over the contexts that they were fitted on."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.windows import REACH, Lens
from wsd_dask.discrimination.fitting import Contexts, block_of
from wsd_dask.discrimination.model import Clustering
from wsd_dask.discrimination.recipes import Recipe, fit_runs
from wsd_dask.discrimination.rounds import Procedure, adapted

WORDS_KEPT, PHRASES_KEPT = 200, 40  # candidates for each sense, from each block
SHOWN = 8

Phrase = tuple[int, int, int]  # the side (-1 or 1), the nearer word, and the further one or -1


@dataclass(frozen=True)
class Profile:
    contexts: int
    centre: Floats  # the mean of its vectors, if contexts are vectors
    words: Counter[int]
    phrases: Counter[Phrase]

    def __add__(self, other: "Profile") -> "Profile":
        contexts = self.contexts + other.contexts
        centre = (self.contexts * self.centre + other.contexts * other.centre) / max(contexts, 1)
        return Profile(contexts, centre, self.words + other.words, self.phrases + other.phrases)


@dataclass(frozen=True)
class Description:
    substitutes: list[str]
    telling_words: list[str]
    collocations: list[str]

    @property
    def name(self) -> str:
        return ", ".join((self.substitutes or self.telling_words)[:3])


def fit_and_profile(
    recipe: Recipe, content_words: int
) -> Procedure[tuple[Clustering, list[Profile]]]:
    """The best run, with its senses numbered by falling share, and a profile of each."""
    runs, _ = yield from adapted(fit_runs(recipe), block_of)
    clustering = runs.best()
    profiles = yield partial(_profile, clustering, content_words)
    order = np.argsort([-profile.contexts for profile in profiles], kind="stable")
    # A sense that wins no context is given up, unless the user asked for that many.
    count = recipe.senses or sum(profile.contexts > 0 for profile in profiles)
    number = np.argsort(order)
    renumbered = np.where(number < count, number, 0)[clustering.sense_of]
    return replace(clustering, sense_of=renumbered), [profiles[i] for i in order[:count]]


def _profile(clustering: Clustering, content_words: int, contexts: Contexts) -> tuple[Profile, ...]:
    block, profiles = contexts.block, []
    decided, _ = clustering.decide(block)
    for sense in range(clustering.sense_of.max() + 1):
        rows = np.flatnonzero(decided == sense)
        windows, centre = contexts.windows[rows], np.zeros(0)
        if isinstance(block, Vectors):
            centre = block.origin + block.matrix[rows].sum(axis=0) / max(1, len(rows))
        ids = windows.informants()
        words = _commonest(ids[(ids >= 0) & (ids < content_words)], WORDS_KEPT)
        phrases = _count_phrases(windows.neighbours.astype(np.int64), content_words)
        profiles.append(Profile(len(rows), centre, words, phrases))
    return tuple(profiles)


def _commonest(keys: Ints, count: int) -> Counter[int]:
    distinct, counts = np.unique(keys, return_counts=True)
    best = np.argsort(-counts, kind="stable")[:count]
    return Counter(dict(zip(distinct[best].tolist(), counts[best].tolist(), strict=True)))


def _count_phrases(neighbours: Ints, content_words: int) -> Counter[Phrase]:
    """A phrase runs outwards from the target to the first content word."""
    phrases = Counter[Phrase]()
    for side, nearer in ((-1, REACH - 1), (1, REACH)):
        near, far = neighbours[:, nearer], neighbours[:, nearer + side]
        far = np.where(near < content_words, -1, far)
        complete = (near >= 0) & ((near < content_words) | ((far >= 0) & (far < content_words)))
        keys = near[complete] << 32 | far[complete] + 1
        for key, count in _commonest(keys, PHRASES_KEPT).items():
            phrases[side, key >> 32, (key & 0xFFFFFFFF) - 1] = count
    return phrases


def describe(
    profiles: list[Profile], forms: list[str], encoder: Encoder, joiner: str
) -> list[Description]:
    """Words for people. ``joiner`` is what the language puts between words."""
    lens = encoder.lens

    def is_news(word: str) -> bool:
        is_form = any(word.startswith(form) and len(word) <= len(form) + 2 for form in forms)
        return any(map(str.isalpha, word)) and not (is_form if joiner else word in forms)

    centres = np.array([profile.centre for profile in profiles])
    descriptions = []
    for profile, substitutes in zip(profiles, encoder.substitutes(centres, 2 * SHOWN), strict=True):
        others = [other for other in profiles if other is not profile]
        telling = lens.vocabulary.take(_telling_words(profile, others, lens)).to_pylist()
        phrases = (_spell(phrase, forms[0], lens) for phrase in _collocations(profile, others))
        descriptions.append(
            Description(
                list(filter(is_news, substitutes))[:SHOWN],
                list(filter(is_news, telling))[:SHOWN],
                [joiner.join(words) for words in phrases if words][:SHOWN],
            )
        )
    return descriptions


def _telling_words(profile: Profile, others: list[Profile], lens: Lens) -> Ints:
    """By their contribution to the divergence from the corpus and from the other senses."""
    ids = np.array(list(profile.words), np.int64)
    here = np.array(list(profile.words.values())) / max(1, profile.contexts)
    elsewhere = np.array([sum(other.words[i] for other in others) for i in profile.words])
    elsewhere = elsewhere / max(1, sum(other.contexts for other in others))
    anywhere = lens.frequency[ids] / lens.content_total * lens.width
    return ids[
        np.argsort(-here * np.log(here / (elsewhere + anywhere)), kind="stable")[: 2 * SHOWN]
    ]


def _collocations(profile: Profile, others: list[Profile]) -> list[Phrase]:
    """Repeated phrases that mostly have this sense, commonest first."""
    return [
        phrase
        for phrase, count in profile.phrases.most_common(4 * SHOWN)
        if count > max(1, sum(other.phrases[phrase] for other in others))
    ]


def _spell(phrase: Phrase, target: str, lens: Lens) -> list[str]:
    """The phrase's words in text order, or none if it spans punctuation or holds a number."""
    side, *ids = phrase
    words = [lens.vocabulary[i].as_py() for i in ids if i >= 0]
    return [target, *words][::side] if all(any(map(str.isalpha, w)) for w in words) else []
