"""Where targets occur in tokenized text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Columns, Ints, bounds_of, kernel, positions_in, ranges
from wsd_dask.errors import WsdError
from wsd_dask.formats.records import Instance
from wsd_dask.language import Language, get_language
from wsd_dask.language.scripts import code_points
from wsd_dask.language.spelling import normalize
from wsd_dask.language.tokens import NOT_A_WORD, Tokens


@dataclass(frozen=True)
class Occurrences(Columns):
    """Uses of targets in one `Tokens`; each field has one entry for each use."""

    target: Ints
    form: Ints  # which of the target's forms it is
    first: Ints  # its first token
    stop: Ints  # the token after its last
    inset: Ints  # characters of the first token that come before it
    document: Ints
    start: Ints  # in characters of the document
    end: Ints


@dataclass(frozen=True)
class Targets:
    """For each target, the forms that count as uses of it. A form may be several words.

    In a language without spaces a form is a string of characters, found inside longer words and
    across the tokenizer's cuts, unless ``whole_words`` is set.
    """

    forms: Sequence[Sequence[str]]
    language: str
    whole_words: bool = False

    @cached_property
    def by_character(self) -> bool:
        return self.language == "zh" and not self.whole_words

    @cached_property
    def patterns(self) -> list[list[str]]:
        """Each form, in order, as the symbols to look for: words or characters."""
        spellings = [form for forms in self.forms for form in forms]
        if self.language == "zh":
            folded = [normalize("".join(spelling.split())) for spelling in spellings]
            return [list(word) if self.by_character else [word] for word in folded]
        tokens = get_language(self.language).tokenize(pa.array(spellings, pa.large_string()))
        words = tokens.words.take(tokens.stream.ids)
        return list(pa.LargeListArray.from_arrays(tokens.stream.bounds, words).to_pylist())

    def uncounted(self) -> list[str]:
        """The forms that a vocabulary does not count, since they are not one of its words."""
        spellings = [form for forms in self.forms for form in forms]
        pairs = zip(spellings, self.patterns, strict=True)
        return [form for form, pattern in pairs if pattern != [form]]


def find(tokens: Tokens, targets: Targets) -> Occurrences:
    """Every use of the targets, in text order. Of one target's forms, the longest wins."""
    search = _find_characters if targets.by_character else _find_words
    pattern, first, stop, inset, outset = search(tokens, targets.patterns)
    first_forms = bounds_of([len(forms) for forms in targets.forms])
    target = np.searchsorted(first_forms, pattern, side="right") - 1
    start = tokens.offsets(first) + inset
    end = tokens.offsets(stop - 1) + tokens.form_lengths[tokens.ids[stop - 1]] - outset
    form = pattern - first_forms[target]
    found = Occurrences(target, form, first, stop, inset, tokens.document_of(first), start, end)
    if all(len(forms) <= 1 for forms in targets.forms):
        return found
    ordered = found[np.lexsort((-end, start, found.document, target))]
    covered = np.zeros(len(ordered), bool)
    same = (np.diff(ordered.target) == 0) & (np.diff(ordered.document) == 0)
    covered[1:] = same & (ordered.end[1:] <= ordered.end[:-1])
    kept = ordered[~covered]
    return kept[np.lexsort((kept.target, kept.inset, kept.first))]


def locate(
    instances: Sequence[Instance], language: Language, words: Sequence[str]
) -> tuple[Tokens, Occurrences]:
    """Tokenize instances, one document each. ``target`` indexes ``words``, and is -1 for others."""
    segmented = bool(instances) and all(instance.pieces for instance in instances)
    tagged = segmented and all(instance.tags for instance in instances)
    strings = pa.large_list(pa.large_string())
    tokens = language.tokenize(
        pa.array([instance.text for instance in instances], pa.large_string()),
        pa.array([instance.pieces for instance in instances], strings) if segmented else None,
        pa.array([instance.tags for instance in instances], strings) if tagged else None,
    )
    number_of = {word: number for number, word in enumerate(words)}
    target = np.array([number_of.get(instance.word, -1) for instance in instances], np.int64)
    start = np.array([instance.start for instance in instances], np.int64)
    end = np.array([instance.end for instance in instances], np.int64)
    token_starts = bounds_of(tokens.form_lengths[tokens.ids] + tokens.spaced)
    origin = token_starts[tokens.bounds[:-1]]
    first = np.searchsorted(token_starts, origin + start, side="right") - 1
    stop = np.searchsorted(token_starts, origin + end)
    if len(outside := np.flatnonzero((start < 0) | (end <= start) | (stop > tokens.bounds[1:]))):
        raise WsdError(f"The offsets of instance {instances[outside[0]].id} lie outside its text.")
    inset = origin + start - token_starts[first]
    document = np.arange(len(instances))
    return tokens, Occurrences(target, 0 * target, first, stop, inset, document, start, end)


