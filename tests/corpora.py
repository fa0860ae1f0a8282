"""Seeded corpora whose senses are known."""

import json
from unittest.mock import patch

import numpy as np

import wsd_dask
from wsd_dask.indexing.segments import BLOCK_BYTES

TOPICS = {
    "money": "loan credit interest deposit teller cash mortgage fee account profit debt savings",
    "river": "water mud reeds willow current fish stream flood canoe heron shore pebbles",
    "music": "guitar chord melody drum stage choir tune rhythm piano concert singer album",
}
TOPICS = {name: words.split() for name, words in TOPICS.items()}
FILLERS = ["the", "of", "and", "a", "to", "in"]
# Each word is used in these topics only.
PLANTED = {"bank": ["money", "river"], "coin": ["money"], "otter": ["river"], "harp": ["music"]}


def make_documents(count=240, seed=0):
    """Each document keeps to one topic, which its id names."""
    rng = np.random.default_rng(seed)
    documents = []
    for number in range(count):
        topic = list(TOPICS)[number % len(TOPICS)]
        planted = [word for word, topics in PLANTED.items() if topic in topics]
        words = rng.choice([*TOPICS[topic] * 2, *FILLERS * 2, *planted], 80)
        text = " ".join(" ".join(part).capitalize() + "." for part in words.reshape(8, 10))
        date = f"{2000 + number % 4}-{1 + number % 12:02}-01"
        documents.append({"id": f"{topic}-{seed}-{number}", "date": date, "text": text})
    return documents


def write_jsonl(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def index_in_shards(documents, folder, shards, **options):
    """Index into ``folder / "store"``, cut into about that many segments."""
    source = write_jsonl(folder / "in" / "0.jsonl", documents)
    with patch.dict(BLOCK_BYTES, en=max(64, 2 * source.stat().st_size // shards + 2)):
        return wsd_dask.index(folder / "in", output=folder / "store", **options)
