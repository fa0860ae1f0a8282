import json
from dataclasses import replace

import pyarrow as pa
import pytest

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import is_instance_file, read_instances, write_instances
from wsd_dask.formats.records import Instance
from wsd_dask.formats.tags import write_tags

INSTANCES = [
    Instance(
        "007", "行", "去银行。", 2, 3, "hang2", ("去", "银行", "。"), ("v", "n", "w"), "d", "-1,1"
    ),
    Instance("=2", "bank.n", '  =The "banks",\nthey said\u2028', 8, 13),
    Instance(
        "3", "US", "the US army", 4, 6, "country", fields=(("date", "1998-03"), ("genre", "=x"))
    ),
]


@pytest.fixture
def read(tmp_path):
    def read(text, name="mine.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_instances([tmp_path / name])

    return read


def test_json_lines_keep_every_field(tmp_path):
    write_instances(tmp_path / "i.jsonl", INSTANCES)
    assert read_instances([tmp_path / "i.jsonl"]) == INSTANCES
    second = json.loads((tmp_path / "i.jsonl").read_bytes().splitlines()[1])
    assert list(second) == ["id", "word", "text", "start", "end"]


@pytest.mark.parametrize("name", ["i.csv", "i.tsv", "i.xlsx"])
def test_tables_keep_every_field_but_the_case_of_the_word(tmp_path, name):
    write_instances(tmp_path / name, INSTANCES)
    assert read_instances([tmp_path / name]) == [replace(i, word=i.word.lower()) for i in INSTANCES]


def test_a_mined_file_may_be_edited(tmp_path, read):
    write_instances(tmp_path / "i.csv", INSTANCES[:1])
    text = (tmp_path / "i.csv").read_text("utf-8")
    [edited] = read(text.replace("hang2", "Xíng").replace("去银行。", "去银行吧。"))
    assert (edited.sense, edited.text, edited.pieces) == ("xing2", "去银行吧。", None)
    with pytest.raises(WsdError, match="row 2: the offsets 2 to 3 hold '银', not '行'"):
        read(text.replace("去银行。", "我去银行。"))


def test_an_empty_mined_file_adds_nothing(tmp_path):
    for name in ("none.csv", "none.jsonl"):
        write_instances(tmp_path / name, [])
    write_instances(tmp_path / "i.jsonl", INSTANCES)
    assert read_instances(sorted(tmp_path.iterdir())) == INSTANCES


@pytest.mark.parametrize(
    "text",
    [
        "word,text,start,end,sense\nbank,Two banks [1] shut,4,9,firm",
        "word,text,start,end,sense\nbank,Two banks [1] shut,3.0,9.0,firm",
        "word,text,start,end,sense\nbank,Two banks [1] shut,,,firm",
        "word, text, start, end, sense\rbank, Two banks [1] shut, 4, 9, firm",
        "Checked\n\nLabel;Sentence;Word\r\n firm ; Two banks [1] shut ; BANK \r\n;;\r\n",
        "word\tsentence\tsense\nbank\tTwo [banks] [1] shut\tfirm",
        "word,sentence,sense\nbank,Two **banks** [1] shut,firm",
        "word,sentence,sense\nbank,Two <head>banks</head> [1] shut,firm",
    ],
)
def test_ways_to_point_at_the_target(read, text):
    assert read(text) == [Instance("bank.c775a41d448c", "bank", "Two banks [1] shut", 4, 9, "firm")]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_chinese_headers_marks_and_readings(read, tmp_path, encoding):
    text = "句子,拼音\n他们的效【率】很高，率先完成了任务。,lǜ\n这个比【率】不对,lu:4\n"
    found = [(i.word, i.start, i.sense) for i in read(text, encoding=encoding)]
    assert is_instance_file([tmp_path / "mine.csv"])
    assert found == [("率", 4, "lv4"), ("率", 3, "lv4")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("offsets", ["10,12", "13,15"])
def test_offsets_find_the_word_whichever_line_ends_they_counted(read, line_end, offsets):
    [found] = read(
        f'word,text,start,end\ngo,"a\nb\nc\nand go to",{offsets}\n'.replace("\n", line_end)
    )
    assert (found.text, found.start, found.end) == ("a\nb\nc\nand go to", 10, 12)


def test_with_no_word_to_go_by_offsets_count_the_cell_as_it_is(read):
    [found] = read('text,start,end\r\n"a\r\nb\r\nc\r\nand go to",13,15\r\n')
    assert found.word == "go"


def test_extra_fields_are_kept_and_dates_are_iso(read, capsys):
    [found] = read(
        '{"word": "a", "text": "a", "Date": "March 5, 1998", "meta": {"n": 2}}', "i.jsonl"
    )
    assert found.fields == (("date", "1998-03-05"), ("meta.n", "2"))
    table = "word,text,date\na,a,1/2/2020\n"
    assert read(table + "a,a,1/31/2020")[0].fields == (("date", "2020-01-02"),)
    assert read(table + "a,a,31/1/2020")[0].fields == (("date", "2020-02-01"),)
    assert read(table)[0].fields == (("date", "1/2/2020"),)
    assert "1/2/2020 read two ways" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"])
def test_a_concordance_reads_as_instances(tmp_path, suffix):
    tag = {"id": "bank:4:90", "word": "bank", "sense": "bank.2", "probability": 0.5}
    tag |= {"document": "d7", "start": 90, "end": 95, "sense_origin": "discovered"}
    tag |= {"left": '- a bank,\n"', "keyword": "Banks", "right": '" = [x]', "date": "2020-02-01"}
    write_tags(tmp_path / f"c{suffix}", [pa.Table.from_pylist([tag])])
    fields = ("document_start", "90"), ("document_end", "95")
    fields += ("tagged_probability", "0.5"), ("date", "2020-02-01")
    text = '- a bank,\n"Banks" = [x]'
    assert is_instance_file([tmp_path / f"c{suffix}"])
    assert read_instances([tmp_path / f"c{suffix}"]) == [
        Instance("bank:4:90", "bank", text, 11, 16, "bank.2", document="d7", fields=fields)
    ]


def test_a_concordance_after_a_spreadsheet(read):
    text = "ID;Word;Sense;Probability;Left;Keyword;Right\r\n"
    text += "b:1:4;bank;River;0,9;Café;bank;shut\r\n;;;\r\n"
    fields = (("tagged_probability", "0,9"),)
    assert read(text, encoding="cp1252") == [
        Instance("b:1:4", "bank", "Café bank shut", 5, 9, "River", fields=fields)
    ]


def test_a_json_array_reads_as_json_lines_do(read):
    record = '{"word": "bank", "text": "a bank"}'
    assert read(f"[\n {record}\n]", "i.json") == read(record, "i.jsonl")


def test_spellings_of_one_word_are_one_word(read):
    lines = '{"word": "Bank", "text": "a bank"}\n{"word": "BANK", "text": "a bank"}'
    assert [i.word for i in read(lines, "i.jsonl")] == ["bank", "bank"]


def test_a_word_keeps_a_spelling_that_folding_would_lose(read):
    found = read("text,sense\neine [Maßnahme],a\nEINE [MASSNAHME],a")
    assert [i.word for i in found] == ["Maßnahme", "Maßnahme"]


def test_a_phrase_and_an_unforeseen_form(read):
    found = read("word,text\ngive up,She gave up.\ngood,A [better] one\n")
    assert [i.text[i.start : i.end] for i in found] == ["gave up", "better"]


def test_letter_case_parts_senses_only_where_it_means_something(read):
    senses = ["Disc", "disc", "DISC", "disc", "REcord", "reCORD"]
    found = read("word,text,sense\n" + "".join(f"record,a record,{s}\n" for s in senses))
    assert [i.sense for i in found] == ["disc"] * 4 + senses[4:]


def test_a_bare_syllable_is_neutral_only_among_toned_ones(read):
    found = read("text,sense\n桌[上],shang\n[上]山,shàng\n[长]江,long\n[长]大,grow\n")
    assert [i.sense for i in found] == ["shang5", "shang4", "long", "grow"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("bank,a bank,2,2", "hold no word"),
        ("bank,a bank,2,7", "outside the text"),
        ("bank,a bank,-4,6", "outside the text"),
        ("bank,a bank,2,5", "inside a word"),
        ("bank,embankment,2,6", "inside a word"),
        ("bank,a bank!,6,7", "hold no word"),
        ("bank,a bank,2,", "'end' is empty"),
        ("bank,a bank,two,6", "'start' is 'two'"),
        ("bank,bank on a bank,,", "occurs 2 times"),
        ("bank,a shore,,", "occurs 0 times"),
        ("bank,[bank] on a [bank],,", "several marked words"),
        ("bank,,0,4", "text is missing"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(WsdError, match=f"mine.csv, row 3: .*{message}"):
        read(f"word,text,start,end\nbank,a bank,2,6\n{row}\n")


@pytest.mark.parametrize(
    "line",
    [
        "{broken",
        "[1]",
        r'{"word": "a", "text": "a \ud83d"}',
        '{"word": "a", "text": "a", "sense": [1, 2]}',
    ],
)
def test_a_bad_line_is_named(read, line):
    with pytest.raises(WsdError, match=r"i\.jsonl, line 3"):
        read(f'{{"word": "a", "text": "a"}}\n\n{line}', "i.jsonl")
