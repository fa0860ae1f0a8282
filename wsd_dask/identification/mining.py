"""Finding more instances of rare senses in a store: one pass, whatever the number of quotas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Ints, scramble
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.formats.records import Instance
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.keyed_tokens import KeyedTokens
from wsd_dask.identification.patterns import (
    SHAPES,
    Hosts,
    Quota,
    Seeds,
    pattern_keys,
    spell_patterns,
)
from wsd_dask.store import Segment, Store

MAX_REACH = 100
"""Tokens kept on each side of the target, however long its sentence."""

OUTCOMES = ("matches", "conflicts", "excluded")


@dataclass(frozen=True)
class Candidates:
    """The best candidates for one quota, and (outcomes, patterns) counts of all that were seen."""

    table: pa.Table
    counts: Ints


@dataclass(frozen=True)
class Mined:
    quota: Quota
    instances: list[Instance]
    patterns: Ints  # which of the quota's patterns found each instance
    counts: Ints  # (outcomes, patterns)


@dataclass(frozen=True)
class _Search:
    """What each segment is searched for."""

    language: str
    hosts: Hosts
    by_class: bool
    quotas: Sequence[Quota]
    excluded: Ints  # fingerprints of sentences
    seed: int


class Miner:
    """Holds the patterns of a labelled set, and the sentences that may not be mined."""

    def __init__(
        self, store: Store, labelled: Sequence[Instance], excluded: Sequence[Instance] = ()
    ) -> None:
        self.store, self.labelled = store, labelled
        self.inventory = inventory = Inventory.of(labelled, *store.tokenization)
        self._by_class = all(each.tags for each in labelled) and all(
            segment.facts.tagged for segment in store.segments
        )
        target, sense = inventory.labels(labelled)
        keys = np.zeros((len(labelled), len(SHAPES)), np.uint64)
        self._located, sentences = [], []
        for rows, tokens, occurrences in inventory.located(labelled):
            text = KeyedTokens(tokens, store.language)
            keys[rows] = pattern_keys(text, occurrences, self._by_class)
            self._located.append((rows, text, occurrences))
            sentences += sentence_fingerprints(text)
        if excluded:
            sentences += sentence_fingerprints(
                KeyedTokens.of_texts([e.text for e in excluded], store.language)
            )
        self.seeds = Seeds(keys, inventory.sense_bounds[target] + sense)
        self._excluded = np.unique(np.concatenate(sentences))

    def quota(self, ngram: int, ratio: float, rows: np.ndarray | slice = slice(None)) -> Quota:
        """From the patterns and counts of these labelled instances alone."""
        return Quota.of(self.seeds[rows], self.inventory.sense_bounds, ngram, ratio)

    def mine(self, cluster: Cluster, quotas: Sequence[Quota], seed: int = 0) -> list[Mined]:
        is_sought = np.any([quota.wanted for quota in quotas], axis=0)[self.seeds.sense]
        hosts = Hosts.of((text, found[is_sought[rows]]) for rows, text, found in self._located)
        search = _Search(self.store.language, hosts, self._by_class, quotas, self._excluded, seed)
        with cluster.stage("mine"):
            found = cluster.map(_search_segment, self.store.segments, cluster.share(search))
            found_by_quota = cluster.gather(cluster.reduce(_merge, found))
        return [self._mined(*each) for each in zip(quotas, found_by_quota, strict=True)]

    def _mined(self, quota: Quota, found: Candidates) -> Mined:
        table = found.table
        patterns = table["pattern"].to_numpy()
        names = self.spell(quota.patterns.keys[patterns])
        columns = ("sense", "document", "offset", "text", "start", "end")
        instances = []
        for name, *row in zip(names, *(table[c].to_pylist() for c in columns), strict=True):
            number, document, offset, sentence, start, end = row
            word, sense = self.inventory.all_senses[number]
            mined = Instance(f"{word}.{document}.{offset}", word, sentence, start, end, sense)
            instances.append(replace(mined, document=document, pattern=name))
        return Mined(quota, instances, patterns, found.counts)

    def spell(self, keys: Ints) -> list[str]:
        """Patterns in words."""
        names: dict[int, str] = {}
        for rows, text, occurrences in self._located:
            distinct, first = np.unique(self.seeds.keys[rows], return_index=True)
            asked = np.isin(distinct, keys)
            row, shape = np.divmod(first[asked], len(SHAPES))
            spelled = spell_patterns(text, occurrences[row], shape)
            names.update(zip(distinct[asked].tolist(), spelled, strict=True))
        return [names[key] for key in keys.tolist()]


def sentence_fingerprints(text: KeyedTokens) -> list[Ints]:
    """Of each whole text, and of each sentence in it."""
    every = text.tokens.bounds, text.sentence_bounds
    return [text.fingerprints(bounds[:-1], bounds[1:]) for bounds in every]


def _search_segment(segment: Segment, search: _Search) -> list[Candidates]:
    text = KeyedTokens(segment.tokens(), search.language)
    occurrences = search.hosts.find(text)
    keys = pattern_keys(text, occurrences, search.by_class)
    documents = segment.documents()["id"]
    return [_candidates(text, documents, occurrences, keys, each, search) for each in search.quotas]


def _candidates(
    text: KeyedTokens,
    documents: pa.Array,
    found: Occurrences,
    keys: Ints,
    quota: Quota,
    search: _Search,
) -> Candidates:
    rows, pattern, contested = quota.match(keys)
    found = found[rows]
    ticket, excluded = lottery(text, found, search.excluded, search.seed)
    excluded &= ~contested
    size = len(quota.sense)
    counts = [np.bincount(pattern[each], minlength=size) for each in (..., contested, excluded)]
    sense = quota.sense[pattern]
    table = pa.table(
        {
            "sense": sense,
            "wanted": quota.wanted[sense],
            "ticket": ticket,
            "document": documents.take(found.document),
            "offset": found.start,
            "pattern": pattern,
            "row": np.arange(len(found)),
        }
    )
    table = _best(table.filter(~contested & ~excluded))
    rows = table["row"].to_numpy()
    table = with_sentences(table.drop_columns("row"), text, found[rows], MAX_REACH)
    return Candidates(table, np.array(counts))


def with_sentences(table: pa.Table, text: KeyedTokens, found: Occurrences, reach: int) -> pa.Table:
    """Adds the ``text`` of each occurrence's sentence, within reach, and its place in that."""
    first, stop = text.sentences_of(found)
    first, stop = np.maximum(first, found.first - reach), np.minimum(stop, found.stop + reach)
    sentences = text.tokens.text(first, stop)
    trimmed = pc.utf8_ltrim_whitespace(sentences)
    blanks = pc.subtract(pc.utf8_length(sentences), pc.utf8_length(trimmed)).to_numpy()
    start = text.character_starts[found.first] - text.character_starts[first] + found.inset - blanks
    spans = {"start": start, "end": start + found.end - found.start}
    for name, column in {"text": pc.utf8_rtrim_whitespace(trimmed), **spans}.items():
        table = table.append_column(name, pa.array(column))
    return table


