import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.keys import Label
from wsd_dask.formats.tags import read_tags, write_tags

SUFFIXES = [".jsonl", ".parquet", ".csv", ".tsv", ".key"]
ROWS = [
    {"id": "a.1", "word": "行", "sense": "hang2", "probability": 0.1, "start": 3, "evidence": None},
    {"id": "a.2", "word": "行", "sense": "1/2", "probability": 1.0, "start": 0, "evidence": '="x"'},
]


def batches():
    table = pa.Table.from_pylist(ROWS)
    table = table.set_column(3, "probability", table["probability"].cast(pa.float32()))
    encoded = table.set_column(1, "word", table["word"].dictionary_encode())
    return iter([table[:0], encoded[:1], table[1:]])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_reads_back(tmp_path, suffix):
    assert write_tags(tmp_path / f"t{suffix}", batches()) == 2
    assert read_tags([tmp_path / f"t{suffix}"]) == [
        Label("a.1", "行", "hang2"),
        Label("a.2", "行", "1/2"),
    ]
    assert write_tags(tmp_path / f"none{suffix}", []) == 0
    assert read_tags([tmp_path / f"none{suffix}"]) == []


def test_other_programs_read_every_column(tmp_path):
    for suffix in SUFFIXES:
        write_tags(tmp_path / f"t{suffix}", batches())
    assert pq.read_table(tmp_path / "t.parquet").to_pylist() == ROWS
    assert [*map(json.loads, (tmp_path / "t.jsonl").read_bytes().splitlines())] == ROWS
    assert (tmp_path / "t.csv").read_text("utf-8").splitlines() == [
        "\ufeffid,word,sense,probability,start,evidence",
        "a.1,行,hang2,0.1,3,",
        'a.2,行,1/2,1,0,"\'=""x"""',
    ]


@given(st.lists(st.text("a中\"\\\n\r\t\x01,;'=-＝ ", max_size=4), min_size=1, max_size=6))
def test_any_text_is_escaped(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("tags")
    table = pa.table({"id": texts, "word": texts, "sense": texts})
    write_tags(folder / "t.jsonl", [table])
    write_tags(folder / "t.csv", [table])
    lines = (folder / "t.jsonl").read_bytes().splitlines()
    assert [*map(json.loads, lines)] == table.to_pylist()
    with open(folder / "t.csv", encoding="utf-8-sig", newline="") as file:
        cells = [row["sense"] for row in csv.DictReader(file)]
    for cell, text in zip(cells, texts, strict=True):
        assert cell in (text, f"'{text}")
        assert not cell.lstrip().startswith(tuple("=-＝"))


def test_a_failed_run_leaves_the_earlier_file(tmp_path):
    def failing():
        yield from batches()
        raise RuntimeError

    (tmp_path / "t.csv").write_text("earlier")
    with pytest.raises(RuntimeError):
        write_tags(tmp_path / "t.csv", failing())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(WsdError, match=r"End it in one of \.jsonl"):
        write_tags(tmp_path / "t.xlsx", batches())


def test_keys_may_have_weights_and_comments(tmp_path):
    (tmp_path / "t.key").write_text("w w.1 a/0.2 b/0.8\n\nw\tw.2\tand/or !! unsure\n")
    assert read_tags([tmp_path / "t.key"]) == [Label("w.1", "w", "b"), Label("w.2", "w", "and/or")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.key", "w w.1 a\nw.2\n", "line 2 needs a word, an id and a sense"),
        ("t.csv", "a,b\n", "no header row"),
        ("t.jsonl", '{"sense": "a"}', "row 1: the id is missing"),
        ("t.parquet", "text", "as Parquet"),
    ],
)
def test_faults_are_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(WsdError, match=message):
        read_tags([tmp_path / name])
