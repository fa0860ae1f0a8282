"""``wsd pseudowords``"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from wsd_dask.api.settings import (
    APPLIES_TO,
    PAPER_MODELS,
    Values,
    check_relevant,
    encoding_for,
    given_values,
    recipe_for,
)
from wsd_dask.api.verb import verb
from wsd_dask.cluster import Cluster, connect
from wsd_dask.console import announce
from wsd_dask.contexts.building import Encoding
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.pseudowords import HALVES, Pseudoword, disjoint_sets, run_trials
from wsd_dask.evaluation.study import Figures, average, figures_of
from wsd_dask.formats.lists import read_pairs
from wsd_dask.formats.output import output_folder, write_json
from wsd_dask.formats.tables import write_csv
from wsd_dask.indexing.corpus import is_small, open_corpus
from wsd_dask.indexing.duplicates import count_shared
from wsd_dask.indexing.vocabulary import count_frequencies
from wsd_dask.options.pseudowords import PseudowordsOptions
from wsd_dask.report.page import write_page
from wsd_dask.report.plots import Plot
from wsd_dask.report.result import Result
from wsd_dask.report.study import study_plots, study_tables
from wsd_dask.report.terminal import facts, stacked
from wsd_dask.store import Store

MAX_VARIANTS = 200


@dataclass(frozen=True)
class Study(Result):
    output: str
    runs: int
    pseudowords: list[Pseudoword]
    results: list[Figures]  # for each model, setting and pseudoword
    summary: list[Figures]  # averaged over the pseudowords
    failed: dict[str, str]
    shared_documents: int  # test documents that are also in the training corpus

    @property
    def is_partial(self) -> bool:
        return bool(self.failed)

    def plots(self) -> list[Plot]:
        return study_plots(self.results, self.summary)

    def __rich__(self) -> RenderableType:
        tables = study_tables(self.pseudowords, self.results, self.summary)
        return stacked(*tables, facts({"Report": f"{self.output}/study.html"}))


@dataclass(frozen=True)
class _Variant:
    model: str
    values: Values
    swept: dict[str, Any]


@verb(PseudowordsOptions)
def pseudowords(options: PseudowordsOptions) -> Study:
    groups, variants = read_pairs(options.pairs), _variants(given_values(options))
    with (
        output_folder(options.output, "pseudowords") as folder,
        connect(options, small=is_small(options.train, options.language)) as cluster,
    ):
        train = open_corpus(cluster, options.train, options, folder, name="train")
        like = train.language, train.user_dictionary
        test = open_corpus(cluster, options.test, options, folder, name="test", like=like)
        if shared := count_shared(cluster, test.segments, train.segments):
            announce(
                f"Warning: {shared:,} of {test.documents:,} test documents are also in training."
            )
        counted = _count(cluster, groups, train, test)
        failed = {each.name: reason for each in counted if (reason := _shortage(each))}
        usable = [each for each in counted if each.name not in failed]
        figures = _run(cluster, train, test, usable, variants, options, failed)
        messages = [f"No results for {name}: {reason}" for name, reason in failed.items()]
        if not (usable := [each for each in usable if each.name not in failed]):
            raise WsdError("\n".join(messages))
        rows = [[figures[n, each.name] for each in usable] for n in range(len(variants))]
        results = [row for variant in rows for row in variant]
        study = Study(
            str(folder), options.runs, usable, results, [*map(average, rows)], failed, shared
        )
        _write(study, folder)
    for message in messages:
        announce(message)
    return study


def _variants(given: dict[str, list[Any]]) -> list[_Variant]:
    """Each model with each combination of the values that matter to it."""
    models = given.pop("model", list(PAPER_MODELS))
    check_relevant(given, models)
    if prod(map(len, given.values())) > MAX_VARIANTS:
        raise WsdError(f"That sweep has over {MAX_VARIANTS} settings. Sweep fewer options at once.")
    variants = []
    for model in models:
        own = {name: values for name, values in given.items() if model in APPLIES_TO[name]}
        for combination in product(*own.values()):
            values = dict(zip(own, combination, strict=True))
            swept = {name: _plain(values[name]) for name in own if len(own[name]) > 1}
            variants.append(_Variant(model, values, swept))
    return variants


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value


def _count(
    cluster: Cluster, groups: list[tuple[str, ...]], train: Store, test: Store
) -> list[Pseudoword]:
    words = sorted({half for group in groups for half in group})
    halves = Targets([words], train.language, whole_words=True)
    if phrases := cluster.gather(cluster.submit(Targets.uncounted, halves)):
        raise WsdError(f"'{phrases[0]}' is not one word, so it cannot be half of a pseudoword.")
    counts = [count_frequencies(cluster, store, words) for store in (train, test)]
    return [Pseudoword(group, *([each[w] for w in group] for each in counts)) for group in groups]


def _shortage(each: Pseudoword) -> str | None:
    if 0 in each.train:
        absent = each.halves[each.train.index(0)]
        return f"'{absent}' is not in the training corpus. `wsd pairs` proposes words that are."
    return None if any(each.test) else "it is not in the test corpus. Choose commoner words."


def _run(
    cluster: Cluster,
    train: Store,
    test: Store,
    usable: list[Pseudoword],
    variants: list[_Variant],
    options: PseudowordsOptions,
    failed: dict[str, str],
) -> dict[tuple[int, str], Figures]:
    """Figures by variant number and pseudoword. Pseudowords that fail are added to ``failed``."""
    recipes = [
        recipe_for(each.model, each.values, senses=HALVES, runs=options.runs, seed=options.seed)
        for each in variants
    ]
    figures = {}
    for members in disjoint_sets(usable):
        conflated = tuple(each.halves for each in members)
        sharing: dict[Encoding, list[int]] = {}
        for number, variant in enumerate(variants):
            encoding = encoding_for(train, variant.model, variant.values, conflated)
            sharing.setdefault(encoding, []).append(number)
        for encoding, numbers in sharing.items():
            outcomes = run_trials(
                cluster, train, test, members, encoding, [recipes[n] for n in numbers]
            )
            for member, outcome in zip(members, outcomes, strict=True):
                if outcome.failure:
                    failed[member.name] = outcome.failure
                for number, trial in zip(numbers, outcome.value or [], strict=False):
                    variant = variants[number]
                    figures[number, member.name] = figures_of(
                        trial, member, variant.model, variant.swept
                    )
    return figures


def _write(study: Study, folder: Path) -> None:
    write_json(folder / "study.json", study.to_dict(), keep_earlier=True)
    write_csv(
        folder / "study.csv", _flat_rows([*study.results, *study.summary]), keep_earlier=False
    )
    tables = study_tables(study.pseudowords, study.results, study.summary)
    problems = [f"No results for {name}: {reason}" for name, reason in study.failed.items()]
    if study.shared_documents:
        problems.append(f"{study.shared_documents:,} test documents are also in training.")
    write_page(folder / "study.html", "Pseudoword study", [*problems, *study.plots(), *tables])


def _flat_rows(figures: list[Figures]) -> Iterator[dict[str, Any]]:
    swept = list(dict.fromkeys(name for each in figures for name in each.setting))
    halves = max(len(each.recalls) for each in figures)
    for each in figures:
        row = asdict(each)
        setting, recalls, deviations = (
            row.pop(name) for name in ("setting", "recalls", "recalls_sd")
        )
        row = {"model": each.model, **{name: setting.get(name) for name in swept}, **row}
        for half in range(halves):
            known = half < len(recalls)
            row[f"s{half + 1}"] = recalls[half] if known else None
            row[f"s{half + 1}_sd"] = deviations[half] if known else None
        yield row
