"""A segment: one block of the corpus, tokenized, with ids of its own that never change."""

from dataclasses import dataclass, field

import pyarrow as pa

from wsd_dask.arrays import Ints
from wsd_dask.language.tokens import Tokens
from wsd_dask.store.group import ArrayGroup

DOCUMENT_COLUMNS = ("id", "title", "date")


@dataclass(frozen=True)
class SegmentFacts:
    documents: int
    words: int
    tagged: bool
    skipped: list[str] = field(default_factory=list)  # damaged input that was left out


@dataclass(frozen=True)
class Segment:
    """A small descriptor, for tasks to carry. Its methods read the arrays."""

    group: ArrayGroup
    facts: SegmentFacts
    first_document: int = 0  # the number of its first document in the whole corpus

    @classmethod
    def open(cls, group: ArrayGroup) -> "Segment | None":
        attributes = group.attributes()
        return None if attributes is None else cls(group, SegmentFacts(**attributes))

    @classmethod
    def write(
        cls,
        group: ArrayGroup,
        tokens: Tokens,
        documents: pa.Table,
        digests: Ints,
        skipped: list[str],
    ) -> "Segment":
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
            **{name: documents[name].combine_chunks() for name in DOCUMENT_COLUMNS},
        }
        if tagged := tokens.tags is not None:
            arrays |= {"tag_ids": tokens.tag_ids, "tags": tokens.tags}
        facts = SegmentFacts(tokens.documents, int(frequency.sum()), tagged, skipped)
        group.write(arrays, vars(facts))
        return cls(group, facts)

    @property
    def name(self) -> str:
        return self.group.url.rsplit("/", 1)[-1]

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
        )

    def documents(self) -> pa.Table:
        return pa.table({name: self.group.read_strings(name) for name in DOCUMENT_COLUMNS})

    def digests(self) -> Ints:
        """A 64-bit hash of each document's text."""
        return self.group.read("digests")

    def word_counts(self) -> pa.Table:
        return read_word_counts(self.group)


def read_word_counts(group: ArrayGroup, count: int | None = None) -> pa.Table:
    counts = {name: group.read(name, slice(count)) for name in ("frequency", "document_frequency")}
    return pa.table({"word": group.read_strings("words", count), **counts})
