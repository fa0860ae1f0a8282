"""Speed and peak memory of `wsd index` for each format and layout, against JSON Lines.

    python benchmarks/formats.py CORPUS [--megabytes 100] [--workers 2] [--only NAME,NAME]
                                        [--reading]

The first megabytes of an English CORPUS are written in each form and indexed by the real command.
MB/s counts the file's own bytes, unpacked; "time" is for the same text, whatever its markup.
With --reading, the files are only read, in this process, and MB/s is by CPU time.
"""

import argparse
import json
import tempfile
import time
from functools import partial
from pathlib import Path

import writers
from processes import wsd

from wsd_dask.formats.corpus import plan
from wsd_dask.options.reading import ReadingOptions

TINY_FILE_BYTES = 600
EXCEL_CELL = 32_000


def load(corpus, megabytes):
    documents, size = [], 0
    shards = plan([corpus], ReadingOptions(), language="en", block_bytes=64 << 20, workers=1).shards
    for block in (block for shard in shards for block in shard.blocks()):
        batch = block.content().documents
        for title, text in zip(batch.titles.to_pylist(), batch.texts.to_pylist(), strict=True):
            id = str(len(documents))
            documents.append({"id": id, "title": title, "date": "2015-01-01", "text": text})
            if (size := size + len(text.encode())) >= megabytes * 1e6:
                return documents
    return documents


def cases(documents):
    """Name: a function that gives the files, their unpacked size, and the value of --split."""
    text_bytes = sum(len(document["text"].encode()) for document in documents)

    def one_file(format, encoding="utf-8", suffix="", pack=bytes):
        write, name, split = writers.TEXT_FORMATS[format]
        data = write(documents).encode(encoding, "replace")
        return {name + suffix: pack(data)}, len(data), split

    def pieces(count, archive=None, pack=None):
        text = "\n".join(document["text"] for document in documents)
        step = -(-len(text) // count)
        files = {
            f"{at // step // 1000}/{at}.txt": text[at : at + step].encode()
            for at in range(0, len(text), step)
        }
        return {archive: pack(files)} if archive else files, len(text.encode()), "file"

    def bundles(suffix, write, count):
        """Files of ``count`` documents. MB/s counts their text."""
        groups = (documents[at : at + count] for at in range(0, len(documents), count))
        files = {f"file{number}.{suffix}": write(group) for number, group in enumerate(groups)}
        return files, text_bytes, "file"

    def as_one_text(write):
        return lambda group: write("\n".join(document["text"] for document in group))

    def as_sheet(group):
        rows = (
            [d["id"], d["text"][at : at + EXCEL_CELL]]
            for d in group
            for at in range(0, len(d["text"]), EXCEL_CELL)
        )
        return writers.excel({"Texts": [["id", "text"], *rows]})

    def parquet():
        return {"corpus.parquet": writers.parquet(documents)}, text_bytes, "file"

    return {
        **{format: partial(one_file, format) for format in writers.TEXT_FORMATS},
        "parquet": parquet,
        **{
            suffix: partial(bundles, suffix, as_one_text(write), 10)
            for suffix, write in writers.DOCUMENT_FORMATS.items()
        },
        "xlsx": partial(bundles, "xlsx", as_sheet, 500),
        "nexis": partial(bundles, "txt", lambda group: writers.nexis(group).encode(), 500),
        "nexis.docx": partial(bundles, "docx", lambda g: writers.word(writers.nexis_uni(g)), 10),
        **{name: partial(one_file, "jsonl", name) for name in ("utf-16", "cp1252")},
        **{
            f"jsonl.{suffix}": partial(one_file, "jsonl", suffix=f".{suffix}", pack=pack)
            for suffix, pack in writers.COMPRESSORS.items()
        },
        "one-document": partial(pieces, 1),
        "tiny-files": partial(pieces, text_bytes // TINY_FILE_BYTES),
        "zip": partial(pieces, len(documents), "corpus.zip", writers.zipped),
        "tar": partial(pieces, len(documents), "corpus.tar", writers.tarred),
    }


def index(folder, split, workers):
    """Wall and CPU seconds, the peak memory of the largest process, and the tokens counted."""
    options = "--workers", workers, "--json", *(["--split", split] if split else [])
    *figures, output = wsd("index", folder / "in", "-o", folder / "store", *options)
    return *figures, json.loads(output)["tokens"]


def read(folder, split):
    """CPU seconds, at the better of two tries since the first imports the libraries."""
    options, seconds = ReadingOptions(split=split), []
    for _ in range(2):
        started, documents = time.process_time(), 0
        planned = plan(
            [str(folder / "in")], options, language="en", block_bytes=64 << 20, workers=1
        )
        for block in (block for shard in planned.shards for block in shard.blocks()):
            documents += len(block.content().documents)
        seconds.append(time.process_time() - started)
    return min(seconds), documents


def measure(make, run):
    files, size, split = make()
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in files.items():
            path = Path(scratch, "in", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return size, *run(Path(scratch), split)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--only", type=lambda names: names.split(","))
    parser.add_argument("--reading", action="store_true")
    arguments = parser.parse_args()
    documents = load(arguments.corpus, arguments.megabytes)
    if arguments.reading:
        print("| Input | Documents | CPU seconds | MB/s |\n|---|--:|--:|--:|")
        for name, make in cases(documents).items():
            if name in (arguments.only or [name]):
                size, cpu, count = measure(make, read)
                print(f"| {name} | {count:,} | {cpu:.3f} | {size / 1e6 / cpu:.1f} |", flush=True)
        return
    run = partial(index, workers=arguments.workers)
    measure(cases(documents[:20])["jsonl"], run)  # Fills Numba's cache.
    print("| Input | Tokens | Seconds | MB/s | Peak MB | Time ratio | CPU ratio | Memory ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    base = None
    for name, make in cases(documents).items():
        if base is None or name in (arguments.only or [name]):
            size, seconds, cpu, peak, tokens = measure(make, run)
            base = base or (seconds, cpu, peak)
            print(
                f"| {name} | {tokens:,} | {seconds:.1f} | {size / 1e6 / seconds:.1f} "
                f"| {peak / 1e6:.0f} | {seconds / base[0]:.2f} | {cpu / base[1]:.2f} "
                f"| {peak / base[2]:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
