"""What `wsd discover` is asked about: which words, and where their occurrences are."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, takewhile

import numpy as np
import pyarrow.compute as pc

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import Batch, corpus_batches, instance_batches
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.sampling import count_occurrences
from wsd_dask.errors import WsdError
from wsd_dask.formats.lists import read_targets
from wsd_dask.formats.records import Instance
from wsd_dask.indexing.vocabulary import build_vocabulary, count_frequencies
from wsd_dask.indexing.words import spelling_hint
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.spelling import normalize
from wsd_dask.options.declare import listed
from wsd_dask.options.discover import DiscoverOptions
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
        vocabulary = build_vocabulary(cluster, self.store, Conflation())
        return f"it does not occur in the corpus. {spelling_hint(word, vocabulary)}"


def subject_of(
    cluster: Cluster,
    options: DiscoverOptions,
    forms: Forms,
    instances: list[Instance],
    store: Store,
    stop_words: tuple[str, ...],
) -> Subject:
    """The named targets, and those that only the corpus can tell."""
    if options.top:
        forms = with_commonest(forms, cluster, store, options.top, stop_words)
    return Subject(forms, store, instances, options.whole_words, options.names)


def with_files_as_corpus(options: DiscoverOptions) -> DiscoverOptions:
    """In ``wsd discover *.txt bank``, the shell puts all but the first file among the words."""
    words = listed(options.words)
    files = list(takewhile(lambda word: not word.isalnum() and os.path.exists(word), words))
    return replace(options, corpus=[*listed(options.corpus), *files], words=words[len(files) :])


def named_targets(options: DiscoverOptions) -> Forms:
    """The targets of the arguments and the words file, each under its first form."""
    targets = [
        [" ".join(form.split()) for form in normalize(word).split(",") if form.strip()]
        for word in listed(options.words)
    ]
    if options.words_file is not None:
        targets += read_targets(options.words_file)
    forms: Forms = {}
    for target in filter(None, targets):
        forms[target[0]] = list(dict.fromkeys([*forms.get(target[0], []), *target]))
    if not (forms or options.top or options.instances):
        raise WsdError("Name the words to study, or give --words-file, --top or --instances.")
    if options.top and options.instances:
        raise WsdError("--top counts words in the corpus, so it cannot go with --instances.")
    return forms


def with_commonest(
    named: Forms, cluster: Cluster, store: Store, count: int, stop_words: tuple[str, ...]
) -> Forms:
    words = build_vocabulary(cluster, store, Conflation()).commonest(None, stop_words)["word"]
    spelled = words.filter(pc.match_substring_regex(words, r"\pL"))  # numbers have no senses
    return named | {word: [word] for word in spelled[:count].to_pylist() if word not in named}


def of_instances(named: Forms, instances: list[Instance]) -> Forms:
    """The instances' words, or those that are named, with the forms that the instances show."""
    shown: dict[str, dict[str, None]] = {}
    for each in instances:
        if not named or normalize(each.word) in named:
            shown.setdefault(each.word, {})[normalize(each.text[each.start : each.end])] = None
    present = set(map(normalize, shown))
    absent = {word: forms for word, forms in named.items() if word not in present}
    return {word: list(forms) for word, forms in shown.items()} | absent
