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

SUFFIXES = [".jsonl", ".parquet", ".csv", ".tsv", ".xlsx", ".key"]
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


def test_every_senses_probability_in_each_format(tmp_path):
    weights = [[("x", 1.0)], [('a "b"', 0.25), ("=c", 0.75)], None]
    graded = pa.array(weights, pa.map_(pa.string(), pa.float32()))
    table = pa.table(
        {"id": [*"012"], "word": [*"www"], "sense": ["x", "=c", "d"], "senses": graded}
    )
    for suffix in SUFFIXES:
        write_tags(tmp_path / f"t{suffix}", [table[1:]])
        assert [label.sense for label in read_tags([tmp_path / f"t{suffix}"])] == ["=c", "d"]
    lines = (tmp_path / "t.jsonl").read_text().splitlines()
    assert [json.loads(line)["senses"] for line in lines] == [dict(weights[1]), None]
    assert pq.read_table(tmp_path / "t.parquet")["senses"].to_pylist() == weights[1:]
    assert (tmp_path / "t.key").read_text() == 'w 1 a_"b"/0.25 =c/0.75\nw 2 d\n'
    with open(tmp_path / "t.csv", newline="") as file:
        assert [row["senses"] for row in csv.DictReader(file)] == ['a_"b"/0.25 =c/0.75', ""]


def test_extra_columns_stay_text_whatever_they_are_called(tmp_path):
    name = '=a,"b"'
    labels = {"id": ["1"], "word": ["w"], "sense": ["s"]}
    tables = [pa.table({**labels, name: pa.array([s]).dictionary_encode()}) for s in ("@x", "é\n")]
    write_tags(tmp_path / "t.jsonl", tables)
    write_tags(tmp_path / "t.csv", tables)
    lines = (tmp_path / "t.jsonl").read_bytes().splitlines()
    assert [json.loads(line)[name] for line in lines] == ["@x", "é\n"]
    expected = '\ufeffid,word,sense,"\'=a,""b"""\n1,w,s,"\'@x"\n1,w,s,"é\n"\n'
    assert (tmp_path / "t.csv").read_text("utf-8") == expected


def test_vectors_reach_parquet_unrounded(tmp_path):
    vectors = pa.array([[1e-9, 0.5]], pa.list_(pa.float32(), 2))
    write_tags(tmp_path / "t.parquet", [pa.table({"id": ["1"], "vector": vectors})])
    assert pq.read_table(tmp_path / "t.parquet")["vector"].to_pylist() == vectors.to_pylist()


@pytest.mark.parametrize(("sense", "origin"), [("w.1", "discovered"), ("river", "trained")])
def test_a_key_has_no_comment_where_the_names_tell_the_origin(tmp_path, sense, origin):
    table = pa.table({"id": ["1"], "word": ["w"], "sense": [sense], "sense_origin": [origin]})
    write_tags(tmp_path / "t.key", [table])
    assert (tmp_path / "t.key").read_text() == f"w 1 {sense}\n"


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
        write_tags(tmp_path / "t.docx", batches())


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