def lottery(text: KeyedTokens, found: Occurrences, excluded: Ints, seed: int) -> tuple[Ints, Bools]:
    """Each occurrence's ticket, and whether its sentence is excluded.

    A ticket depends on the sentence and the place in it alone, so repeats share one.
    """
    first, stop = text.sentences_of(found)
    # However many matches a sentence holds, its fingerprint is taken once.
    starts, one, sentence = np.unique(first, return_index=True, return_inverse=True)
    fingerprints = text.fingerprints(starts, stop[one])[sentence]
    place = text.word_units_before[found.first] - text.word_units_before[first] + found.inset
    return scramble(fingerprints + place.astype(np.uint64), seed), np.isin(fingerprints, excluded)


def _best(candidates: pa.Table) -> pa.Table:
    """Of each sense, as many distinct candidates as are wanted, lowest tickets first."""
    order = ("sense", "ticket", "document", "offset")
    candidates = candidates.sort_by([(name, "ascending") for name in order])
    sense, ticket, wanted = (candidates[c].to_numpy() for c in ("sense", "ticket", "wanted"))
    is_new = np.ones(len(sense), bool)
    is_new[1:] = (sense[1:] != sense[:-1]) | (ticket[1:] != ticket[:-1])
    rows = np.flatnonzero(is_new)
    rank = np.arange(len(rows)) - np.searchsorted(sense[rows], sense[rows])
    return candidates.take(rows[rank < wanted[rows]])


def _merge(parts: list[list[Candidates]]) -> list[Candidates]:
    return [
        Candidates(
            _best(pa.concat_tables(found.table for found in found_by_quota)),
            np.sum([found.counts for found in found_by_quota], axis=0),
        )
        for found_by_quota in zip(*parts, strict=True)
    ]
