"""Pairing gold labels with predictions by id, and accounting for every id that finds no pair."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wsd_dask.formats.labelled.keys import Label, loose_id
from wsd_dask.formats.labelled.senses import sense_spellings
from wsd_dask.language.spelling import normalize

PROBLEMS = {
    "missing": "in the gold have no prediction, and count as wrong",
    "extra": "are predicted but not in the gold, and are not scored",
    "unlabelled": "have no sense in the gold, and are not scored",
    "doubled_gold": "are doubled in the gold; they count once, or not at all if they disagree",
    "doubled_predicted": "are predicted more than once; they count as wrong if they disagree",
}

Key = tuple[str, str]


@dataclass(frozen=True)
class Alignment:
    """A row for each gold instance that can be scored, and the ids with each of the `PROBLEMS`."""

    words: list[str]
    gold: list[str]
    predicted: list[str | None]
    problems: dict[str, list[str]]

    @property
    def is_clustering(self) -> bool:
        """Whether most predictions have names of their own, which the gold never uses."""
        known = set(self.gold)
        answers = [answer in known for answer in self.predicted if answer is not None]
        return 2 * sum(answers) < len(answers)


def align(gold: Sequence[Label], predicted: Sequence[Label]) -> Alignment:
    key = _identity(gold, predicted)
    truths, answers = _grouped(gold, key), _grouped(predicted, key)
    words = {name: labels[0].word for name, labels in truths.items()}
    spelling = _spellings(truths, answers, words)
    problems: dict[str, list[str]] = {name: [] for name in PROBLEMS}
    problems["extra"] = [labels[0].id for name, labels in answers.items() if name not in truths]
    problems["doubled_gold"] = [labels[0].id for labels in truths.values() if len(labels) > 1]
    problems["doubled_predicted"] = [labels[0].id for labels in answers.values() if len(labels) > 1]
    rows = Alignment([], [], [], problems)
    for name, labels in truths.items():
        word = words[name]
        senses = {spelling[word, label.sense] for label in labels if label.sense}
        guesses = {spelling[word, label.sense] for label in answers.get(name, []) if label.sense}
        if not senses:
            problems["unlabelled"].append(labels[0].id)
        elif len(senses) == 1:
            if not guesses:
                problems["missing"].append(labels[0].id)
            rows.words.append(word)
            rows.gold.append(senses.pop())
            rows.predicted.append(guesses.pop() if len(guesses) == 1 else None)
    return rows


def _identity(gold: Sequence[Label], predicted: Sequence[Label]) -> Callable[[Label], Key]:
    """What makes two records one instance: the id, with the word where ids repeat across words.

    Ids are spelled loosely, as keys do, unless that would make two of the gold's ids one.
    """
    ids = {label.id for label in gold}
    is_exact = all(label.id in ids for label in predicted)
    spell = str if is_exact or len(set(map(loose_id, ids))) < len(ids) else loose_id
    if len({label[:2] for label in gold}) > len(ids) and all(label.word for label in predicted):
        return lambda label: (loose_id(normalize(label.word)), spell(label.id))
    return lambda label: ("", spell(label.id))


def _grouped(labels: Sequence[Label], key: Callable[[Label], Key]) -> dict[Key, list[Label]]:
    groups = defaultdict(list)
    for label in labels:
        groups[key(label)].append(label)
    return groups


def _spellings(
    truths: dict[Key, list[Label]], answers: dict[Key, list[Label]], words: dict[Key, str]
) -> dict[tuple[str, str], str]:
    """One spelling for each sense on both sides. A key writes ``river bank`` with an underscore."""
    spelling = sense_spellings(
        (word, label.sense)
        for name, word in words.items()
        for label in (*truths[name], *answers.get(name, []))
        if label.sense
    )
    spaced = {
        (word, "_".join(sense.split())): sense
        for (word, _), sense in spelling.items()
        if " " in sense
    }
    return {label: spaced.get((label[0], sense), sense) for label, sense in spelling.items()}
