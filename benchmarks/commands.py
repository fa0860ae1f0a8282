"""Every command, through the command line, a job file and Python, on inputs of every size.

    python benchmarks/commands.py DATA REFERENCE.py [--sizes tiny,middling,full,odd]
                                                    [--interfaces command,job,python]

DATA holds wikipedia/, peoples-daily-2020/ and labelled/. Each figure is a whole process. Ratios are
to the reference's ``index`` on the same English text, or a bare ``rjieba.tag`` loop on the Chinese.
"""

import argparse
import dataclasses
import json
import shutil
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from mandarin_speed import BARE_LOOP
from processes import measure, wsd

from wsd_dask.formats.labelled import read_instances, write_instances
from wsd_dask.options.declare import listed, options_of


def by_command(command, options, folder):
    positional = [f.name for f in dataclasses.fields(options_of(command)) if not f.kw_only]
    arguments = [value for name in positional for value in listed(options.get(name))]
    for name in options.keys() - positional:
        arguments += [
            part for v in listed(options[name]) for part in ("--" + name.replace("_", "-"), v)
        ]
    return wsd(command, *arguments)


def by_job(command, options, folder):
    lines = [
        f"{name} = {json.dumps(value)}" for name, value in {"command": command, **options}.items()
    ]
    (folder / "job.toml").write_text("\n".join(["[[step]]", *lines]))
    return wsd("run", folder / "job.toml", "-o", folder / "run")


def by_python(command, options, folder):
    return measure("-c", f"import wsd_dask; wsd_dask.{command}(**{options!r})")


INTERFACES = {"command": by_command, "job": by_job, "python": by_python}


def english_steps(text, test, labelled, words, out):
    yield "index", {"sources": text, "output": f"{out}/store"}
    store = f"{out}/store"
    yield "info", {"store": store, "word": words[0]}
    yield "discover", {"corpus": store, "words": words, "output": f"{out}/senses"}
    yield "tag", {"model": f"{out}/senses", "input": store, "output": f"{out}/tags.jsonl"}
    yield (
        "pairs",
        {
            "corpus": store,
            "shares": "2,1",
            "occurrences": 120,
            "count": 3,
            "output": f"{out}/pairs.txt",
        },
    )
    yield (
        "pseudowords",
        {"train": store, "test": test, "pairs": f"{out}/pairs.txt", "output": f"{out}/study"},
    )
    yield "train", {"labelled": labelled, "corpus": store, "output": f"{out}/model"}


def chinese_steps(text, labelled, out):
    store, model = f"{out}/store", f"{out}/model"
    yield "index", {"sources": text, "language": "zh", "output": store}
    yield "discover", {"corpus": store, "words": ["行", "发展"], "output": f"{out}/senses"}
    yield "mine", {"labelled": labelled, "corpus": store, "output": f"{out}/mined.jsonl"}
    yield "train", {"labelled": labelled, "output": model}
    yield "tag", {"model": model, "input": store, "output": f"{out}/tags.parquet"}
    yield "pinyin", {"model": model, "text": "他背着背包"}
    yield "score", {"gold": labelled, "predicted": labelled}


def texts_of(path):
    return (json.loads(line)["text"] for line in pa.input_stream(str(path)).read().splitlines())


def write_corpus(folder, texts):
    folder.mkdir()
    with pa.output_stream(str(folder / "0.jsonl.zst")) as stream:
        stream.write("".join(json.dumps({"text": text}) + "\n" for text in texts).encode())
    return str(folder)


def cases(size, data, work):
    """Name, reference command's arguments, and a function from an output folder to steps."""
    train, test = data / "wikipedia/train", data / "wikipedia/test"
    first = {"en": test / "test-00.jsonl.zst", "zh": data / "peoples-daily-2020/2020-01.jsonl.zst"}
    if size == "odd":
        sentences = (part for text in texts_of(first["en"]) for part in text.split(". "))
        ids = np.random.default_rng(0).integers(0, 1 << 24, (5_000, 1_000))
        for name, texts in {
            "300,000 one-sentence documents": sentences,
            "4 million different words": (" ".join(f"w{i:x}" for i in row) for row in ids),
        }.items():
            text = write_corpus(work / name, texts)
            top = {"top": 3}
            yield (
                name,
                text,
                lambda out, text=text, top=top: [
                    ("index", {"sources": text, "output": f"{out}/store"}),
                    ("discover", {"corpus": f"{out}/store", **top, "output": f"{out}/senses"}),
                ],
            )
        store = str(work / "store")
        wsd("index", train, "-o", store)
        wsd("discover", store, "bank", "-o", work / "bank")
        for name, asked in {
            "a word with 600,000 uses": {"words": "as"},
            "5,000 targets": {"top": 5000},
        }.items():
            yield (
                name,
                train,
                lambda out, asked=asked: [
                    ("discover", {"corpus": store, **asked, "output": f"{out}/senses"})
                ],
            )
        return

    documents = {"tiny": 60, "middling": None}
    share = {"tiny": 100, "middling": 10, "full": 1}[size]
    text = {"en": str(train), "zh": str(first["zh"].parent)}
    if size in documents:
        text = {
            k: write_corpus(work / k, islice(texts_of(v), documents[size]))
            for k, v in first.items()
        }
    labelled = {}
    for language, name in {"en": "wikipedia-homographs/train", "zh": "g2pl/train"}.items():
        instances, labelled[language] = (
            read_instances([data / "labelled" / name]),
            str(work / f"{language}.jsonl"),
        )
        write_instances(labelled[language], instances[: len(instances) // share])
    held_out = str(test) if size == "full" else text["en"]
    words = ["state", "power", "play"]
    yield (
        f"English, {size}",
        text["en"],
        lambda out: english_steps(text["en"], held_out, labelled["en"], words, out),
    )
    yield f"Chinese, {size}", text["zh"], lambda out: chinese_steps(text["zh"], labelled["zh"], out)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("reference")
    parser.add_argument("--sizes", default="tiny,middling,full,odd")
    parser.add_argument("--interfaces", default=",".join(INTERFACES))
    arguments = parser.parse_args()
    interfaces = arguments.interfaces.split(",")
    timings = " | ".join(f"{interface} (s)" for interface in interfaces)
    print(f"| Input | Command | {timings} | × reference | Peak MB |")
    print("|---|---|" + "--:|" * (len(interfaces) + 2))
    for size in arguments.sizes.split(","):
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "out")
            for name, text, steps in cases(size, arguments.data, Path(scratch)):
                stock = (
                    ["-c", BARE_LOOP]
                    if name.startswith("Chinese")
                    else [arguments.reference, "index"]
                )
                reference, runs = measure(*stock, text), []
                for interface in interfaces:
                    out.mkdir()
                    runs.append([INTERFACES[interface](*step, out) for step in steps(out)])
                    shutil.rmtree(out)
                for (command, _), timed in zip(steps(out), zip(*runs, strict=True), strict=True):
                    seconds = " | ".join(f"{each.seconds:.1f}" for each in timed)
                    ratio, peak = (
                        timed[0].seconds / reference.seconds,
                        max(each.peak_bytes for each in timed),
                    )
                    print(
                        f"| {name} | {command} | {seconds} | {ratio:.2f} | {peak / 1e6:,.0f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
