"""What `wsd discover` studies: targets, and where their occurrences are."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import Batch, corpus_batches, instance_batches
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.sampling import count_occurrences
from wsd_dask.formats.records import Instance
from wsd_dask.indexing.vocabulary import build_vocabulary, count_frequencies
from wsd_dask.indexing.words import spelling_hint
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import Store

Forms = dict[str, list[str]]
"""The forms of each target."""


@dataclass(frozen=True)
class Subject:
    """Targets in a corpus or, if there are any, in instances."""

    forms: Forms
    store: Store
    instances: list[Instance]
    whole_words: bool
    names: bool  # whether uses with a capital in mid-sentence count

    @property
    def targets(self) -> Targets:
        forms, store = list(self.forms.values()), self.store
        return Targets(forms, store.language, version=store.tokenizer, **self.search)

    @property
    def search(self) -> dict[str, bool]:
        """How the targets are looked for, now and by the model."""
        return {"whole_words": self.whole_words, "names": self.names}

    def batches(self) -> list[Batch]:
        if not self.instances:
            return corpus_batches(self.store.segments)
        chosen = [instance for instance in self.instances if instance.word in self.forms]
        return instance_batches(chosen, list(self.forms), self.store.user_dictionary)

    def only(self, words: list[str]) -> "Subject":
        return replace(self, forms={word: self.forms[word] for word in words})

    def count(self, cluster: Cluster) -> Ints:
        if self.instances:
            uses = Counter(instance.word for instance in self.instances)
            return np.array([uses[word] for word in self.forms])
        if self.names and not self.targets.by_character:
            # The segments have counted their words already, which saves a pass over the corpus.
            uncounted = cluster.submit(Targets.uncounted, self.targets)
            uses = Counter(count_frequencies(cluster, self.store, [*chain(*self.forms.values())]))
            if not cluster.gather(uncounted):
                return np.array([sum(map(uses.__getitem__, own)) for own in self.forms.values()])
        return count_occurrences(cluster, self.batches(), self.targets)

    def explain_shortage(self, cluster: Cluster, word: str, count: int, needed: int) -> str:
        if count:
            return f"it occurs {count} times, too few for {needed} senses. Ask for fewer."
        if self.instances:
            return "no instance has this word. Check the spelling."
        if not self.names and replace(self.only([word]), names=True).count(cluster)[0]:
            return "it occurs only with a capital in mid-sentence. Leave out --no-names."
        vocabulary = build_vocabulary(cluster, self.store, Conflation())
        hint = spelling_hint(self.forms[word][0], vocabulary)
        return f"it does not occur in the corpus. {hint}"
