"""How a corpus writes the words that it counts: *Maßnahme* for ``massnahme``."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import positions_in
from wsd_dask.cluster import Cluster
from wsd_dask.language.spelling import plain
from wsd_dask.store import Segment, Store

Uses = Counter[tuple[str, str]]
"""Of each word in each of its written forms."""


def written_forms(cluster: Cluster, store: Store, words: Iterable[str]) -> dict[str, str]:
    """Each word's commonest written form. A word that does not occur stays as it is.

    English words are in lower case, unless that is not how they are counted.
    """
    written = {word: word for word in words}
    with cluster.stage("find spellings"):
        counts = cluster.map(_count_forms, store.segments, list(written))
        uses = cluster.gather(cluster.reduce(_add, counts))
    tools = store.tokenization.tools()
    for word, form in sorted(uses, key=lambda pair: (uses[pair], pair)):
        written[word] = tools.headword(form)
    return written


def _count_forms(segment: Segment, words: list[str]) -> Uses:
    tokens = segment.tokens()
    wanted = positions_in(tokens.words, pa.array(words, pa.large_string()))
    which = np.append(wanted, -1)[tokens.form_words]
    counts = np.bincount(tokens.ids, minlength=len(tokens.forms))
    rows = np.flatnonzero((which >= 0) & (counts > 0))
    uses: Uses = Counter()
    for row, form in zip(rows, tokens.forms.take(rows).to_pylist(), strict=True):
        uses[words[which[row]], plain(form)] += int(counts[row])
    return uses


def _add(parts: list[Uses]) -> Uses:
    return sum(parts, Counter())
