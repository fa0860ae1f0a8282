"""Finding more instances of rare senses in a store: one pass, whatever the number of quotas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Ints, scramble
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.formats.records import Instance
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.layers import Layers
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
class Haul:
    """The best candidates for one quota, and (outcomes, patterns) counts of all that were seen."""

    candidates: pa.Table
    counts: Ints


@dataclass(frozen=True)
class Mined:
    quota: Quota
    instances: list[Instance]
    patterns: Ints  # which of the quota's patterns found each instance
    counts: Ints  # (outcomes, patterns)


@dataclass(frozen=True)
class _Brief:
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
        self.inventory = inventory = Inventory.of(labelled, store.language, store.user_dictionary)
        self._by_class = all(each.tags for each in labelled) and all(
            segment.facts.tagged for segment in store.segments
        )
        target, sense = inventory.labels(labelled)
        keys = np.zeros((len(labelled), len(SHAPES)), np.uint64)
        self._located, sentences = [], []
        for rows, tokens, occurrences in inventory.located(labelled):
            layers = Layers(tokens, store.language)
            keys[rows] = pattern_keys(layers, occurrences, self._by_class)
            self._located.append((rows, layers, occurrences))
            sentences += _fingerprints(layers)
        if excluded:
            sentences += _fingerprints(Layers.of_texts([e.text for e in excluded], store.language))
        self.seeds = Seeds(keys, inventory.sense_bounds[target] + sense)
        self._excluded = np.unique(np.concatenate(sentences))

    def quota(self, ngram: int, ratio: float, rows: np.ndarray | slice = slice(None)) -> Quota:
        """From the patterns and counts of these labelled instances alone."""
        return Quota.of(self.seeds[rows], self.inventory.sense_bounds, ngram, ratio)

    def mine(self, cluster: Cluster, quotas: Sequence[Quota], seed: int = 0) -> list[Mined]:
        is_sought = np.any([quota.wanted for quota in quotas], axis=0)[self.seeds.sense]
        hosts = Hosts.of((layers, found[is_sought[rows]]) for rows, layers, found in self._located)
        brief = _Brief(self.store.language, hosts, self._by_class, quotas, self._excluded, seed)
        with cluster.stage("mine"):
            found = cluster.map(_search_segment, self.store.segments, cluster.share(brief))
            hauls = cluster.gather(cluster.reduce(_merge, found))
        return [self._mined(*each) for each in zip(quotas, hauls, strict=True)]

    def _mined(self, quota: Quota, haul: Haul) -> Mined:
        table = haul.candidates
        patterns = table["pattern"].to_numpy()
        names = self.spell(quota.patterns.keys[patterns])
        columns = ("sense", "document", "offset", "text", "start", "end")
        instances = []
        for name, *row in zip(names, *(table[c].to_pylist() for c in columns), strict=True):
            number, document, offset, text, start, end = row
            word, sense = self.inventory.all_senses[number]
            mined = Instance(f"{word}.{document}.{offset}", word, text, start, end, sense)
            instances.append(replace(mined, document=document, pattern=name))
        return Mined(quota, instances, patterns, haul.counts)

    def spell(self, keys: Ints) -> list[str]:
        """Patterns in words."""
        names: dict[int, str] = {}
        for rows, layers, occurrences in self._located:
            distinct, first = np.unique(self.seeds.keys[rows], return_index=True)
            asked = np.isin(distinct, keys)
            row, shape = np.divmod(first[asked], len(SHAPES))
            spelled = spell_patterns(layers, occurrences[row], shape)
            names.update(zip(distinct[asked].tolist(), spelled, strict=True))
        return [names[key] for key in keys.tolist()]


def _fingerprints(layers: Layers) -> list[Ints]:
    """Of each whole text, and of each sentence in it."""
    every = layers.tokens.bounds, layers.sentence_bounds
    return [layers.fingerprints(bounds[:-1], bounds[1:]) for bounds in every]


def _search_segment(segment: Segment, brief: _Brief) -> list[Haul]:
    layers = Layers(segment.tokens(), brief.language)
    occurrences = brief.hosts.find(layers)
    keys = pattern_keys(layers, occurrences, brief.by_class)
    documents = segment.documents()["id"]
    return [_search(layers, documents, occurrences, keys, each, brief) for each in brief.quotas]


def _search(
    layers: Layers, documents: pa.Array, found: Occurrences, keys: Ints, quota: Quota, brief: _Brief
) -> Haul:
    rows, pattern, contested = quota.match(keys)
    found = found[rows]
    first, stop = layers.sentences_of(found)
    # However many matches a sentence holds, its fingerprint is taken once.
    starts, one, sentence = np.unique(first, return_index=True, return_inverse=True)
    fingerprints = layers.fingerprints(starts, stop[one])[sentence]
    excluded = np.isin(fingerprints, brief.excluded) & ~contested
    size = len(quota.sense)
    counts = [np.bincount(pattern[each], minlength=size) for each in (..., contested, excluded)]

    # The lottery ticket depends on the sentence and the place in it alone, so repeats share one.
    place = layers.word_units_before[found.first] - layers.word_units_before[first] + found.inset
    ticket = scramble(fingerprints + place.astype(np.uint64), brief.seed)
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
    found = found[rows]
    first = np.maximum(first[rows], found.first - MAX_REACH)
    text = layers.tokens.text(first, np.minimum(stop[rows], found.stop + MAX_REACH))
    trimmed = pc.utf8_ltrim_whitespace(text)
    blanks = pc.subtract(pc.utf8_length(text), pc.utf8_length(trimmed)).to_numpy()
    start = (
        layers.character_starts[found.first] - layers.character_starts[first] + found.inset - blanks
    )
    spans = {"start": start, "end": start + found.end - found.start}
    for name, column in {"text": pc.utf8_rtrim_whitespace(trimmed), **spans}.items():
        table = table.append_column(name, pa.array(column))
    return Haul(table.drop_columns("row"), np.array(counts))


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


def _merge(parts: list[list[Haul]]) -> list[Haul]:
    return [
        Haul(
            _best(pa.concat_tables(haul.candidates for haul in hauls)),
            np.sum([haul.counts for haul in hauls], axis=0),
        )
        for hauls in zip(*parts, strict=True)
    ]
