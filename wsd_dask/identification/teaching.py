"""Mining by an encoder: a quick model finds the uses that it doubts, and a slow one labels them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Floats, Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.occurrences import Occurrences, Targets, find
from wsd_dask.formats.records import Instance
from wsd_dask.identification.features import HOST, Feature, FeatureSet
from wsd_dask.identification.identifier import Identifier
from wsd_dask.identification.keyed_tokens import KeyedTokens
from wsd_dask.identification.linear import Linear
from wsd_dask.identification.mining import lottery, sentence_fingerprints, with_sentences
from wsd_dask.language.tokens import Tokens
from wsd_dask.store import Segment, Store

LEAST_DOUBT = 0.03
"""The quick model gives at least this probability to the other senses of a use that is mined."""

LEAST_BELIEF = 0.7
"""And the slow model at least this to the sense that it chose."""

_REACH_OF_A_READING, _REACH_OF_A_SENSE = 8, 25  # tokens kept on each side
_TEXTS_IN_A_TASK, _INSTANCES_IN_A_TASK = 20_000, 1000


@dataclass(frozen=True)
class _DoubtSearch:
    quick: Linear
    excluded: Ints  # fingerprints of sentences
    limits: Ints  # for each sense of all the words
    seed: int


def doubtful_uses(
    cluster: Cluster,
    store: Store,
    quick: Linear,
    labelled: Sequence[Instance],
    excluded: Sequence[Instance],
    limit: int,
    seed: int,
) -> list[Instance]:
    """For each sense, up to ``limit`` uses in which the quick model weighs it against a commoner.

    So a rare sense gets as many as a frequent one, if the corpus has them. The more doubtful a use,
    the likelier it is drawn; no two have the same neighbours. Labelled sentences are searched too,
    for the other words in them.
    """
    inventory = quick.inventory
    barred = KeyedTokens.of_texts([each.text for each in excluded] or [""], inventory.language)
    # The slow model cannot recognize a sense that has no label.
    word, sense = inventory.labels(labelled)
    limits = np.zeros(len(inventory.all_senses), np.int64)
    limits[inventory.sense_bounds[word] + sense] = limit
    search = _DoubtSearch(quick, np.concatenate(sentence_fingerprints(barred)), limits, seed)
    texts = [*{each.text: (each.id, each.text) for each in labelled}.values()]
    with cluster.stage("find doubtful uses"):
        shared = cluster.share(search)
        parts = cluster.map(_search_segment, store.segments, shared)
        for start in range(0, len(texts), _TEXTS_IN_A_TASK):
            some = cluster.share(texts[start : start + _TEXTS_IN_A_TASK])
            parts.append(cluster.submit(_search_texts, some, shared))
        table = cluster.gather(cluster.reduce(_merge, parts))
    instances = []
    for row in table.to_pylist():
        target, document = inventory.all_senses[row["sense"]][0], row["document"]
        name = f"{target}.{document}.{row['offset']}"
        span = row["text"], row["start"], row["end"]
        instances.append(Instance(name, target, *span, document=document))
    return instances


def labelled_by(cluster: Cluster, slow: Linear, instances: Sequence[Instance]) -> list[Instance]:
    """Those that it is sure enough of. Their ``pattern`` says how sure."""
    starts = range(0, len(instances), _INSTANCES_IN_A_TASK)
    parts = [cluster.share(instances[at : at + _INSTANCES_IN_A_TASK]) for at in starts]
    with cluster.stage("label"):
        model = cluster.share(slow)
        answers = cluster.gather([cluster.submit(_label, part, model) for part in parts])
    return [instance for part in answers for instance in part]


def _label(instances: Sequence[Instance], slow: Linear) -> list[Instance]:
    ((_, tokens, found),) = slow.inventory.located(instances)
    senses, probabilities = slow.decide(slow.keyed(tokens), found)
    rows = zip(instances, found.target, senses, probabilities.max(1), strict=True)
    return [
        replace(each, sense=slow.inventory.senses[word][sense], pattern=f"encoder {belief:.2f}")
        for each, word, sense, belief in rows
        if belief >= LEAST_BELIEF
    ]


def _search_segment(segment: Segment, search: _DoubtSearch) -> pa.Table:
    tokens = search.quick.inventory.tools.respell(segment.tokens())
    return _search(tokens, segment.documents()["id"].combine_chunks(), search)


def _search_texts(texts: list[tuple[str, str]], search: _DoubtSearch) -> pa.Table:
    ids, strings = (pa.array(column, pa.large_string()) for column in zip(*texts, strict=True))
    return _search(search.quick.inventory.tools.tokenize(strings), ids, search)


def _search(tokens: Tokens, documents: pa.Array, search: _DoubtSearch) -> pa.Table:
    inventory = search.quick.inventory
    found = find(tokens, Targets(inventory.forms, inventory.language, version=inventory.tokenizer))
    doubt, rarer = np.zeros(len(found)), np.zeros(len(found), np.int64)
    for rows, own_doubt, own_rarer in _doubts(search.quick, tokens, found):
        doubt[rows], rarer[rows] = own_doubt, own_rarer
    rarer += inventory.sense_bounds[found.target]
    is_doubtful = (doubt >= LEAST_DOUBT) & (search.limits[rarer] > 0)
    found, doubt, rarer = found[is_doubtful], doubt[is_doubtful], rarer[is_doubtful]

    text = KeyedTokens(tokens, inventory.language)
    ticket, is_excluded = lottery(text, found, search.excluded, search.seed)
    neighbours = Feature("neighbours", (("word", -1), *HOST, ("word", 1)), padded=True)
    table = pa.table(
        {
            "sense": rarer,
            "limit": search.limits[rarer],
            # A race of exponential waiting times draws each use in proportion to its doubt.
            "wait": -np.log((ticket + 1.0) / 2**64) / doubt,
            "neighbours": FeatureSet([neighbours]).keys(text, found)[:, 0],
            "document": documents.take(found.document),
            "offset": found.start,
            "row": np.arange(len(found)),
        }
    )
    table = _first_drawn(table.filter(~is_excluded))
    reach = _REACH_OF_A_READING if all(inventory.are_readings) else _REACH_OF_A_SENSE
    return with_sentences(table.drop_columns("row"), text, found[table["row"].to_numpy()], reach)


def _doubts(
    quick: Linear, tokens: Tokens, found: Occurrences
) -> Iterator[tuple[Ints, Floats, Ints]]:
    """Rows, the probability of all but their best sense, and the rarer of the best two."""
    for decision in Identifier(quick).decide(tokens, found):
        likeliest = np.argsort(-decision.probabilities, axis=1, kind="stable")[:, :2]
        yield decision.rows, 1 - decision.probabilities.max(1), likeliest.max(1)


def _first_drawn(table: pa.Table) -> pa.Table:
    order = "sense", "wait", "document", "offset"
    table = table.sort_by([(name, "ascending") for name in order])
    sense, neighbours = table["sense"].to_numpy(), table["neighbours"].to_numpy()
    rows = np.sort(np.unique(neighbours + sense.astype(np.uint64), return_index=True)[1])
    rank = np.arange(len(rows)) - np.searchsorted(sense[rows], sense[rows])
    return table.take(rows[rank < table["limit"].to_numpy()[rows]])


def _merge(tables: list[pa.Table]) -> pa.Table:
    return _first_drawn(pa.concat_tables(tables))
