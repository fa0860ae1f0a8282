"""What sets a word's senses apart, counted over the contexts that they were fitted on."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wsd_dask.arrays import Columns, Floats, Ints
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.windows import NO_HOST, REACH, Lens, Windows
from wsd_dask.discrimination.fitting import Contexts, block_of
from wsd_dask.discrimination.model import Clustering
from wsd_dask.discrimination.recipes import Recipe, fit_runs
from wsd_dask.discrimination.rounds import Procedure, adapted

WORDS_KEPT, PHRASES_KEPT = 200, 80  # candidates for each sense, from each block
SHOWN = 8


@dataclass(frozen=True)
class Tally(Columns):
    """Like a `Counter` of integers, in a tenth of the memory."""

    keys: Ints  # ascending
    counts: Ints

    @classmethod
    def commonest(cls, keys: Ints, count: int) -> "Tally":
        every = cls(*np.unique(keys, return_counts=True))
        return every[np.sort(every.ranking()[:count])]

    def ranking(self) -> Ints:
        return np.argsort(-self.counts, kind="stable")

    def counts_of(self, keys: Ints) -> Ints:
        places = np.searchsorted(self.keys, keys)
        return np.append(self.counts, 0)[places] * (np.append(self.keys, -1)[places] == keys)

    def __add__(self, other: "Tally") -> "Tally":
        keys = np.union1d(self.keys, other.keys)
        return Tally(keys, self.counts_of(keys) + other.counts_of(keys))


@dataclass(frozen=True)
class Profile:
    contexts: int
    centre: Floats  # the mean of its vectors, if contexts are vectors
    words: Tally
    phrases: Tally  # of `_phrase_keys`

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
        words = Tally.commonest(ids[(ids >= 0) & (ids < content_words)], WORDS_KEPT)
        phrases = Tally.commonest(_phrase_keys(windows, content_words), PHRASES_KEPT)
        profiles.append(Profile(len(rows), centre, words, phrases))
    return tuple(profiles)


def _phrase_keys(windows: Windows, content_words: int) -> Ints:
    """A phrase is the word that holds the target, or else runs outwards to the first content word.

    Its key packs the nearer word, the further one or -1, and their side, which is 0 for a host.
    """
    keys = [windows.host[windows.host >= 0].astype(np.int64) << 32 | 1]
    neighbours = windows.neighbours[windows.host == NO_HOST].astype(np.int64)
    for side, nearer in ((-1, REACH - 1), (1, REACH)):
        near, far = neighbours[:, nearer], neighbours[:, nearer + side]
        far = np.where(near < content_words, -1, far)
        complete = (near >= 0) & ((near < content_words) | ((far >= 0) & (far < content_words)))
        keys.append((near << 32 | (far + 1) << 2 | side + 1)[complete])
    return np.concatenate(keys)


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
    ids, here = profile.words.keys, profile.words.counts / max(1, profile.contexts)
    uses_elsewhere = sum(other.words.counts_of(ids) for other in others)
    elsewhere = uses_elsewhere / max(1, sum(other.contexts for other in others))
    anywhere = lens.frequency[ids] / lens.content_total * lens.width
    divergence = here * np.log(here / (elsewhere + anywhere))
    return ids[np.argsort(-divergence, kind="stable")[: 2 * SHOWN]]


def _collocations(profile: Profile, others: list[Profile]) -> list[int]:
    """Repeated phrases that mostly have this sense, commonest first."""
    common = profile.phrases[profile.phrases.ranking()[: 4 * SHOWN]]
    elsewhere = sum(other.phrases.counts_of(common.keys) for other in others)
    return common.keys[common.counts > np.maximum(1, elsewhere)].tolist()


def _spell(phrase: int, target: str, lens: Lens) -> list[str]:
    """The phrase's words in text order, or none if it spans punctuation or holds a number."""
    ids, side = (phrase >> 32, ((phrase & 0xFFFFFFFF) >> 2) - 1), (phrase & 3) - 1
    words = [lens.vocabulary[i].as_py() for i in ids if i >= 0]
    if not all(any(map(str.isalpha, word)) for word in words):
        return []
    return [target, *words][::side] if side else words
