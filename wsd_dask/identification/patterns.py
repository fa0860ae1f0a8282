"""The N-grams around labelled instances, and which of them are worth looking for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from wsd_dask.arrays import Bools, Columns, Ints, bounds_of, ranges
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.features import ABSENT, Feature, FeatureSet, word_atoms
from wsd_dask.identification.keyed_tokens import KeyedTokens
from wsd_dask.language.lookup import KeyTable, Phrases

SHAPES = ((-1, 1), (-2, 0), (0, 2), (-1, 0), (0, 1))
"""The first and last positions of each kind of pattern; the target's word is at 0."""

AMBIGUOUS = -1


def shapes_of(ngram: int) -> list[int]:
    return [number for number, (first, last) in enumerate(SHAPES) if last - first + 1 == ngram]


def shape_name(shape: int) -> str:
    return "({},{})".format(*SHAPES[shape])


@cache
def _templates(by_class: bool) -> FeatureSet:
    also = (("class", 0),) if by_class else ()
    return FeatureSet([Feature(str(shape), (*word_atoms(*shape), *also)) for shape in SHAPES])


def pattern_keys(text: KeyedTokens, occurrences: Occurrences, by_class: bool) -> Ints:
    """(occurrences, shapes). A pattern that would leave its sentence is absent."""
    start, stop = text.sentences_of(occurrences)
    first, last = np.array(SHAPES).T
    fits = (occurrences.first[:, None] + first >= start[:, None]) & (
        occurrences.stop[:, None] + last <= stop[:, None]
    )
    return _templates(by_class).keys(text, occurrences) * fits


def spell_patterns(text: KeyedTokens, occurrences: Occurrences, shapes: Ints) -> list[str]:
    """Such as ``(-1,1) 他 [背]着 书``."""
    tokens, (before, after) = text.tokens, np.array(SHAPES)[shapes].T
    forms = tokens.forms.to_pylist()
    hosts = tokens.text(occurrences.first, occurrences.stop).to_pylist()
    first, stop, inset = occurrences.first, occurrences.stop, occurrences.inset
    end = inset + occurrences.end - occurrences.start
    rows = np.column_stack([shapes, first + before, first, stop, stop + after, inset, end])
    spelled = []
    for host, (shape, left, first, stop, right, inset, end) in zip(
        hosts, rows.tolist(), strict=True
    ):
        words = [forms[form] for form in tokens.ids[left:right].tolist()]
        words[first - left : stop - left] = [f"{host[:inset]}[{host[inset:end]}]{host[end:]}"]
        spelled.append(" ".join([shape_name(shape), *" ".join(words).split()]))
    return spelled


@dataclass(frozen=True)
class Hosts:
    """The words that hold targets in labelled instances. Only there can a pattern match."""

    words: Phrases
    bounds: Ints  # of each phrase's rows in `places`
    places: Ints  # (rows, 3) a target, and the host's characters before and after it

    @classmethod
    def of(cls, located: Iterable[tuple[KeyedTokens, Occurrences]]) -> "Hosts":
        places: dict[tuple[int, ...], set[tuple[int, ...]]] = {}
        for text, found in located:
            nothing = 0 * found.inset
            whole = text.occurrences(found.target, found.first, found.stop, nothing, nothing)
            columns = found.first, found.stop, found.target, found.inset, whole.end - found.end
            for first, stop, *place in np.column_stack(columns).tolist():
                places.setdefault(tuple(text.words[first:stop].tolist()), set()).add((*place,))
        words = Phrases.of(np.array([*chain(*places)], np.uint64), bounds_of([*map(len, places)]))
        rows = [place for each in places.values() for place in sorted(each)]
        bounds = bounds_of([len(each) for each in places.values()]).astype(np.int64)
        return cls(words, bounds, np.array(rows, np.int64).reshape(-1, 3))

    def find(self, text: KeyedTokens) -> Occurrences:
        host, first, stop = self.words.match(text.words, text.tokens.bounds)
        rows, bounds = ranges(self.bounds[host], self.bounds[host + 1])
        target, inset, outset = self.places[rows].T
        first, stop = np.repeat([first, stop], np.diff(bounds), axis=1)
        return text.occurrences(target, first, stop, inset, outset)


@dataclass(frozen=True)
class Seeds(Columns):
    """Labelled instances. Senses are numbered through all the words."""

    keys: Ints  # (instances, shapes)
    sense: Ints

    def tally(self, shapes: Sequence[int]) -> tuple[Ints, Ints, Ints]:
        """Each pair of a pattern and a sense, in order of pattern, with how often it occurs."""
        rows, columns = np.nonzero(self.keys[:, shapes] != ABSENT)
        keys, sense = self.keys[:, shapes][rows, columns], self.sense[rows]
        order = np.lexsort((sense, keys))
        keys, sense = keys[order], sense[order]
        is_new = np.ones(len(keys), bool)
        is_new[1:] = (keys[1:] != keys[:-1]) | (sense[1:] != sense[:-1])
        return keys[is_new], sense[is_new], np.diff(np.flatnonzero(is_new), append=len(keys))

    def agreement(self, shape: int, among: Bools) -> float | None:
        """How often another instance with the same pattern has the same sense.

        This is the mean over the instances of the senses ``among`` whose pattern recurs.
        """
        keys, sense, counts = self.tally([shape])
        _, pattern = np.unique(keys, return_inverse=True)
        others = np.bincount(pattern, counts)[pattern] - 1
        counted = (others > 0) & among[sense]
        if not counted.any():
            return None
        return float(np.average((counts - 1)[counted] / others[counted], weights=counts[counted]))


@dataclass(frozen=True)
class Quota:
    """What one mining run looks for."""

    shapes: list[int]
    patterns: KeyTable
    sense: Ints  # of each pattern, or AMBIGUOUS
    wanted: Ints  # how many more instances of each sense

    @classmethod
    def of(cls, seeds: Seeds, sense_bounds: Ints, ngram: int, ratio: float) -> "Quota":
        """Every sense but a word's commonest is filled up to ``ratio`` of the commonest's count."""
        counts = np.bincount(seeds.sense, minlength=sense_bounds[-1])
        dominant = np.repeat(np.maximum.reduceat(counts, sense_bounds[:-1]), np.diff(sense_bounds))
        goal = np.floor(ratio * dominant + 1e-9).astype(np.int64)
        wanted = np.maximum(goal - counts, 0) * (counts < dominant)
        keys, sense, _ = seeds.tally(shapes_of(ngram))
        distinct, first, senses = np.unique(keys, return_index=True, return_counts=True)
        sense = np.where(senses == 1, sense[first], AMBIGUOUS)
        return cls(shapes_of(ngram), KeyTable(distinct), sense, wanted)

    def match(self, keys: Ints) -> tuple[Ints, Ints, Bools]:
        """The rows that match a wanted pattern, their first, and whether another sense's too."""
        pattern = self.patterns.find(keys[:, self.shapes])
        sense = np.append(self.sense, AMBIGUOUS)[pattern]
        is_wanted = np.append(self.wanted, 0)[sense] > 0
        rows = np.flatnonzero(is_wanted.any(1))
        column, sense = is_wanted[rows].argmax(1), sense[rows]
        claimed = np.take_along_axis(sense, column[:, None], 1)
        contested = ((sense != claimed) & (sense != AMBIGUOUS)).any(1)
        return rows, pattern[rows, column], contested
