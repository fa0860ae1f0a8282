"""From the options of ``wsd train`` to classifiers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, product
from pathlib import Path
from typing import Any, NamedTuple

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.contexts.cloze_training import build_cloze
from wsd_dask.contexts.encoder import VectorEncoder
from wsd_dask.errors import WsdError
from wsd_dask.formats.records import Instance
from wsd_dask.identification.identifier import Identifier
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.labelled import language_of, read_excluded, read_labelled
from wsd_dask.identification.linear import Inputs, Linear
from wsd_dask.identification.mining import Miner
from wsd_dask.identification.overrides import Overrides, read_overrides
from wsd_dask.identification.selection import CorpusUse, train_with_corpus
from wsd_dask.identification.training import LinearTrainer, train_ensemble
from wsd_dask.indexing.cooccurrence import Counting
from wsd_dask.indexing.corpus import is_small, open_corpus
from wsd_dask.indexing.settings import user_dictionary
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.pinyin import syllables_of
from wsd_dask.options.declare import listed
from wsd_dask.options.train import TrainOptions
from wsd_dask.pretrained.choosing import choose_encoder
from wsd_dask.store import Store

_FEW_INSTANCES = 100_000


class Trained(NamedTuple):
    name: str  # for an ensemble, in the paper's style
    mined: int
    identifier: Identifier


class TrainingJob:
    """Reads and checks all its input when it is made, before any cluster starts."""

    def __init__(self, options: TrainOptions) -> None:
        _check(options)
        encoding = options.encoding
        self.instances = read_labelled(options.labelled, encoding)
        self.test = read_labelled(options.test, encoding) if options.test else []
        mined = [each for each in self.instances if each.pattern]
        if options.corpus and len(mined) == len(self.instances):
            raise WsdError("Every instance was mined. With --corpus, add the labelled ones.")
        self._excluded = [*read_excluded(options), *self.test, *mined]
        language = options.language or language_of(self.instances, options.corpus)
        self.options = replace(options, language=language)
        self.inventory = Inventory.of(self.instances, language, user_dictionary(options))
        self.overrides = (
            read_overrides(options.overrides, encoding=encoding) if options.overrides else []
        )
        overrides = Overrides(self.overrides, language)
        overrides.require_readings({*compress(self.inventory.words, self.inventory.are_readings)})
        self._announce_limits(overrides)
        self._encoder: VectorEncoder[Any] | None = (
            None
            if options.encoder == "cloze"
            else choose_encoder(options.encoder, language, prompted=False)
        )
        self.tried: list[CorpusUse] = []

    @property
    def is_small(self) -> bool:
        """Whether it is quicker without worker processes."""
        if self._encoder or len(self.instances) >= _FEW_INSTANCES:
            return False
        return not self.options.corpus or is_small(self.options.corpus, self.inventory.language)

    @property
    def wants_builtin(self) -> bool:
        is_linear = self.options.model == "linear"
        return self.options.builtin and is_linear and any(self.inventory.are_readings)

    def run(self, cluster: Cluster, scratch: Path, builtin: Linear | None) -> Iterator[Trained]:
        """One linear model, or an ensemble for each setting."""
        inventory, miner = self.inventory.with_inflections(), None
        if self.options.corpus:
            store = open_corpus(cluster, self.options.corpus, self.options, scratch)
            miner = Miner(store, [e for e in self.instances if not e.pattern], self._excluded)
            inventory = replace(
                inventory, user_dictionary=store.user_dictionary, tokenizer=store.tokenizer
            )
        if self.options.model == "ensemble":
            yield from self._ensembles(cluster, inventory, miner)
        else:
            linear = self._linear(cluster, inventory, miner, builtin)
            mined = sum(use.mined for use in self.tried if use.chosen)
            yield Trained("linear", mined, Identifier(linear))

    def _linear(
        self, cluster: Cluster, inventory: Inventory, miner: Miner | None, builtin: Linear | None
    ) -> Linear:
        options, encoder = self.options, self._encoder
        if miner and options.cloze and not encoder:
            encoder = _learnt_encoder(cluster, miner.store)
        inputs = Inputs.of(inventory, encoder, builtin, options.neutral_tones)
        trainer = LinearTrainer(cluster, self.instances, inputs, options.seed)
        if miner is None:
            return trainer.fit()
        ratios = filter(None, listed(options.ratio) or [1.0])
        settings = [*dict.fromkeys(product(listed(options.ngram) or [3, 2], ratios))]
        linear, self.tried = train_with_corpus(
            trainer, self.instances, miner, settings, options.seed
        )
        return linear

    def _ensembles(
        self, cluster: Cluster, inventory: Inventory, miner: Miner | None
    ) -> Iterator[Trained]:
        options = self.options
        sets: dict[str, list[Instance]] = {"O": []}
        if miner:
            settings = [*product(listed(options.ngram) or [3], listed(options.ratio) or [1.0])]
            found = miner.mine(cluster, [miner.quota(*each) for each in settings], options.seed)
            names = [f"O+E{n}{f'×{r:g}' * (r != 1)}" if r else "O" for n, r in settings]
            sets = {name: each.instances for name, each in zip(names, found, strict=True)}
        uniform = options.prior != "empirical"
        for (name, mined), smoothing in product(sets.items(), listed(options.smoothing) or [0.001]):
            ensemble = train_ensemble(
                cluster, [*self.instances, *mined], inventory, smoothing=smoothing, uniform=uniform
            )
            yield Trained(f"{name} λ={smoothing:g}", len(mined), Identifier(ensemble))

    def _announce_limits(self, overrides: Overrides) -> None:
        inventory, texts = self.inventory, {(each.word, each.text) for each in self.instances}
        given = {sense for senses in overrides.senses_for(inventory.words) for sense in senses}
        is_alone = inventory.widths == 1
        if self.wants_builtin:
            is_alone &= [not is_reading for is_reading in inventory.are_readings]
        notes = {
            "Words labelled with one sense only, which they will nearly always get": [
                *compress(inventory.words, is_alone)
            ],
            "Overrides that hold none of the labelled words": [
                entry.phrase
                for entry in overrides.entries
                if entry.sense not in given and not syllables_of(entry.word, entry.sense)
            ],
            "Test words that are not in the training set, and count as wrong": sorted(
                {each.word for each in self.test} - set(inventory.words)
            ),
            "Test instances whose sentence is also in the training set": [
                each.id for each in self.test if (each.word, each.text) in texts
            ],
        }
        for note, items in notes.items():
            if items:
                shown = ", ".join(items[:5]) + ", …" * (len(items) > 5)
                announce(f"{note} ({len(items):,}): {shown}")


def _learnt_encoder(cluster: Cluster, store: Store) -> VectorEncoder[Any]:
    """The store's own, with its own settings. It is built on first use."""
    vocabulary = build_vocabulary(cluster, store, Conflation())
    return cluster.gather(build_cloze(cluster, store, vocabulary, Counting(**store.counting)))


def _check(options: TrainOptions) -> None:
    if options.model == "linear" and (options.smoothing or options.prior):
        raise WsdError("--smoothing and --prior are for --model ensemble.")
    if options.model == "ensemble" and options.encoder != "cloze":
        raise WsdError("--encoder is for --model linear.")
    if options.neutral_tones and (options.builtin or options.model == "ensemble"):
        raise WsdError("--neutral-tones is for a linear model with --no-builtin.")
    if not options.corpus and (options.ngram or any(listed(options.ratio))):
        raise WsdError("--ngram and --ratio are for mining. Name a --corpus too.")
    sweeps = (options.ngram, options.ratio, options.smoothing)
    if options.model == "ensemble" and not options.test and any(listed(s)[1:] for s in sweeps):
        raise WsdError("To compare several ensembles, name a --test set.")
