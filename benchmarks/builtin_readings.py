"""Accuracy of the built-in model of readings: as spoken, and on labelled characters.

    python benchmarks/builtin_readings.py DATA [--model FOLDER] [--hard FILE]

DATA holds labelled/bznsyp, labelled/g2pl and labelled/cpp. FILE has sentences whose right readings
are given inline, with | between acceptable ones.
"""

import argparse
import re
from pathlib import Path

import pypinyin

from wsd_dask.formats.labelled import read_instances
from wsd_dask.tagging.sentences import PinyinReader


def edit_distance(ours, theirs):
    row = list(range(len(theirs) + 1))
    for i, own in enumerate(ours, 1):
        previous, row = row, [i]
        for j, other in enumerate(theirs, 1):
            row.append(min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (own != other)))
    return row[-1]


def by_pypinyin(text, **options):
    style = pypinyin.Style.TONE3
    return pypinyin.lazy_pinyin(text, style, neutral_tone_with_five=True, **options)


def compare_speech(reader, file):
    """The rules were tuned on the first, third, fifth ... sentence."""
    _, *rows = (line.split("\t") for line in file.read_text("utf-8").splitlines())
    texts, gold = [row[1] for row in rows], [row[2].split() for row in rows]
    systems = {
        "pypinyin, with its sandhi": [
            by_pypinyin(text, errors="ignore", tone_sandhi=True) for text in texts
        ],
        "wsd pinyin": [each.readings for each in reader.read(texts)],
        "wsd pinyin --spoken": [each.readings for each in reader.read(texts, spoken=True)],
    }
    parts = {"all": slice(None), "tuning half": slice(0, None, 2), "other half": slice(1, None, 2)}
    print("| System | Sentences | Syllables wrong, % | Sentences right, % |\n|---|---|--:|--:|")
    for name, answers in systems.items():
        pairs = zip(answers, gold, strict=True)
        errors = [edit_distance([*filter(None, ours)], theirs) for ours, theirs in pairs]
        for part, rows in parts.items():
            wrong = sum(errors[rows]) / sum(map(len, gold[rows]))
            right = errors[rows].count(0) / len(errors[rows])
            print(f"| {name} | {part} | {100 * wrong:.2f} | {100 * right:.1f} |")


def compare_labels(reader, file):
    instances = read_instances([file])
    sentences = reader.read([each.text for each in instances])
    right = lightened = 0
    for each, sentence in zip(instances, sentences, strict=True):
        answer = sentence.readings[each.start]
        right += answer == each.sense
        lightened += answer != each.sense and answer == f"{each.sense[:-1]}5"
    print(
        f"{file.parent.name} {file.stem}: {100 * right / len(instances):.2f}% right; a further "
        f"{100 * lightened / len(instances):.2f}% are neutral where the label has a full tone"
    )


def compare_hard(reader, file):
    right = total = 0
    for line in file.read_text("utf-8").splitlines():
        (sentence,) = reader.read(re.sub("{.*?}", "", line))
        for number, match in enumerate(re.finditer("{(.*?)}", line)):
            at = len(re.sub("{.*?}", "", line[: match.start()])) - 1
            total += 1
            if sentence.readings[at] in match[1].split("|"):
                right += 1
            else:
                print(f"  {sentence.readings[at]} for mark {number + 1} of {line}")
    print(f"{file.name}: {right} of {total} right")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--hard", type=Path)
    arguments = parser.parse_args()
    reader, labelled = PinyinReader(arguments.model), arguments.data / "labelled"
    compare_speech(reader, labelled / "bznsyp" / "dev.tsv")
    compare_labels(reader, labelled / "g2pl" / "dev.sent")
    compare_labels(reader, labelled / "cpp" / "test.sent")
    if arguments.hard:
        compare_hard(reader, arguments.hard)


if __name__ == "__main__":
    main()
