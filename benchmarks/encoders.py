"""How well a pretrained encoder finds and learns senses, with the default settings.

    python benchmarks/encoders.py DATA WORK [--encoder bert] [--only SET ...]

DATA holds wikipedia/ and labelled/. WORK takes the stores and the outputs. All sets together are
about 95,000 uses, which take a core 25 minutes. A second run finds most vectors in the stores.
"""

import argparse
from math import sqrt
from pathlib import Path

from senses import PLAIN_WORDS

import wsd_dask as wsd
from wsd_dask.formats.labelled import read_instances

CLUSTERED = {
    "semcor": "semcor/dev.jsonl.zst",
    "coarsewsd": "coarsewsd-20/*/test.data.txt",
    "semeval-2010": "semeval-2010-task14",
    "semeval-2007": "semeval-2007-task5/Chinese_test_pos.xml",
    "semeval-2007-both-splits": "semeval-2007-task5",
}
TRAINED = {
    "semeval-2007-trained": (
        "semeval-2007-task5/Chinese_train_pos.xml",
        "semeval-2007-task5/Chinese_test_pos.xml",
    ),
    "homographs": ("wikipedia-homographs/train", "wikipedia-homographs/eval"),
}


def clustered(instances, folder, encoder):
    """The instances' own text is the corpus, which only describes the senses."""
    if not (store := folder / "store").exists():
        texts = [each.text for each in read_instances([instances])]
        wsd.index(texts, output=store, language="zh" if "2007" in str(instances) else "en")
    found = wsd.discover(store, instances=instances, encoder=encoder, output=folder / "senses")
    score = wsd.score(instances, found.tags, kind="clusters", resamples=0)
    return {
        "mean ARI": score.macro_ari,
        "mean B-cubed F": score.macro_b_cubed_f,
        "paired F": score.paired_f,
        "V-measure": score.v_measure,
        "geometric mean of those two": sqrt(score.paired_f * score.v_measure),
    }


def trained(train, test, folder, encoder):
    wsd.train(train, encoder=encoder, output=folder / "model")
    wsd.tag(folder / "model", test, output=folder / "tags.parquet")
    return {"accuracy": wsd.score(test, folder / "tags.parquet", resamples=0).accuracy}


def plain(corpus, folder, encoder):
    if not (store := folder / "store").exists():
        wsd.index(corpus, output=store)
    words = wsd.discover(store, PLAIN_WORDS, encoder=encoder, output=folder / "senses").words
    return {"share with one sense": sum(len(w.senses) == 1 for w in words.values()) / len(words)}


def main():
    sets = [*CLUSTERED, *TRAINED, "plain"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--encoder", default="bert")
    parser.add_argument("--only", nargs="+", choices=sets, default=sets)
    data, work, encoder, chosen = vars(parser.parse_args()).values()
    labelled = data / "labelled"
    for name in chosen:
        if name in CLUSTERED:
            figures = clustered(labelled / CLUSTERED[name], work / name, encoder)
        elif name in TRAINED:
            figures = trained(*(labelled / part for part in TRAINED[name]), work / name, encoder)
        else:
            figures = plain(data / "wikipedia/train", work / name, encoder)
        for figure, value in figures.items():
            print(f"{name + ': ' + figure:<50}{100 * value:6.2f}", flush=True)


if __name__ == "__main__":
    main()
