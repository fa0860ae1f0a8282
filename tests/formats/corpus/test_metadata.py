"""Dates, sources and kept fields, and which column holds the text."""

import json

import pytest

from benchmarks import writers
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.dated_names import dates_in_names

SPEECH = "We shall meet by the bank of the river, and talk."


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("20200306/20200306-04-05.txt", "2020-03-06"),
        ("1946-Truman.txt", "1946"),
        ("2020/03/06/a.txt", "2020-03-06"),
        ("2020/03/06.txt", "2020-03-06"),
        ("1990/3.txt", "1990"),
        ("2020-03/story.txt", "2020-03"),
        ("2020/times_2020_03_06.txt.gz", "2020-03-06"),
        ("2020-03-06/review-of-2020.txt", "2020-03-06"),
        ("RC_2015-01.zst", "2015-01"),
        ("pku199801.txt", "1998-01"),
        ("2020年3月6日.txt", "2020-03-06"),
        ("Letter of 6 March 1820.txt", "1820-03-06"),
        ("15.03.1998.txt", "1998-03-15"),
        ("01-02-2024.txt", "2024"),
        ("market-1999.txt", "1999"),
        ("part-00017.txt", ""),
        ("windows-1252.txt", ""),
        ("20201399.txt", ""),
    ],
)
def test_the_date_in_a_name(name, date):
    assert dates_in_names([name], None) == [date]


@pytest.mark.parametrize("pattern", ["{}.txt", "wsj_{:04}.txt", "2020/{:02}.txt"])
def test_numbered_files_are_not_dated_by_their_numbers(pattern):
    dates = dates_in_names([pattern.format(number) for number in range(1, 2101)], None)
    assert set(dates) == {"2020" if "/" in pattern else ""}


def test_names_date_only_the_documents_that_have_no_date(read, write, tmp_path):
    files = {"1946-a.txt": b"one", "1950/b.jsonl": b'{"text": "x"}\n{"text": "y", "date": "1951"}'}
    for name, data in files.items():
        write(f"plain/{name}", data)
    archives = write("c.zip", writers.zipped(files)), write("c.tar", writers.tarred(files))
    for source in (tmp_path / "plain", *archives):
        assert read(source).dates == ["1946", "1950", "1951"]
    # A shell passes each file of news/*/* on its own.
    assert read(write("project-2024/2020/03/a.txt", "one")).dates == ["2020-03"]
    assert read(write("project-2024/a.txt", "one")).dates == [""]


@pytest.mark.parametrize("later", ["date", "Published", "publish date", "日期"])
def test_json_fields_that_the_first_record_lacks(later, read, write):
    rows = [{"text": "a"}, *[{"text": "b", "Title": "T", later: "2020-01-05", "by": "X"}] * 2000]
    found = read(write("c.jsonl", "\n".join(map(json.dumps, rows))), keep_field="by")
    assert [*zip(found.titles, found.dates, found.by, strict=True)] == [
        ("", "", ""),
        *[("T", "2020-01-05", "X")] * 2000,
    ]


@pytest.mark.parametrize("count", [1, 1000])
@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_kept_and_nested_fields(format, count, read, write):
    meta = {"Section": "Arts", "day": "2020/1/5", "authors": [{"name": "A"}, {"name": "B"}]}
    record = {"text": "a", "source": {"name": "Planet"}, "page": 3, "paid": True, "meta": meta}
    data = getattr(writers, format)([record] * count)
    kept = ["PAGE", "paid", "meta.section", "meta.authors.name", "meta.absent"]
    found = read(write(f"c.{format}", data), keep_field=kept, date_field="meta.day")
    assert {*zip(*(getattr(found, name) for name in ["dates", "source", *kept]), strict=True)} == {
        ("2020-01-05", "Planet", "3", "true", "Arts", "A; B", "")
    }


def test_every_format_says_its_source_and_keeps_fields(read, write, tmp_path):
    write("a.csv", "text,Newspaper,Genre\na,Planet,news\nb,,\n")
    write("b.sgml", "<DOC><PUB>Planet</PUB><GENRE>news</GENRE><TEXT>c</TEXT></DOC>")
    write("c.vrt", '<text source="Planet" genre="news">\nd\n</text>')
    write("d.conllu", "# source = Planet\n# meta::genre = news\n1\te" + "\t_" * 8)
    meta = '<meta property="og:site_name" content="Planet"><meta name="genre" content="news">'
    write("e.html", f"{meta}f")
    write("f/g.txt", "g")
    found = read(tmp_path, keep_field=["genre", "date"])
    assert found.source == ["Planet", "a.csv", *["Planet"] * 4, "f/g.txt"]
    assert found.genre == ["news", "", *["news"] * 4, ""]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", f'who,Speech,url\nAnn Lee,"{SPEECH}",http://{"a" * 90}\nBo,"{SPEECH}",\n'),
        ("c.csv", f"Debates of May\n\n;speech\n1;{SPEECH}\n2;{SPEECH}\n"),
        ("c.csv", f'speech\n"{SPEECH}"\n"{SPEECH}"\n'),
        ("c.csv", f"Who;When;\nname;year;speech\nA;1;{SPEECH}\nB;2;{SPEECH}\n"),
        ("c.tsv", f"kind\tspeech\nArticle\t{SPEECH}\nText\t{SPEECH}\n"),
        ("c.jsonl", writers.jsonl([{"n": 1, "speech": SPEECH}] * 2)),
        ("c.json", json.dumps([{"n": 1, "speech": SPEECH}] * 2)),
        ("c.parquet", writers.parquet([{"n": 1, "speech": SPEECH}] * 2)),
    ],
    ids=range(8),
)
def test_the_one_long_column_is_the_text(name, content, read, write):
    found = read(write(name, content))
    assert found.texts == [SPEECH] * 2
    assert "from 'speech'" in found.said[0]


@pytest.mark.parametrize(
    "content", [f"question;answer\n{SPEECH};{SPEECH}\n", f"a;{SPEECH}\nb;{SPEECH}\n"]
)
def test_two_long_columns_or_no_header_need_a_choice(content, read, write):
    with pytest.raises(WsdError, match="--text-field"):
        read(write("c.csv", content))


def test_a_table_of_12000_columns(read, write):
    rows = [[*(f"column{n}" for n in range(12_000)), "text"], ["0"] * 12_000 + ["a bank"]]
    assert read(write("c.csv", "".join(",".join(row) + "\n" for row in rows))).texts == ["a bank"]
