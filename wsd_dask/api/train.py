"""``wsd train``"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, product
from pathlib import Path
from statistics import fmean

from rich.console import RenderableType

from wsd_dask.api.folders import result_folder
from wsd_dask.api.labelled import read_excluded, read_labelled
from wsd_dask.api.verb import verb
from wsd_dask.cluster import Cluster, connect
from wsd_dask.console import announce
from wsd_dask.contexts.cloze import ClozeEncoder
from wsd_dask.contexts.cloze_training import build_cloze
from wsd_dask.errors import WsdError
from wsd_dask.formats.records import Instance
from wsd_dask.identification.ensemble import Ensemble
from wsd_dask.identification.identifier import Identifier
from wsd_dask.identification.inventory import Inventory, language_of
from wsd_dask.identification.linear import Inputs, Linear
from wsd_dask.identification.mining import Miner
from wsd_dask.identification.overrides import Overrides, read_overrides
from wsd_dask.identification.readings import with_readings
from wsd_dask.identification.selection import Trial, train_with_corpus
from wsd_dask.identification.training import FOLDS, train_ensemble, train_linear
from wsd_dask.indexing.cooccurrence import Counting
from wsd_dask.indexing.corpus import is_small, open_corpus
from wsd_dask.indexing.settings import user_dictionary
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.pinyin import syllables_of
from wsd_dask.options.declare import listed
from wsd_dask.options.train import TrainOptions
from wsd_dask.pretrained.choosing import choose_encoder
from wsd_dask.report.result import ModelResult
from wsd_dask.report.tables import Table, percent
from wsd_dask.report.terminal import facts, stacked
from wsd_dask.store import Store
from wsd_dask.tagging.folder import write_model
from wsd_dask.tagging.model import Model

_FEW_INSTANCES = 100_000
_SHOWN_WORDS = 60
_MEASURES = {"accuracy": "Micro", "macro_accuracy": "Macro", "rare_recall": "Rare recall"}
_exact = partial(percent, digits=2)  # as the paper gives them


@dataclass(frozen=True)
class System:
    """Scores on the test set. A word's rare senses are all but its commonest in training."""

    name: str
    mined: int
    accuracy: float
    macro_accuracy: float
    rare_recall: float | None
    words: dict[str, float]


