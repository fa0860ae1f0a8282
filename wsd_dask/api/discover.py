"""``wsd discover``"""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import RenderableType

from wsd_dask.api.sense_report import REPORT, TAGS, Fitted, WordSenses, tag_and_report
from wsd_dask.api.settings import Values, check_relevant, encoding_for, recipe_for, single_values
from wsd_dask.api.targets import (
    Subject,
    named_targets,
    of_instances,
    with_commonest,
    with_files_as_corpus,
)
from wsd_dask.api.verb import verb
from wsd_dask.cluster import Cluster, connect
from wsd_dask.console import announce
from wsd_dask.contexts.building import Encoding, build_encoder, is_built
from wsd_dask.contexts.sampling import Sampling
from wsd_dask.discrimination.fitting import run_for_words
from wsd_dask.discrimination.model import WordModel
from wsd_dask.discrimination.profile import fit_and_profile
from wsd_dask.discrimination.recipes import Recipe
from wsd_dask.discrimination.rounds import Outcome
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import read_instances
from wsd_dask.formats.output import output_folder
from wsd_dask.indexing.corpus import existing_store, is_small, open_corpus
from wsd_dask.options.declare import listed
from wsd_dask.options.discover import DiscoverOptions
from wsd_dask.report.result import Result
from wsd_dask.report.terminal import sense_cards
from wsd_dask.store import Store

# With the encoder built, a few words in a store of this size take less than starting processes.
FEW_WORDS, MIDDLING_STORE = 20, 200_000_000


@dataclass(frozen=True)
class Discovery(Result):
    output: str
    report: str
    tags: str
    model: str
    words: dict[str, WordSenses]
    failed: dict[str, str]

    @property
    def is_partial(self) -> bool:
        return bool(self.failed)

    def __rich__(self) -> RenderableType:
        senses = {word: found.senses for word, found in self.words.items()}
        return sense_cards(senses, {"Report": self.report, "Tags": self.tags})


@verb(DiscoverOptions)
def discover(options: DiscoverOptions) -> Discovery:
    options = with_files_as_corpus(options)
    values, forms = single_values(options), named_targets(options)
    model = values.get("model", "cloze")
    check_relevant(values, [model])
    runs = options.runs or (1 if model == "cloze" else 3)
    recipe = recipe_for(model, values, senses="auto", runs=runs, seed=options.seed)
    instances = []
    if options.instances:
        instances = read_instances(listed(options.instances), encoding=options.encoding)
        forms = of_instances(forms, instances)
    asked = len(forms) + (options.top or 0)

    with (
        output_folder(options.output, "discover") as folder,
        connect(options, small=_is_quick(options, model, values, asked)) as cluster,
    ):
        store = background = open_corpus(cluster, options.corpus, options, folder)
        if options.background:
            like = store.language, store.user_dictionary
            background = open_corpus(
                cluster, options.background, options, folder, name="background", like=like
            )
        encoding = encoding_for(background, model, values)
        if options.top:
            forms = with_commonest(forms, cluster, store, options.top, encoding.counting.stop_words)
        subject = Subject(forms, store, instances, options.whole_words)
        fitted = _fit(cluster, subject, background, encoding, recipe, options)
        sources = listed(options.instances or options.corpus)[:3]
        title = f"Senses in {', '.join(Path(str(source)).name for source in sources)}"
        words = tag_and_report(
            cluster, subject, fitted, folder, title=title, model=model, seed=options.seed
        )
    for word, reason in fitted.failed.items():
        announce(_failure(word, reason))
    return Discovery(
        str(folder), str(folder / REPORT), str(folder / TAGS), model, words, fitted.failed
    )


def _is_quick(options: DiscoverOptions, model: str, values: Values, words: int) -> bool:
    if options.background and not is_small(options.corpus, options.language):
        return False
    background = options.background or options.corpus
    if is_small(background, options.language):
        return True
    store = existing_store(background)
    return (
        store is not None
        and words <= FEW_WORDS
        and store.words <= MIDDLING_STORE
        and is_built(store.with_spare(options.output), encoding_for(store, model, values))
    )


def _fit(
    cluster: Cluster,
    subject: Subject,
    background: Store,
    encoding: Encoding,
    recipe: Recipe,
    options: DiscoverOptions,
) -> Fitted:
    counts, needed = subject.count(cluster), recipe.senses or 1
    failed = {
        word: subject.explain_shortage(cluster, word, count, needed)
        for word, count in zip(subject.forms, counts, strict=True)
        if count < needed
    }
    _stop_if_none_left(subject, failed)
    counts = np.where(counts < needed, 0, counts)
    batches, targets = subject.batches(), subject.targets
    encoder = build_encoder(cluster, background, encoding, batches, targets)
    sampling = Sampling(batches, targets, encoder, counts, options.sample or None, options.seed)
    recipe = replace(recipe, contrast=encoder.contrast)
    procedure = partial(fit_and_profile, recipe, encoder.content_words)
    procedures = dict.fromkeys(range(len(counts)), procedure)
    outcomes = run_for_words(cluster, "fit senses", sampling, procedures)

    fitted = Fitted(encoder, [], [], [], failed)
    for target, (word, forms) in enumerate(subject.forms.items()):
        outcome = outcomes.get(target, Outcome(failure="its sample is empty. Raise --sample."))
        if outcome.value is None:
            failed.setdefault(word, outcome.failure or "")
            continue
        clustering, profiles = outcome.value
        senses = [f"{word}.{number + 1}" for number in range(len(profiles))]
        fitted.entries.append(WordModel(word, forms, senses, clustering, target))
        fitted.profiles.append(profiles)
        fitted.counts.append(int(counts[target]))
    _stop_if_none_left(subject, failed)
    return fitted


def _stop_if_none_left(subject: Subject, failed: dict[str, str]) -> None:
    if len(failed) == len(subject.forms):
        raise WsdError("\n".join(_failure(*entry) for entry in list(failed.items())[:10]))


def _failure(word: str, reason: str) -> str:
    return f"No senses for '{word}': {reason}"
