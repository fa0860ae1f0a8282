"""Accuracy of `wsd train` on public sets, with and without a corpus, beside other tools.

    python benchmarks/readings.py DATA WORK [--only g2pl,pku,cpp,semeval,homographs] [--bert]

DATA holds labelled/, peoples-daily-2020/ and wikipedia/train/. WORK keeps the stores and models.
Prints Markdown tables. No model builds on the built-in one, which has seen some of these labels.
Needs the package g2pM.
"""

import argparse
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from zlib import crc32

import pypinyin

import wsd_dask
from wsd_dask.cluster import connect
from wsd_dask.formats.labelled import read_instances, write_instances
from wsd_dask.identification.inventory import Inventory
from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.report.training import System
from wsd_dask.tagging.folder import load

PKU_FOLDS = 5
PAPER_WORDS = "背 车 澄清 冲 当 合计 见长 看 落 没 上 系 兄弟 应 攒 转"
CORPORA = {"zh": "peoples-daily-2020", "en": "wikipedia/train"}

# Options of `wsd train`. "corpus" stands for the language's store.
DEFAULTS = {"linear": {}, "linear, --corpus": {"corpus": True}}
ABLATIONS = {
    "ensemble": {"model": "ensemble"},
    "ensemble, mined 3-grams": {"model": "ensemble", "corpus": True, "ngram": 3},
    "ensemble, mined 2-grams": {"model": "ensemble", "corpus": True, "ngram": 2},
    "linear": {},
    "linear, mining": {"corpus": True, "cloze": False},
    "linear, cloze": {"corpus": True, "ratio": 0},
    "linear, --corpus": {"corpus": True},
}


def by_pypinyin(text):
    return pypinyin.lazy_pinyin(
        text, pypinyin.Style.TONE3, errors=list, neutral_tone_with_five=True
    )


@cache
def g2pm():
    from g2pM import G2pM

    return G2pM()


def by_g2pm(text):
    return [syllable.replace("u:", "v") for syllable in g2pm()(text, char_split=True)]


TOOLS = {"pypinyin": by_pypinyin, "g2pM": by_g2pm}


class Study:
    def __init__(self, data, work, bert):
        self.data, self.work, self.bert, self.stores = data, work, bert, {}

    def read(self, *names):
        return read_instances([self.data / "labelled" / name for name in names])

    def store(self, language):
        if language not in self.stores:
            self.stores[language] = output = self.work / f"store-{language}"
            wsd_dask.index(self.data / CORPORA[language], output=output, language=language)
        return self.stores[language]

    def answers(self, training, test, language, options):
        """The model's answers, and what cross-validation chose."""
        files = self.work / "training.jsonl", self.work / "test.jsonl"
        for file, instances in zip(files, (training, test), strict=True):
            file.unlink(missing_ok=True)
            write_instances(file, instances)
        if options.get("corpus"):
            options = options | {"corpus": self.store(language), "exclude": files[1]}
        result = wsd_dask.train(files[0], output=self.work / "model", builtin=False, **options)
        chosen = [
            " + ".join(["cloze"] * trial.cloze + [f"{trial.ngram}-grams"] * bool(trial.ngram))
            for trial in result.trials
            if trial.chosen
        ]
        return load(result.output).answers(test), [each or "nothing" for each in chosen]

    def compare(self, title, splits, language, systems, tools=(), shown_words=()):
        """Pool the test sides of the splits."""
        inventory = Inventory.of([each for training, _ in splits for each in training], language)
        test = [each for _, held_out in splits for each in held_out]
        commonest = [Inventory.of(training, language).commonest for training, _ in splits]
        guesses = [
            c.get(e.word) for c, (_, own) in zip(commonest, splits, strict=True) for e in own
        ]
        rows = {"commonest sense": (guesses, [])}
        for name in tools:
            read = cache(TOOLS[name])
            rows[name] = ["".join(read(each.text)[each.start : each.end]) for each in test], []
        if self.bert:
            systems = systems | {"linear, --encoder bert": {"encoder": "bert"}}
        for name, options in systems.items():
            runs = [self.answers(*split, language, options) for split in splits]
            rows[name] = [
                [each for run in part for each in run] for part in zip(*runs, strict=True)
            ]

        scores = {name: System.of(name, test, row[0]) for name, row in rows.items()}
        usual = Inventory.of(test, language).commonest
        rare = sum(each.sense != usual[each.word] for each in test)
        print(f"\n{title}: {len(test):,} instances, {rare:,} of rare senses\n")
        print("| System | Accuracy | Mean over words | Rare recall | Kept |\n|---|--:|--:|--:|---|")
        for name, score in scores.items():
            figures = (score.accuracy, score.macro_accuracy, score.rare_recall)
            kept = Counter(rows[name][1]).most_common()
            note = ", ".join(f"{what}{f' ({n})' * (len(splits) > 1)}" for what, n in kept)
            print(
                f"| {name} | {' | '.join(f'{100 * f:.2f}' for f in figures)} | {note} |", flush=True
            )
        if words := [word for word in shown_words if word in inventory.words]:
            print(f"\n| System | {' | '.join(words)} |\n|---|{'--:|' * len(words)}")
            for name, score in scores.items():
                print(f"| {name} | {' | '.join(f'{100 * score.words[w]:.1f}' for w in words)} |")

    def g2pl(self):
        split = self.read("g2pl/train.sent"), self.read("g2pl/dev.sent")
        self.compare("g2pL, train to dev", [split], "zh", ABLATIONS, TOOLS)

    def pku(self):
        # Its parts of speech give many readings away, so every system gets raw text.
        marked = [replace(each, pieces=None, tags=None) for each in self.read("pku-1998-pinyin")]
        readings = Counter(word for word, _ in {(each.word, each.sense) for each in marked})
        usable = [each for each in marked if readings[each.word] > 1]
        splits = [([], []) for _ in range(PKU_FOLDS)]
        for each in usable:
            for fold, split in enumerate(splits):
                split[crc32(each.document.encode()) % PKU_FOLDS == fold].append(each)
        title = f"PKU, {sum(n > 1 for n in readings.values())} words, {PKU_FOLDS} folds by article"
        self.compare(title, splits, "zh", ABLATIONS, TOOLS, PAPER_WORDS.split())

    def cpp(self):
        split = self.read("cpp/dev.sent", "g2pl/train.sent"), self.read("cpp/test.sent")
        self.compare("CPP test, from CPP dev and g2pL train", [split], "zh", DEFAULTS, TOOLS)

    def semeval(self):
        names = (f"semeval-2007-task5/Chinese_{part}_pos.xml" for part in ("train", "test"))
        systems = {"ensemble": ABLATIONS["ensemble"], **DEFAULTS}
        self.compare("SemEval-2007 task 5", [tuple(map(self.read, names))], "zh", systems)

    def homographs(self):
        split = self.read("wikipedia-homographs/train"), self.read("wikipedia-homographs/eval")
        self.compare("Wikipedia homographs", [split], "en", DEFAULTS)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", default="g2pl,pku,cpp,semeval,homographs")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--bert", action="store_true", help="also train with that encoder")
    arguments = parser.parse_args()
    study = Study(arguments.data, arguments.work, arguments.bert)
    with connect(ClusterOptions(workers=arguments.workers)):
        for name in arguments.only.split(","):
            getattr(study, name)()


if __name__ == "__main__":
    main()