@dataclass(frozen=True)
class Training(ModelResult):
    output: str | None
    language: str
    instances: int
    words: int
    trials: list[Trial]
    systems: list[System]  # the saved one first, and the baseline last

    def __rich__(self) -> RenderableType:
        parts: list[RenderableType] = []
        if self.trials:
            columns = ["Cloze", "N-gram", "Ratio", "Mined", "Accuracy", "Rare recall", "Chosen"]
            title = f"Cross-validation in {FOLDS} folds, in percent"
            parts.append(Table(title, columns, [*map(_trial_cells, self.trials)]))
        if self.systems:
            rows = [
                [each.name, f"{each.mined:,}", *(_exact(getattr(each, m)) for m in _MEASURES)]
                for each in self.systems
            ]
            columns = ["System", "Mined", *_MEASURES.values()]
            parts.append(Table("Accuracy on the test set, in percent", columns, rows))
            parts.append(self._by_word())
        trained = f"{self.instances:,} instances of {self.words:,} words"
        summary = {
            "Model": f"{self.output} ({self.method}, {self.language})",
            "Trained on": trained,
        }
        return stacked(*parts, facts(summary))

    def _by_word(self) -> RenderableType:
        saved, title = self.systems[0].words, "Accuracy by word"
        words = list(saved)
        if len(words) > _SHOWN_WORDS:
            words = sorted(words, key=saved.__getitem__)[: _SHOWN_WORDS // 3]
            title += f": the worst {len(words)} (--json has all)"
        rows = [[word, *(_exact(each.words[word]) for each in self.systems)] for word in words]
        return Table(title, ["Word", *(each.name for each in self.systems)], rows)


def _trial_cells(trial: Trial) -> list[str]:
    mining = (
        [str(trial.ngram), f"{trial.ratio:g}", f"{trial.mined:,}"] if trial.ngram else ["-"] * 3
    )
    figures = _exact(trial.accuracy), _exact(trial.rare_recall)
    return ["yes" if trial.cloze else "no", *mining, *figures, "yes" * trial.chosen]


@verb(TrainOptions)
def train(options: TrainOptions) -> Training:
    _check(options)
    instances = read_labelled(options.labelled, options.encoding)
    test = read_labelled(options.test, options.encoding) if options.test else []
    excluded = [*read_excluded(options), *test, *(each for each in instances if each.pattern)]
    language = options.language or language_of(instances)
    options = replace(options, language=language)
    entries = (
        read_overrides(options.overrides, encoding=options.encoding) if options.overrides else []
    )
    overrides = Overrides(entries, language)
    inventory = Inventory.of(instances, language, user_dictionary(options))
    overrides.require_readings(set(compress(inventory.words, inventory.are_readings)))
    _announce_limits(inventory, overrides, instances, test)
    small = len(instances) < _FEW_INSTANCES and (
        not options.corpus or is_small(options.corpus, language)
    )
    with result_folder(options.output, "train") as output, connect(options, small=small) as cluster:
        miner, folder = None, output.scratch
        if options.corpus:
            if not (seeds := [each for each in instances if not each.pattern]):
                raise WsdError("Every instance was mined. With --corpus, add the labelled ones.")
            miner = Miner(open_corpus(cluster, options.corpus, options, folder), seeds, excluded)
            inventory = replace(
                inventory,
                user_dictionary=miner.store.user_dictionary,
                tokenizer=miner.store.tokenizer,
            )
        trials: list[Trial] = []
        models: Iterable[tuple[str, int, Linear | Ensemble]]
        if options.model == "ensemble":
            models = _ensembles(cluster, instances, inventory, miner, options)
        else:
            linear, trials = _linear(cluster, instances, inventory, miner, options, folder)
            models = [("linear", sum(trial.mined for trial in trials if trial.chosen), linear)]
        systems: list[System] = []
        made: list[Model] = []
        for name, mined, classifier in models:
            model = Model(classifier.inventory, Identifier(classifier), entries)
            made = made or [model]
            if test:
                systems.append(score_system(name, test, model.answers(test), inventory, mined))
        if options.output is not None:
            write_model(made[0], output.draft)
    if test:
        guesses = [inventory.commonest.get(each.word) for each in test]
        systems.append(score_system("commonest", test, guesses, inventory))
    counts = len(instances), len(inventory.words)
    saved = None if options.output is None else str(options.output)
    return Training(made[0], options.model, saved, language, *counts, trials, systems)


def _check(options: TrainOptions) -> None:
    if options.model == "linear" and (options.smoothing or options.prior):
        raise WsdError("--smoothing and --prior are for --model ensemble.")
    if not options.corpus and (options.ngram or any(listed(options.ratio))):
        raise WsdError("--ngram and --ratio are for mining. Name a --corpus too.")
    sweeps = (options.ngram, options.ratio, options.smoothing)
    if options.model == "ensemble" and not options.test and any(listed(s)[1:] for s in sweeps):
        raise WsdError("To compare several ensembles, name a --test set.")


def _announce_limits(
    inventory: Inventory, overrides: Overrides, instances: list[Instance], test: list[Instance]
) -> None:
    known, texts = set(inventory.words), {(each.word, each.text) for each in instances}
    given = {sense for senses in overrides.senses_for(inventory.words) for sense in senses}
    notes = {
        "Words labelled with one sense only, which they will nearly always get": [
            word
            for word, width in zip(inventory.words, inventory.widths, strict=True)
            if width == 1
        ],
        "Overrides that hold none of the labelled words": [
            entry.phrase
            for entry in overrides.entries
            if entry.sense not in given and not syllables_of(entry.word, entry.sense)
        ],
        "Test words that are not in the training set, and count as wrong": sorted(
            {each.word for each in test} - known
        ),
        "Test instances whose sentence is also in the training set": [
            each.id for each in test if (each.word, each.text) in texts
        ],
    }
    for note, items in notes.items():
        if items:
            announce(f"{note} ({len(items):,}): {', '.join(items[:5])}{', …' * (len(items) > 5)}")


def _linear(
    cluster: Cluster,
    instances: list[Instance],
    inventory: Inventory,
    miner: Miner | None,
    options: TrainOptions,
    folder: Path,
) -> tuple[Linear, list[Trial]]:
    own = (
        None if options.encoder == "cloze" else choose_encoder(options.encoder, inventory.language)
    )
    inputs = Inputs(*with_readings(inventory), own)
    if miner is None:
        return train_linear(cluster, instances, inputs), []
    if options.cloze and own is None:
        inputs = replace(inputs, encoder=cloze_encoder(cluster, miner.store, folder))
    ratios = filter(None, listed(options.ratio) or [1.0])
    settings = list(dict.fromkeys(product(listed(options.ngram) or [3, 2], ratios)))
    return train_with_corpus(cluster, instances, inputs, miner, settings, options.seed)


def cloze_encoder(cluster: Cluster, store: Store, folder: Path) -> ClozeEncoder:
    """The store's encoder, with its own settings. It is built on first use."""
    store = store.with_spare(folder)
    vocabulary = build_vocabulary(cluster, store, Conflation())
    return cluster.gather(build_cloze(cluster, store, vocabulary, Counting(**store.counting)))


def _ensembles(
    cluster: Cluster,
    instances: list[Instance],
    inventory: Inventory,
    miner: Miner | None,
    options: TrainOptions,
) -> Iterator[tuple[str, int, Ensemble]]:
    """Each system, with its name in the paper's style and how many instances it mined."""
    sets: dict[str, list[Instance]] = {"O": []}
    if miner:
        settings = list(product(listed(options.ngram) or [3], listed(options.ratio) or [1.0]))
        found = miner.mine(cluster, [miner.quota(*each) for each in settings], options.seed)
        names = [f"O+E{n}{f'×{ratio:g}' * (ratio != 1)}" if ratio else "O" for n, ratio in settings]
        sets = {name: each.instances for name, each in zip(names, found, strict=True)}
    for (name, mined), smoothing in product(sets.items(), listed(options.smoothing) or [0.001]):
        uniform = options.prior != "empirical"
        model = train_ensemble(
            cluster, [*instances, *mined], inventory, smoothing=smoothing, uniform=uniform
        )
        yield f"{name} λ={smoothing:g}", len(mined), model


def score_system(
    name: str,
    test: Sequence[Instance],
    answers: Sequence[str | None],
    inventory: Inventory,
    mined: int = 0,
) -> System:
    by_word: dict[str, list[bool]] = {}
    rare = []
    for each, answer in zip(test, answers, strict=True):
        by_word.setdefault(each.word, []).append(answer == each.sense)
        if each.sense != inventory.commonest.get(each.word, each.sense):
            rare.append(answer == each.sense)
    words = {word: fmean(right) for word, right in sorted(by_word.items())}
    accuracy = sum(map(sum, by_word.values())) / len(test)
    return System(
        name, mined, accuracy, fmean(words.values()), fmean(rare) if rare else None, words
    )
