"""Running the pseudoword study: every variant of a model on every pseudoword."""

from dataclasses import dataclass

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.contexts.building import EncoderSettings
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.discovery.settings import Variant
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.pseudowords import HALVES, Pseudoword, disjoint_sets, run_trials
from wsd_dask.evaluation.study import StudyRow, average, figures_of
from wsd_dask.indexing.duplicates import count_shared
from wsd_dask.indexing.vocabulary import count_frequencies
from wsd_dask.store import Store


@dataclass(frozen=True)
class Findings:
    runs: int
    pseudowords: list[Pseudoword]
    results: list[StudyRow]  # for each model, setting and pseudoword
    summary: list[StudyRow]  # averaged over the pseudowords
    failed: dict[str, str]
    test_documents: int
    shared_documents: int  # test documents that are also in the training corpus

    @property
    def problems(self) -> list[str]:
        problems = _failures(self.failed)
        if shared := self.shared_documents:
            some = "All" if shared == self.test_documents else f"{shared:,} of the"
            problems.append(
                f"{some} {self.test_documents:,} test documents are also in training, so the "
                "accuracies are too high."
            )
        return problems


def run_study(
    cluster: Cluster,
    train: Store,
    test: Store,
    groups: list[tuple[str, ...]],
    variants: list[Variant],
    *,
    runs: int,
    seed: int,
) -> Findings:
    shared = count_shared(cluster, test.segments, train.segments)
    tools = train.tokenization.tools()
    groups = [tuple(map(tools.spell, group)) for group in groups]
    counted = _count(cluster, groups, train, test)
    failed = {each.name: reason for each in counted if (reason := _shortage(each))}
    methods = [each.method(senses=HALVES, runs=runs, seed=seed) for each in variants]
    rows: dict[tuple[int, str], StudyRow] = {}  # by variant number and pseudoword
    for members in disjoint_sets([each for each in counted if each.name not in failed]):
        for settings, numbers in _by_encoder(variants, train, members).items():
            own = [methods[number] for number in numbers]
            outcomes = run_trials(cluster, train, test, members, settings, own)
            for member, outcome in zip(members, outcomes, strict=True):
                if outcome.failure:
                    failed[member.name] = outcome.failure
                for number, trial in zip(numbers, outcome.value or [], strict=False):
                    name, swept = variants[number].name, variants[number].swept
                    rows[number, member.name] = figures_of(trial, member, name, swept)
    if not (usable := [each for each in counted if each.name not in failed]):
        raise WsdError("\n".join(_failures(failed)))
    by_variant = [[rows[n, each.name] for each in usable] for n in range(len(variants))]
    results, summary = [row for own in by_variant for row in own], [*map(average, by_variant)]
    findings = Findings(runs, usable, results, summary, failed, test.documents, shared)
    for problem in findings.problems:
        announce(problem)
    return findings


def _by_encoder(
    variants: list[Variant], train: Store, members: list[Pseudoword]
) -> dict[EncoderSettings, list[int]]:
    """The numbers of the variants that can share their encoded contexts."""
    conflated = tuple(each.halves for each in members)
    sharing: dict[EncoderSettings, list[int]] = {}
    for number, variant in enumerate(variants):
        sharing.setdefault(variant.encoder_settings(train, conflated), []).append(number)
    return sharing


def _failures(failed: dict[str, str]) -> list[str]:
    return [f"No results for {name}: {reason}" for name, reason in failed.items()]


def _count(
    cluster: Cluster, groups: list[tuple[str, ...]], train: Store, test: Store
) -> list[Pseudoword]:
    words = sorted({half for group in groups for half in group})
    halves = Targets([words], train.language, whole_words=True, version=train.tokenizer)
    if phrases := cluster.gather(cluster.submit(Targets.uncounted, halves)):
        raise WsdError(f"'{phrases[0]}' is not one word, so it cannot be half of a pseudoword.")
    counts = [count_frequencies(cluster, store, words) for store in (train, test)]
    return [Pseudoword(group, *([each[w] for w in group] for each in counts)) for group in groups]


def _shortage(each: Pseudoword) -> str | None:
    if 0 in each.train:
        absent = each.halves[each.train.index(0)]
        return f"'{absent}' is not in the training corpus. `wsd pairs` proposes words that are."
    return None if any(each.test) else "it is not in the test corpus. Choose commoner words."
