"""How well `wsd discover` finds senses, with its default settings.

    python benchmarks/senses.py DATA WORK

DATA holds wikipedia/, pseudowords-30.txt and labelled/. WORK takes the store and the outputs.
"""

import argparse
from math import sqrt
from pathlib import Path

import wsd_dask as wsd

# Model-labelled as having one plain sense. None of them was used to choose a setting.
PLAIN_WORDS = """
nitrogen chemist hospital potato astronomer rifle saxophone malaria hurricane lawyer enzyme
librarian husband helicopter sculptor taxation insects thursday limestone bacteria mathematician
cinema linguistics submarine rainforest wednesday calcium journalist opera cattle electron
tourism archbishop asteroid mosque pregnancy locomotive wine comedian estuary
""".split()  # noqa: SIM905


def cluster_and_score(store, instances, folder):
    wsd.discover(store, instances=instances, output=folder)
    return wsd.score(instances, folder / "tags.parquet", kind="clusters", resamples=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    data, work = vars(parser.parse_args()).values()
    store, labelled = work / "wikipedia", data / "labelled"
    wsd.index(data / "wikipedia/train", output=store)
    figures = {}

    (mean,) = wsd.pseudowords(
        store,
        data / "wikipedia/test",
        pairs=data / "pseudowords-30.txt",
        model="cloze",
        output=work / "pseudowords",
    ).summary
    figures["30 pseudowords: accuracy"] = mean.accuracy
    figures["30 pseudowords: balanced accuracy"] = mean.balanced_accuracy
    figures["30 pseudowords: majority baseline"] = mean.majority

    for split in ("test", "*"):
        files = labelled / f"coarsewsd-20/*/{split}.data.txt"
        score = cluster_and_score(store, files, work / "coarsewsd")
        figures[f"CoarseWSD-20, {split.replace('*', 'both splits')}: mean ARI"] = score.macro_ari

    score = cluster_and_score(store, labelled / "semeval-2010-task14", work / "semeval")
    figures["SemEval-2010: paired F"] = score.paired_f
    figures["SemEval-2010: V-measure"] = score.v_measure
    figures["SemEval-2010: geometric mean"] = sqrt(score.paired_f * score.v_measure)

    plain = wsd.discover(store, PLAIN_WORDS, output=work / "plain").words.values()
    figures["Plain words with one sense"] = sum(len(w.senses) == 1 for w in plain) / len(plain)
    figures["Plain words: mean share of the main sense"] = sum(
        max(sense.share for sense in word.senses) for word in plain
    ) / len(plain)

    for name, value in figures.items():
        print(f"{name:<45}{100 * value:6.1f}")


if __name__ == "__main__":
    main()
