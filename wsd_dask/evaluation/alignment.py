"""Pairing gold labels with predictions by id, and accounting for every id that finds no pair."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.keys import DISCOVERED, Label, is_numbered_sense, loose_id
from wsd_dask.formats.labelled.senses import sense_spellings
from wsd_dask.formats.tags import read_tags
from wsd_dask.language.inflection import lemma_of
from wsd_dask.language.spelling import normalize
from wsd_dask.options.instances import Instances, describe_sources

PROBLEMS = {
    "missing": "in the gold have no prediction, and count as wrong",
    "extra": "are predicted but not in the gold, and are not scored",
    "unlabelled": "have no sense in the gold, and are not scored",
    "doubled_gold": "are doubled in the gold; they count once, or not at all if they disagree",
    "doubled_predicted": "are predicted more than once; they count as wrong if they disagree",
}

InstanceKey = tuple[str, str]

_SERIAL_NAME = re.compile(r"(^|[\W_]|c|cluster)\d+$|^[a-z]$", re.IGNORECASE)


@dataclass(frozen=True)
class Alignment:
    """A row for each gold instance that can be scored, and the ids with each of the `PROBLEMS`."""

    words: list[str]
    gold: list[str]
    predicted: list[str | None]
    problems: dict[str, list[str]]
    are_clusters: bool


def read_aligned(
    gold: Instances,
    predicted: Instances,
    *,
    words: Sequence[str] = (),
    are_clusters: bool | None = None,
    encoding: str | None = None,
) -> Alignment:
    """Read both sides, pair the records of these words or of all, and announce the strays."""
    truths, answers = _labels_in(gold, encoding), _labels_in(predicted, encoding)
    if not _share_ids(truths, answers):
        numbered = read_tags(gold, encoding=encoding, number_rows=True)
        if not _share_ids(numbered, answers):
            raise WsdError(
                f"No labelled id of {describe_sources(gold)}, such as {truths[0].id}, has a "
                f"prediction in {describe_sources(predicted)}. Tag that same file, or give both "
                "files an id column."
            )
        announce("The predictions' ids are row numbers, so the gold's rows must not have moved.")
        truths = numbered
    if words:
        truths, answers = _of_words(words, truths, answers)
    rows = align(truths, answers, are_clusters=are_clusters)
    if len(rows.problems["missing"]) == len(rows.gold):
        raise WsdError(
            f"No labelled id of {describe_sources(gold)}, such as {truths[0].id}, has a sense in "
            f"{describe_sources(predicted)}. Tag that same file."
        )
    for problem, ids in rows.problems.items():
        if ids:
            shown = ", ".join(ids[:3]) + (", …" if len(ids) > 3 else "")
            announce(f"Ids that {PROBLEMS[problem]}: {len(ids):,} ({shown})")
    return rows


def _labels_in(sources: Instances, encoding: str | None) -> list[Label]:
    labels = read_tags(sources, encoding=encoding)
    if not any(label.sense for label in labels):
        raise WsdError(f"There are no senses to compare in {describe_sources(sources)}.")
    return labels


def _share_ids(gold: Sequence[Label], predicted: Sequence[Label]) -> bool:
    ids = {loose_id(label.id) for label in gold}
    return any(loose_id(label.id) in ids for label in predicted)


def _of_words(
    words: Sequence[str], gold: list[Label], predicted: list[Label]
) -> tuple[list[Label], list[Label]]:
    known = {normalize(label.word) for label in gold}
    for word in words:
        if normalize(word) not in known:
            raise WsdError(f"The gold has no word '{word}'. Its words include '{gold[0].word}'.")
    wanted = set(map(normalize, words))
    gold = [label for label in gold if normalize(label.word) in wanted]
    others = known - wanted
    return gold, [label for label in predicted if normalize(label.word) not in others]


def align(
    gold: Sequence[Label], predicted: Sequence[Label], *, are_clusters: bool | None = None
) -> Alignment:
    """Unless ``are_clusters`` says, the predictions show whether they are."""
    key = _identity(gold, predicted)
    truths, answers = _grouped(gold, key), _grouped(predicted, key)
    # An all-words key names no words.
    words = {
        name: labels[0].word or answers.get(name, labels)[0].word for name, labels in truths.items()
    }
    spelling = _spellings(truths, answers, words)

    def senses_in(labels: Sequence[Label], word: str) -> set[str]:
        return {spelling[word, label.sense] for label in labels if label.sense}

    problems: dict[str, list[str]] = {name: [] for name in PROBLEMS}
    problems["extra"] = [labels[0].id for name, labels in answers.items() if name not in truths]
    problems["doubled_gold"] = [labels[0].id for labels in truths.values() if len(labels) > 1]
    problems["doubled_predicted"] = [labels[0].id for labels in answers.values() if len(labels) > 1]
    rows: list[Label] = []
    guessed: list[str | None] = []
    for name, labels in truths.items():
        word, first = words[name], labels[0]
        senses, guesses = senses_in(labels, word), senses_in(answers.get(name, []), word)
        if not senses:
            problems["unlabelled"].append(first.id)
        elif len(senses) == 1:
            if not guesses:
                problems["missing"].append(first.id)
            others = tuple(spelling[word, sense] for sense in first.other_senses)
            rows.append(Label(first.id, word, senses.pop(), others))
            guessed.append(guesses.pop() if len(guesses) == 1 else None)
    if are_clusters is None:
        are_clusters = _are_clusters(rows, guessed, predicted)
    if not are_clusters:
        guessed = [row.credited(guess) for row, guess in zip(rows, guessed, strict=True)]
    gold_senses = [row.sense or "" for row in rows]
    return Alignment([row.word for row in rows], gold_senses, guessed, problems, are_clusters)


def _are_clusters(
    gold: Sequence[Label], guessed: Sequence[str | None], predicted: Sequence[Label]
) -> bool:
    """Tags say what kind of model gave them. Of other predictions, only the names can tell."""
    if origins := {label.origin for label in predicted if label.origin}:
        return DISCOVERED in origins
    named = {(label.word, label.sense) for label in predicted if label.sense}
    named |= {(row.word, guess) for row, guess in zip(gold, guessed, strict=True) if guess}
    if any(is_numbered_sense(word, sense) for word, sense in named):
        return True
    # Where every word has one sense, another name is more likely a wrong answer than a cluster.
    if len({(row.word, row.sense) for row in gold}) == len({row.word for row in gold}):
        return False
    known = {sense for row in gold for sense in (row.sense, *row.other_senses) if sense}
    return _have_names_of_their_own([guess for guess in guessed if guess], known)


def _have_names_of_their_own(answers: Sequence[str], known: Collection[str]) -> bool:
    """A classifier may well answer with senses that a small test set lacks, but not only those."""
    unknown = [answer for answer in answers if answer not in known]
    if len(unknown) == len(answers) and len(set(unknown)) > 1:
        return True
    return 2 * len(unknown) > len(answers) and all(map(_SERIAL_NAME.search, set(unknown)))


def _identity(gold: Sequence[Label], predicted: Sequence[Label]) -> Callable[[Label], InstanceKey]:
    """What makes two records one instance: the id, with the word where ids repeat across words.

    Ids are spelled loosely, as keys do, unless that would make two of the gold's ids one.
    """
    ids = {label.id for label in gold}
    is_exact = all(label.id in ids for label in predicted)
    spell = str if is_exact or len(set(map(loose_id, ids))) < len(ids) else loose_id
    if len({label[:2] for label in gold}) > len(ids) and all(label.word for label in predicted):
        # A key may say "art" for "art.n".
        is_bare = {label.word for label in gold}.isdisjoint(label.word for label in predicted)
        spell_word = lemma_of if is_bare else str
        return lambda label: (loose_id(normalize(spell_word(label.word))), spell(label.id))
    return lambda label: ("", spell(label.id))


def _grouped(
    labels: Sequence[Label], key: Callable[[Label], InstanceKey]
) -> dict[InstanceKey, list[Label]]:
    groups = defaultdict(list)
    for label in labels:
        groups[key(label)].append(label)
    return groups


def _spellings(
    truths: dict[InstanceKey, list[Label]],
    answers: dict[InstanceKey, list[Label]],
    words: dict[InstanceKey, str],
) -> dict[tuple[str, str], str]:
    """One spelling for each sense on both sides. A key writes ``river bank`` with an underscore."""
    spelling = sense_spellings(
        (word, sense)
        for name, word in words.items()
        for label in (*truths[name], *answers.get(name, []))
        for sense in (label.sense, *label.other_senses)
        if sense
    )
    spaced = {
        (word, "_".join(sense.split())): sense
        for (word, _), sense in spelling.items()
        if " " in sense
    }
    return {label: spaced.get((label[0], sense), sense) for label, sense in spelling.items()}
