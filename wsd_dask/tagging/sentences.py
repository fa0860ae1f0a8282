"""A reading for every character of raw Mandarin sentences, with no cluster."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import get_args

import numpy as np
import pyarrow as pa

from wsd_dask.errors import WsdError
from wsd_dask.identification.characters import BY_LOOKUP
from wsd_dask.identification.identifier import Identifier
from wsd_dask.identification.keyed import KeyedCharacters
from wsd_dask.identification.overrides import Overrides, read_overrides
from wsd_dask.language.kernels import uncompiled
from wsd_dask.language.notation import Style, split_inline, styled
from wsd_dask.language.pinyin import syllables_of
from wsd_dask.language.reading_rules import traditional_readings
from wsd_dask.language.sandhi import as_spoken
from wsd_dask.language.scripts import simplified_texts
from wsd_dask.language.segmented import Segmented
from wsd_dask.tagging.builtin import builtin_model
from wsd_dask.tagging.folder import load
from wsd_dask.tagging.model import Model

MODEL, DICTIONARY, OVERRIDE, NO_SOURCE = "mdo-"
_BATCH_CHARACTERS = 60_000  # enough to bring the tables into the processor's cache
_UNCOMPILED_CHARACTERS = 1000  # take about as long as loading the compiled code
_SOURCES = np.frombuffer(f"{NO_SOURCE}{DICTIONARY}{MODEL}".encode(), np.uint8)


@dataclass(slots=True)
class Sentence:
    """Each field but the text has one entry for each character of it.

    The text is without its inline readings. In speech, a 儿 that has merged with the syllable
    before it has the reading ``""``.
    """

    text: str
    readings: list[str | None]
    sources: str  # m: the model, d: the dictionary, o: an override or inline reading, -: none
    probabilities: list[float | None]  # of the model's readings
    evidence: list[str | None] | None = None


@dataclass(slots=True)
class _Batch:
    """The fields of `Sentence`, for texts laid end to end."""

    readings: list[str | None]
    sources: bytearray
    probabilities: list[float | None]
    evidence: list[str | None] | None

    def revise(self, at: int, reading: str, source: str, evidence: str | None = None) -> None:
        self.readings[at], self.sources[at], self.probabilities[at] = reading, ord(source), None
        if self.evidence:
            self.evidence[at] = evidence


class PinyinReader:
    """Load once, then `read` sentences, one at a time or many.

    Parameters
    ----------
    model
        A folder from `wsd.train`, or its result. Default: the built-in model.
    overrides
        A table of phrases with their readings, besides the model's own.
    encoding
        Of that table.
    warm_up
        Whether to load the compiled code now, which takes half a second. Otherwise the first
        thousand characters are read without it, and the call after them waits.
    """

    def __init__(
        self,
        model: str | Path | Model | None = None,
        overrides: str | Path | None = None,
        *,
        encoding: str | None = None,
        warm_up: bool = True,
    ) -> None:
        own = builtin_model() if model is None else getattr(model, "model", model)
        self.model = own if isinstance(own, Model) else load(own)
        if not isinstance(self.model.classifier, Identifier) or not any(
            self.model.inventory.are_readings
        ):
            raise WsdError(
                f"The senses of the model {model} are not Mandarin readings. Train one on labels "
                "such as hang2, or use `wsd tag`."
            )
        more = read_overrides(overrides, encoding=encoding) if overrides else []
        Overrides(more, "zh").require_readings()
        self._overrides = Overrides([*self.model.overrides, *more], "zh")
        self._reader = self.model.classifier.character_reader()
        self._language = self.model.inventory.tools
        self._syllables = np.array([None, *self._reader.syllables[1:]], object)
        self._uncompiled_left = 0 if warm_up else _UNCOMPILED_CHARACTERS
        if warm_up:
            self.read("他背着 1 个包去银行。", spoken=True)

    def read(
        self,
        texts: str | Iterable[str],
        *,
        spoken: bool = False,
        style: Style = "numbers",
        evidence: bool = False,
    ) -> list[Sentence]:
        """A `Sentence` for each text. In a text, ``行{hang2}`` fixes a reading.

        ``spoken`` changes dictionary tones as speech does, and merges 儿. ``style`` is numbers
        (lv4), marks (lǜ) or zhuyin. ``evidence`` says what each of the model's decisions rests on.
        """
        if style not in get_args(Style):
            raise WsdError(f"The style is numbers, marks or zhuyin, and not {style!r}.")
        sentences: list[Sentence] = []
        for batch, size in _batches([texts] if isinstance(texts, str) else texts):
            self._uncompiled_left -= size + 1
            if self._uncompiled_left < 0:
                sentences += self._read(batch, spoken, style, evidence)
            else:
                with uncompiled():
                    sentences += self._read(batch, spoken, style, evidence)
        return sentences

    def _read(self, texts: list[str], spoken: bool, style: Style, explain: bool) -> list[Sentence]:
        inline: Sequence[dict[int, str]] = ()
        if "{" in (joined := "".join(texts)):
            pairs = [*map(split_inline, texts)]
            texts, inline = [plain for plain, _ in pairs], [own for _, own in pairs]
            joined = "".join(texts)
        starts = [*accumulate(map(len, texts), initial=0)]
        text = self._keyed(texts)
        batch = self._decide(text, len(joined), explain)
        if self._reader.is_without_rules:
            self._respect_script(text, joined, batch)
        self._apply_overrides(text, batch)
        given = {
            start + at: reading
            for start, own in zip(starts, inline, strict=False)
            for at, reading in own.items()
        }
        for at, reading in given.items():
            batch.revise(at, reading, OVERRIDE, "given inline")
        readings = batch.readings
        if spoken:
            readings = as_spoken(text.segmented, readings, given)
        if style != "numbers":
            readings = [reading and styled(reading, style) for reading in readings]
        sources, probabilities, reasons = (
            batch.sources.decode(),
            batch.probabilities,
            batch.evidence,
        )
        return [
            Sentence(own, readings[a:b], sources[a:b], probabilities[a:b], reasons and reasons[a:b])
            for own, (a, b) in zip(texts, pairwise(starts), strict=True)
        ]

    def _keyed(self, texts: list[str]) -> KeyedCharacters:
        segmented, tokens = Segmented.of_texts(texts, self._language), None
        if self.model.classifier.encoder:
            # Words of the first tokenizer keep their script, and an encoder may know only one.
            shown = texts if self._language.version > 1 else simplified_texts(texts)
            tokens = self._language.tokenize(pa.array(shown, pa.large_string()))
        return KeyedCharacters(segmented, self._reader.dictionary, tokens)

    def _decide(self, text: KeyedCharacters, size: int, explain: bool) -> _Batch:
        syllable, probability = self._reader.read(text)
        places = text.segmented.places
        if len(places) < size:
            syllable = _spread(syllable, places, size, 0)
            probability = _spread(probability, places, size, BY_LOOKUP)
        is_decided = probability != BY_LOOKUP
        sources = _SOURCES.take(np.minimum(syllable, 1) + is_decided)
        probabilities = np.empty(size, object)
        probabilities[is_decided] = np.rint(probability[is_decided] * 1e4) / 1e4
        evidence = None
        if explain:
            evidence = _spread(self._reader.evidence(text), places, size, None).tolist()
        readings = self._syllables.take(syllable).tolist()
        return _Batch(readings, bytearray(sources), probabilities.tolist(), evidence)

    def _respect_script(self, text: KeyedCharacters, joined: str, batch: _Batch) -> None:
        """隻 is never zhi3, although its simplified form 只 may be."""
        for at, reading in traditional_readings(joined):
            is_converted = ord(joined[at]) != text.units[text.segmented.places.searchsorted(at)]
            if is_converted and batch.readings[at] not in (reading, f"{reading[:-1]}5"):
                batch.revise(at, reading, DICTIONARY)

    def _apply_overrides(self, text: KeyedCharacters, batch: _Batch) -> None:
        for entry, start, stop in self._overrides.matches(text):
            for at in range(start, stop):
                character = chr(text.units[at])
                reading = entry.sense_of(character, at - start)
                if reading and syllables_of(character, reading):
                    place = text.segmented.places[at]
                    batch.revise(place, reading, OVERRIDE, f"override {entry.phrase}")


def _batches(texts: Iterable[str]) -> Iterator[tuple[list[str], int]]:
    """Texts, and how many characters they have."""
    batch, size = [], 0
    for text in texts:
        if not isinstance(text, str):
            raise WsdError(f"A sentence is a string, and not a {type(text).__name__}.")
        batch.append(text)
        size += len(text) + 1
        if size >= _BATCH_CHARACTERS:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _spread(values: np.ndarray, places: np.ndarray, size: int, blank: object) -> np.ndarray:
    spread = np.full(size, blank, values.dtype)
    spread[places] = values
    return spread
