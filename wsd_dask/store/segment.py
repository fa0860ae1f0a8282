"""A segment: one block of the corpus, tokenized, with ids of its own that never change."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Ints, strings_from_bytes, strings_to_bytes
from wsd_dask.language import TOKENIZER_VERSION, Language, get_language
from wsd_dask.language.tokens import Tokens
from wsd_dask.store.group import ArrayGroup

DOCUMENT_COLUMNS = ("id", "title", "date")


class Tokenization(NamedTuple):
    """Everything that decides how text is cut into words."""

    language: str
    user_dictionary: tuple[str, ...] = ()
    version: int = TOKENIZER_VERSION

    def tools(self) -> Language:
        return get_language(*self)


@dataclass(frozen=True)
class SegmentFacts:
    """The defaults are those of format 1."""

    documents: int
    words: int
    tagged: bool
    skipped: list[str] = field(default_factory=list)  # damaged input that was left out
    fields: list[str] = field(default_factory=list)  # those with a value in any of its documents
    tokenizer: int = 1
    shard: str = ""  # names the files that it came from, and how they were read and tokenized


@dataclass(frozen=True)
class Segment:
    """A small descriptor, for tasks to carry. Its methods read the arrays."""

    group: ArrayGroup
    facts: SegmentFacts
    first_document: int = 0  # the number of its first document in the whole corpus
    fields: tuple[str, ...] = ()  # those of the whole corpus

    @classmethod
    def find(cls, group: ArrayGroup) -> "Segment | None":
        """The segment that was written here, unless it is unfinished or damaged."""
        attributes = group.attributes() if group.is_intact() else None
        return None if attributes is None else cls(group, SegmentFacts(**attributes))

    @classmethod
    def write(
        cls,
        group: ArrayGroup,
        tokens: Tokens,
        documents: pa.Table,
        digests: Ints,
        skipped: list[str],
        shard: str = "",
    ) -> "Segment":
        """``documents`` has the `DOCUMENT_COLUMNS`, and then a column for each field."""
        columns = {name: documents[name].combine_chunks() for name in documents.column_names}
        fields = [n for n in columns if n not in DOCUMENT_COLUMNS and _has_values(columns[n])]
        frequency, document_frequency = tokens.stream.counts(len(tokens.words))
        arrays = {
            "ids": tokens.ids,
            "spaced": tokens.spaced,
            "bounds": tokens.bounds,
            "forms": tokens.forms,
            "form_words": tokens.form_words,
            "words": tokens.words,
            "frequency": frequency,
            "document_frequency": document_frequency,
            "digests": digests,
            **{name: columns[name] for name in DOCUMENT_COLUMNS},
            # A field's own name may not be fit for a folder.
            **{f"field{number}": columns[name] for number, name in enumerate(fields)},
        }
        if tagged := tokens.tags is not None:
            arrays |= {"tag_ids": tokens.tag_ids, "tags": tokens.tags}
        words = int(frequency.sum())
        facts = SegmentFacts(
            tokens.documents, words, tagged, skipped, fields, tokens.version, shard
        )
        group.write(arrays, vars(facts))
        return cls(group, facts)

    @property
    def name(self) -> str:
        return self.group.name

    def tokens(self) -> Tokens:
        read, tagged = self.group.read, self.facts.tagged
        return Tokens(
            ids=read("ids"),
            spaced=read("spaced"),
            bounds=read("bounds"),
            forms=self.group.read_strings("forms"),
            form_words=read("form_words"),
            words=self.group.read_strings("words"),
            tag_ids=read("tag_ids") if tagged else None,
            tags=self.group.read_strings("tags") if tagged else None,
            version=self.facts.tokenizer,
        )

    def documents(self) -> pa.Table:
        """Id, title, date, source and the kept fields, as strings that are empty where unknown."""
        columns = {name: self.group.read_strings(name) for name in DOCUMENT_COLUMNS}
        offsets = np.zeros(self.facts.documents + 1, np.int64)
        blank = strings_from_bytes(np.zeros(0, np.uint8), offsets)
        columns |= dict.fromkeys(self.fields or fields_of([self]), blank)
        for number, name in enumerate(self.facts.fields):
            columns[name] = self.group.read_strings(f"field{number}")
        return pa.table(columns)

    def digests(self) -> Ints:
        """A 64-bit hash of each document's text."""
        return self.group.read("digests")

    def has_word(self, word: str) -> bool:
        return bool(pc.any(pc.equal(self.group.read_strings("words"), word)).as_py())

    def word_counts(self) -> pa.Table:
        return read_word_counts(self.group)


def fields_of(segments: Iterable[Segment]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(["source", *(n for each in segments for n in each.facts.fields)]))


def _has_values(strings: pa.Array) -> bool:
    return len(strings_to_bytes(strings)[0]) > 0


def read_word_counts(group: ArrayGroup, count: int | None = None) -> pa.Table:
    counts = {name: group.read(name, slice(count)) for name in ("frequency", "document_frequency")}
    return pa.table({"word": group.read_strings("words", count), **counts})
