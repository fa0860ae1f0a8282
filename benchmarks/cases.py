"""The inputs of `commands.py`, and the commands that it runs on each."""

import json
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
from processes import wsd

from wsd_dask.formats.labelled import read_instances, write_instances

SIZES = {"tiny": (60, 100), "middling": (None, 10), "full": (None, 1)}
"""Documents of one shard, if not all, and how many times fewer labelled instances."""

ENGLISH, CHINESE = "wikipedia/train", "peoples-daily-2020"
ENGLISH_SHARD, CHINESE_SHARD = "wikipedia/test/test-00.jsonl.zst", f"{CHINESE}/2020-01.jsonl.zst"


@dataclass(frozen=True)
class Case:
    name: str
    language: str
    text: str  # for the reference to index
    steps: list[tuple[str, dict]]  # a command and its options


def cases_of(size, data, work, out):
    """Inputs are written into ``work``. The steps write into ``out``."""
    if size == "odd":
        yield from odd_cases(data, work, out)
        return
    documents, share = SIZES[size]
    english, test, chinese = (str(data / name) for name in (ENGLISH, "wikipedia/test", CHINESE))
    if size != "full":
        english = test = write_corpus(work / "en", islice(texts(data / ENGLISH_SHARD), documents))
        chinese = write_corpus(work / "zh", islice(texts(data / CHINESE_SHARD), documents))
    labelled = write_part(data / "labelled/wikipedia-homographs/train", share, work / "en.jsonl")
    yield Case(f"English, {size}", "en", english, english_steps(english, test, labelled, out))
    labelled = write_part(data / "labelled/g2pl/train", share, work / "zh.jsonl")
    yield Case(f"Chinese, {size}", "zh", chinese, chinese_steps(chinese, labelled, out))
    if size == "tiny":
        job = work / "index.toml"
        job.write_text(f"[[step]]\ncommand = 'index'\nsources = '{english}'\noutput = '{out}/s'\n")
        scale = "scale", {"job": str(job), "repeats": 1, "output": f"{out}/scaling"}
        yield Case("English, tiny", "en", english, [scale])
        for language, text in {"en": english, "zh": chinese}.items():
            demo = "demo", {"language": language, "output": f"{out}/demo"}
            yield Case(f"Its own, {language}", language, text, [demo])


def english_steps(text, test, labelled, out):
    store, senses, pairs = f"{out}/store", f"{out}/senses", f"{out}/pairs.txt"
    fitting = {"shares": "2,1", "occurrences": 120, "count": 3}
    return [
        ("index", {"sources": text, "output": store}),
        ("info", {"store": store, "word": "state"}),
        ("discover", {"corpus": store, "words": ["state", "power", "play"], "output": senses}),
        ("tag", {"model": senses, "input": store, "output": f"{out}/tags.jsonl"}),
        ("pairs", {"corpus": store, **fitting, "output": pairs}),
        ("pseudowords", {"train": store, "test": test, "pairs": pairs, "output": f"{out}/study"}),
        ("train", {"labelled": labelled, "corpus": store, "output": f"{out}/model"}),
    ]


def chinese_steps(text, labelled, out):
    store, model = f"{out}/store", f"{out}/model"
    return [
        ("index", {"sources": text, "language": "zh", "output": store}),
        ("discover", {"corpus": store, "words": ["行", "发展"], "output": f"{out}/senses"}),
        ("mine", {"labelled": labelled, "corpus": store, "output": f"{out}/mined.jsonl"}),
        ("train", {"labelled": labelled, "output": model}),
        ("tag", {"model": model, "input": store, "output": f"{out}/tags.parquet"}),
        ("pinyin", {"model": model, "text": "他背着背包"}),
        ("score", {"gold": labelled, "predicted": labelled}),
    ]


def odd_cases(data, work, out):
    def discover(store, **asked):
        return "discover", {"corpus": store, **asked, "output": f"{out}/senses"}

    sentences = (part for text in texts(data / ENGLISH_SHARD) for part in text.split(". "))
    ids = np.random.default_rng(0).integers(0, 1 << 24, (5_000, 1_000))
    corpora = {
        "300,000 one-sentence documents": sentences,
        "4 million different words": (" ".join(f"w{i:x}" for i in row) for row in ids),
    }
    for name, documents in corpora.items():
        text, store = write_corpus(work / name, documents), f"{out}/store"
        steps = [("index", {"sources": text, "output": store}), discover(store, top=3)]
        yield Case(name, "en", text, steps)

    text, store = str(data / ENGLISH), str(work / "store")
    wsd("index", text, "-o", store)
    wsd("discover", store, "bank", "-o", work / "bank")  # builds the encoder
    yield Case("A word with 600,000 uses", "en", text, [discover(store, words="as")])
    yield Case("5,000 targets", "en", text, [discover(store, top=5000)])


def texts(path):
    return (json.loads(line)["text"] for line in pa.input_stream(str(path)).read().splitlines())


def write_corpus(folder, documents):
    folder.mkdir()
    with pa.output_stream(str(folder / "0.jsonl.zst")) as stream:
        stream.write("".join(json.dumps({"text": text}) + "\n" for text in documents).encode())
    return str(folder)


def write_part(labelled, share, path):
    instances = read_instances([labelled])
    write_instances(path, instances[: len(instances) // share])
    return str(path)
