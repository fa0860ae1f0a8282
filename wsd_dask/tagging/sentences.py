"""A reading for every character of raw Mandarin sentences, with no cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints, bounds_of
from wsd_dask.errors import WsdError
from wsd_dask.identification.identifier import Identifier
from wsd_dask.identification.layers import Layers
from wsd_dask.identification.overrides import Overrides, read_overrides
from wsd_dask.language import get_language
from wsd_dask.language.lookup import Phrases
from wsd_dask.language.pinyin import NO_READING, installed_dictionary, syllables_of
from wsd_dask.language.scripts import code_points, simplified, simplified_texts
from wsd_dask.tagging.folder import load
from wsd_dask.tagging.model import best_senses

MODEL, DICTIONARY, OVERRIDE, NO_SOURCE = "mdo-"
_BATCH_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class Sentence:
    """Each field but the text has one entry for each character of it."""

    text: str
    readings: list[str | None]
    sources: str  # m: the model, d: the dictionary, o: an override, -: no reading
    probabilities: list[float | None]  # of the model's readings
    evidence: list[str | None] | None = None


@dataclass(frozen=True)
class _Decisions:
    """For each character of a batch, blanks left out."""

    readings: np.ndarray
    sources: Ints
    probabilities: np.ndarray
    evidence: np.ndarray

    def revise(
        self, at: Ints | int, readings: object, source: str, evidence: object = None
    ) -> None:
        self.readings[at], self.sources[at] = readings, ord(source)
        self.probabilities[at], self.evidence[at] = None, evidence


class PinyinReader:
    """Load once, then `read` sentences. Many at a time are far quicker than one by one."""

    def __init__(
        self, model: str | Path, overrides: str | Path | None = None, *, encoding: str | None = None
    ) -> None:
        tagger = load(model)
        if not isinstance(tagger.classifier, Identifier) or not any(tagger.inventory.are_readings):
            raise WsdError(
                f"The senses of the model in {model} are not Mandarin readings. Train one on "
                "labels such as hang2, or use `wsd tag`."
            )
        self._model = tagger.classifier
        self._tools = get_language("zh", tagger.inventory.user_dictionary)
        self._dictionary = self._model.classifier.dictionary or installed_dictionary()[0]
        self._syllables = np.array([None, *self._dictionary.syllables[1:]], object)
        more = read_overrides(overrides, encoding=encoding) if overrides else []
        Overrides(more, "zh").require_readings()
        self._overrides = Overrides([*tagger.overrides, *more], "zh")

        self._targets = np.flatnonzero(tagger.inventory.are_readings)
        spellings = [simplified(tagger.words[target]) for target in self._targets]
        self._words = Phrases.of(code_points("".join(spellings)), bounds_of([*map(len, spellings)]))
        senses = tagger.inventory.all_senses
        readings = [syllables_of(word, sense) for word, sense in senses]
        self._readings = np.array([syllable for each in readings for syllable in each], object)
        self._reading_starts = bounds_of([len(each) for each in readings])

    def read(self, texts: str | Sequence[str], *, evidence: bool = False) -> list[Sentence]:
        texts = [texts] if isinstance(texts, str) else list(texts)
        batch_of = bounds_of([len(text) + 1 for text in texts])[:-1] // _BATCH_CHARACTERS
        cuts = [*np.unique(batch_of, return_index=True)[1].tolist(), len(texts)]
        return [each for a, b in pairwise(cuts) for each in self._read(texts[a:b], evidence)]

    def _read(self, texts: list[str], explain: bool) -> list[Sentence]:
        try:
            original = code_points("".join(texts))
        except UnicodeEncodeError:
            raise WsdError("The text is not valid Unicode. Check its encoding.") from None
        tokens = self._tools.tokenize(pa.array(simplified_texts(texts), pa.large_string()))
        layers = Layers(tokens, "zh", self._dictionary)
        lengths = np.diff(layers.unit_starts)
        places = np.arange(len(layers.units)) + np.repeat(bounds_of(tokens.spaced)[:-1], lengths)

        syllables = self._dictionary.read(layers.units, layers.votes)
        sources = np.where(syllables == NO_READING, ord(NO_SOURCE), ord(DICTIONARY))
        nothing = np.full((2, len(syllables)), None)
        decisions = _Decisions(self._syllables[syllables], sources, *nothing)
        self._apply_model(layers, decisions, explain)
        self._respect_script(original[places], layers.units, decisions)
        self._apply_overrides(layers, decisions)

        def spread(values: np.ndarray, blank: object = None) -> np.ndarray:
            every = np.full(len(original), blank, values.dtype)
            every[places] = values
            return every

        marks = spread(sources.astype(np.uint8), ord(NO_SOURCE)).tobytes().decode()
        readings = spread(decisions.readings).tolist()
        probabilities = spread(decisions.probabilities).tolist()
        clues = spread(decisions.evidence).tolist() if explain else None
        spans = pairwise(bounds_of([len(text) for text in texts]).tolist())
        return [
            Sentence(text, readings[a:b], marks[a:b], probabilities[a:b], clues and clues[a:b])
            for text, (a, b) in zip(texts, spans, strict=True)
        ]

    def _apply_model(self, layers: Layers, decisions: _Decisions, explain: bool) -> None:
        word, start, stop = self._words.match(layers.units, layers.unit_bounds)
        edges = layers.unit_starts
        token_of = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        first, last = token_of[start], token_of[stop - 1]
        inset, outset = start - edges[first], edges[last + 1] - stop
        found = layers.occurrences(self._targets[word], first, last + 1, inset, outset)
        # 合计 is no word of 综合计划, so a target that straddles a word's edge is passed over.
        is_word = (first == last) | (inset + outset == 0)
        found, start, stop = found[is_word], start[is_word], stop[is_word]

        senses, probabilities = best_senses(self._model.classify(layers, found), len(found))
        numbers = self._model.classifier.inventory.sense_bounds[found.target] + senses
        clues = np.array(
            self._model.clues(layers, found) if explain else [None] * len(found), object
        )
        # Longer targets come later, and win over the characters in them.
        for length in np.unique(stop - start):
            rows = np.flatnonzero(stop - start == length)
            at = start[rows, None] + np.arange(length)
            readings = self._readings[self._reading_starts[numbers[rows], None] + np.arange(length)]
            decisions.revise(at, readings, MODEL, clues[rows, None])
            decisions.probabilities[at] = probabilities[rows, None].round(4)

    def _respect_script(self, original: Ints, plain: Ints, decisions: _Decisions) -> None:
        """隻 is never zhi3, although its simplified form 只 may be."""
        has_reading = self._dictionary.commonest[original] != NO_READING
        for at in np.flatnonzero((original != plain) & has_reading).tolist():
            own = self._dictionary.of_character[chr(original[at])]
            neutral = [f"{reading[:-1]}5" for reading in own]
            if decisions.readings[at] not in own + neutral:
                decisions.revise(at, own[0], DICTIONARY)

    def _apply_overrides(self, layers: Layers, decisions: _Decisions) -> None:
        for entry, start, stop in self._overrides.matches(layers):
            for at in range(start, stop):
                reading = entry.sense_of(chr(layers.units[at]), at - start)
                if reading and syllables_of(chr(layers.units[at]), reading):
                    decisions.revise(at, reading, OVERRIDE, f"override {entry.phrase}")
