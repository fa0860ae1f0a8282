"""Where targets occur in tokenized text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Columns, Ints, bounds_of
from wsd_dask.errors import WsdError
from wsd_dask.formats.records import Instance
from wsd_dask.language import TOKENIZER_VERSION, Language, get_language
from wsd_dask.language.names import are_names
from wsd_dask.language.search import CharacterSearch, WordSearch
from wsd_dask.language.tokens import Tokens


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

    In Mandarin a form is a string of characters in either script, which lies inside one word or is
    made of whole words; with ``whole_words`` it must be one word. Without ``names``, uses with a
    capital in mid-sentence are left out. Keep the object: it prepares its search only once.
    """

    forms: Sequence[Sequence[str]]
    language: str
    whole_words: bool = False
    names: bool = True
    version: int = TOKENIZER_VERSION

    @property
    def tools(self) -> Language:
        return get_language(self.language, (), self.version)

    @property
    def by_character(self) -> bool:
        return self.language == "zh" and not self.whole_words

    @cached_property
    def spellings(self) -> list[str]:
        """The forms of all the targets, end to end."""
        return [form for forms in self.forms for form in forms]

    @cached_property
    def first_forms(self) -> Ints:
        """Where each target's forms start among the `spellings`."""
        return bounds_of([len(forms) for forms in self.forms])

    @cached_property
    def has_several_forms(self) -> bool:
        return any(len(forms) > 1 for forms in self.forms)

    @cached_property
    def search(self) -> CharacterSearch | WordSearch:
        kind = CharacterSearch if self.by_character else WordSearch
        return kind.of(self.spellings, self.tools)

    def uncounted(self) -> list[str]:
        """The forms that a vocabulary does not count, since they are not one of its words."""
        pairs = zip(self.spellings, self.search.patterns.sequences, strict=True)
        return [form for form, symbols in pairs if symbols != [form]]


def find(tokens: Tokens, targets: Targets) -> Occurrences:
    """Every use of the targets, in text order. Of one target's forms, the longest wins."""
    tokens = targets.tools.respell(tokens)
    matches = targets.search.matches(tokens)
    if not targets.names:
        matches = matches[~are_names(tokens, matches.first)]
    first, stop, count = matches.first, matches.stop, len(matches)
    target = targets.first_forms.searchsorted(matches.pattern, side="right") - 1
    offsets = tokens.offsets(np.concatenate([first, stop - 1]))
    found = Occurrences(
        target=target,
        form=matches.pattern - targets.first_forms[target],
        first=first,
        stop=stop,
        inset=matches.inset,
        document=tokens.document_of(first),
        start=offsets[:count] + matches.inset,
        end=offsets[count:] + tokens.form_lengths[tokens.ids[stop - 1]] - matches.outset,
    )
    return _longest(found) if targets.has_several_forms and count > 1 else found


def _longest(found: Occurrences) -> Occurrences:
    """Without the uses that lie within another use of the same target."""
    ordered = found[np.lexsort((-found.end, found.start, found.document, found.target))]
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