def _find_words(tokens: Tokens, patterns: list[list[str]]) -> tuple[Ints, ...]:
    wanted = pa.array(sorted({word for pattern in patterns for word in pattern}), pa.large_string())
    stream = tokens.stream
    symbols = positions_in(tokens.words, wanted)
    pattern, at, after = _search(stream.ids, symbols, stream.bounds, patterns, wanted)
    first, stop = stream.tokens[at].astype(np.int64), stream.tokens[after - 1] + np.int64(1)
    keep = ~_crosses_clause(tokens, first, stop, stop - first > after - at)
    nothing = np.zeros(np.count_nonzero(keep), np.int64)
    return pattern[keep], first[keep], stop[keep], nothing, nothing


def _crosses_clause(tokens: Tokens, first: Ints, stop: Ints, interrupted: Bools) -> Bools:
    """``e-mail`` and ``New\\nYork`` are phrases; ``new. York`` is not."""
    crosses = np.zeros(len(first), bool)
    if interrupted.any():
        inner, bounds = ranges(first[interrupted], stop[interrupted] - 1)
        is_blank = pc.utf8_is_space(tokens.forms).to_numpy(zero_copy_only=False)
        is_mark = (tokens.form_words == NOT_A_WORD) & ~is_blank
        ends = is_mark[tokens.ids[inner]] & (tokens.spaced[inner] | is_blank[tokens.ids[inner + 1]])
        crosses[interrupted] = np.logical_or.reduceat(ends, bounds[:-1])
    return crosses


def _find_characters(tokens: Tokens, patterns: list[list[str]]) -> tuple[Ints, ...]:
    points = code_points("".join(tokens.forms.to_pylist()))
    distinct, form_characters = np.unique(points, return_inverse=True)
    folded = pa.array([normalize(chr(point)) for point in distinct.tolist()], pa.large_string())
    wanted = pa.array(sorted({char for pattern in patterns for char in pattern}), pa.large_string())
    form_starts = bounds_of(tokens.form_lengths)
    inside, starts = ranges(form_starts[tokens.ids], form_starts[tokens.ids + 1])
    characters = form_characters.astype(np.int32)[inside]
    symbols = positions_in(folded, wanted)
    pattern, at, after = _search(characters, symbols, starts[tokens.bounds], patterns, wanted)
    first, stop = np.searchsorted(starts, at, side="right") - 1, np.searchsorted(starts, after)
    inset, outset = at - starts[first], starts[stop] - after
    # A target in Latin letters is a whole word even here.
    is_latin = np.array(["".join(characters).isascii() for characters in patterns], bool)
    keep = ~is_latin[pattern] | (inset + outset == 0)
    return pattern[keep], first[keep], stop[keep], inset[keep], outset[keep]


def _search(
    ids: Ints, symbols: Ints, bounds: Ints, patterns: list[list[str]], wanted: pa.Array
) -> tuple[Ints, Ints, Ints]:
    """Each match in ``symbols[ids]``: which pattern, where it starts and where it stops."""
    lengths = np.array([len(pattern) for pattern in patterns], np.int64)
    edges = bounds_of(lengths)
    spelled = pa.array([symbol for pattern in patterns for symbol in pattern], pa.large_string())
    flat = positions_in(spelled, wanted)
    usable = np.flatnonzero(lengths)
    by_head = usable[np.argsort(flat[edges[usable]], kind="stable")]
    heads = np.searchsorted(flat[edges[by_head]], np.arange(len(wanted) + 1))
    pattern, at = _match(ids, symbols, bounds, flat, edges, by_head, heads)
    return pattern, at, at + lengths[pattern]


@kernel
def _match(
    ids: Ints, symbols: Ints, bounds: Ints, flat: Ints, edges: Ints, by_head: Ints, heads: Ints
) -> tuple[Ints, Ints]:
    found, places = [], []
    for document in range(len(bounds) - 1):
        stop = bounds[document + 1]
        for at in range(bounds[document], stop):
            head = symbols[ids[at]]
            if head < 0:
                continue
            for candidate in range(heads[head], heads[head + 1]):
                pattern = by_head[candidate]
                expected, here = edges[pattern] + 1, at + 1
                while expected < edges[pattern + 1] and here < stop:
                    if symbols[ids[here]] != flat[expected]:
                        break
                    expected, here = expected + 1, here + 1
                if expected == edges[pattern + 1]:
                    found.append(pattern)
                    places.append(at)
    return np.array(found, np.int64), np.array(places, np.int64)
