import json

import pytest

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.slashed import parse_line

REGULAR = '{"id": "a", "text": "one", "date": "2020-01-05"}\n'


# With many regular lines before it, a record meets Arrow's parser first.
@pytest.mark.parametrize("before", [0, 2000])
@pytest.mark.parametrize(
    ("line", "id", "text", "date"),
    [
        ('{"id": 7, "text": " a\\r\\nb "}', "7", " a\r\nb ", ""),
        ('{"text": "x", "date": 1578182400000}', "c.jsonl:{}", "x", "2020-01-05"),
        ('{"id": "", "text": "x", "date": "5 Jan 2020"}', "c.jsonl:{}", "x", "2020-01-05"),
        ('{"id": "b", "text": null, "date": "2020"}', "b", "", "2020"),
        ('{"id": "b", "text": "x\\ud83dy", "date": ""}', "b", "x\ufffdy", ""),
        ('{"id": "b", "text": "x\\udc00y", "date": ""}', "b", "x\ufffdy", ""),
        ('{"ID": "b", "Text": "x", "meta": {"id": [1]}}', "b", "x", ""),
        ('\ufeff{"id": "b", "text": "x\ty"}', "b", "x\ty", ""),
    ],
)
def test_irregular_json(before, line, id, text, date, read, write):
    found = read(write("c.jsonl", f"{REGULAR * before}\n{line}"))
    assert len(found.ids) == before + 1
    assert (found.ids[-1], found.texts[-1], found.dates[-1]) == (id.format(before + 2), text, date)


@pytest.mark.parametrize("before", [1, 2000])
@pytest.mark.parametrize(
    "line", ['{"text": "cut', "null", "[1]", '{"txt": "a"}', '{"text": ["a"]}']
)
def test_a_bad_json_line_is_named_or_skipped(before, line, read, write):
    path = write("c.jsonl", f"{REGULAR * before}{line}\n{REGULAR}")
    for block_bytes in (20_000, 1 << 20):
        with pytest.raises(WsdError, match=f"c.jsonl, line {before + 1}: .*--skip-bad"):
            read(path, block_bytes=block_bytes)
    found = read(path, skip_bad=True)
    assert (len(found.ids), len(found.left_out)) == (before + 1, 1)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_list(indent, read, write):
    text = json.dumps([{"text": "a"}, {"text": "b", "id": 5}], indent=indent)
    assert read(write("c.json", text)).ids == ["c.json:1", "5"]
    with pytest.raises(WsdError, match="cut short"):
        read(write("c.json", text[:-1]))


def test_chosen_fields(read, write):
    path = write("c.jsonl", '{"Story": "a", "text": "no", "key": 3, "day": "2020/1/5"}')
    found = read(path, text_field="story", id_field="key", date_field="day")
    assert (found.ids, found.texts, found.dates) == (["3"], ["a"], ["2020-01-05"])
    with pytest.raises(WsdError, match=r"no field 'kee' among Story, text.*--id-field"):
        read(path, id_field="kee")


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"a, ""b"""\n2,c\n',
        'Export of May\r\n\r\n ID ;Text\r\n1;"a, ""b"""\r\n;\r\n\r\nid;text\r\n2;c',
        'id\ttext\r1\ta, "b"\r2\tc\r',
    ],
)
def test_tables_as_people_save_them(content, read, write):
    found = read(write("c.csv", content))
    assert (found.ids, found.texts) == (["1", "2"], ['a, "b"', "c"])


def test_excel_for_mac_ends_rows_with_cr_and_lines_in_a_cell_with_lf(read, write):
    path = write("c.csv", "text,id\r" + '"a\nb",1\r' * 50)
    assert read(path, block_bytes=100).texts == ["a\nb"] * 50


def test_quotation_marks_in_tsv_do_not_join_rows(read, write):
    found = read(write("c.tsv", 'id\ttext\n1\t"So it began\n2\tand ended."\n3\t"No," she said\n'))
    assert found.texts == ['"So it began', 'and ended."', '"No," she said']


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.csv", 'id,text\n1,"a\nb"\n2,c,d\n', "line 4: the row has 3 cells"),
        ("c.csv", 'id,text\n1,a\n2,"cut off', "line 3: a double quote"),
        ("c.csv", "id,story\n1,a\n", "--text-field"),
        ("c.csv", "text,date\na,01/02/2024\n", "line 2: .*--date-order"),
        (
            "c",
            "<DOC>\n<TEXT>a</TEXT>\n</DOC>\n<DOC>\n<TEXT>b",
            "line 4: this <DOC> is never closed",
        ),
        ("c", "<DOC>\n<TEXT>a</TEXT>\n</DOC>\n<TEXT>b</TEXT></DOC>", "line 4: this text is in no"),
        ("c.conllu", "# text = a b\n1\ta" + "\t_" * 8 + "\n2\tb\n", "line 3: a word needs 10"),
        ("c.parquet", b"PAR1\x15 cut short", "c.parquet: it is damaged"),
        ("c.txt", bytes(range(32)) * 9, "c.txt: it is "),
    ],
)
def test_damage_is_named(name, content, message, read, write):
    with pytest.raises(WsdError, match=message):
        read(write(name, content))


def test_plain_text_is_unchanged_and_ids_give_the_line(read, write):
    text = "\n one\r\ntwo\r\n\r\n\r\nthree\n"
    path = write("c.txt", text)
    assert read(path).texts == [text]
    assert read(path, split="line").ids == ["c.txt:2", "c.txt:3", "c.txt:6"]
    found = read(path, split="paragraph")
    assert (found.ids, found.texts) == (["c.txt:2", "c.txt:6"], [" one\r\ntwo", "three"])


def test_entities_in_plain_text_go_but_offsets_hold(read, write):
    source = "&nbsp&nbspbank r&eacute;sum&eacute; don&#39;t AT&T &amp; river"
    [text] = read(write("c.txt", source)).texts
    assert text.split() == ["bank", "résumé", "don't", "AT&T", "&", "river"]
    assert [text.index(w) for w in ("bank", "river")] == [
        source.index(w) for w in ("bank", "river")
    ]


def test_segmented_chinese_keeps_its_words_beside_running_text(read, write):
    found = read(
        write("c.txt", "我们 在 银行 工作\n本报记者 王小明 李大为报道"), language="zh", split="line"
    )
    assert found.texts == ["我们在银行工作", "本报记者 王小明 李大为报道"]
    assert found.pieces == [["我们", "在", "银行", "工作"], None]


def test_pku_paragraphs_group_into_dated_articles(read, write):
    lines = ["001-001/m  [中国/ns  银行{hang2}/n]nt", "001-002/m  好/a", "002-001/m  //w  [/w"]
    found = read(
        write("c.txt", "".join(f"19980131-01-{line}\n\n" for line in lines)), language="zh"
    )
    assert found.ids == ["19980131-01-001", "19980131-01-002"]
    assert found.texts == ["中国银行\n好", "/["]
    assert (found.dates[0], found.tags[0]) == ("1998-01-31", ["ns", "n", "x", "a"])
    assert parse_line("为{ wei4 }/p 1\\/2/CD") == ("", [("为", "p", "wei4"), ("1/2", "CD", "")])


def test_english_is_rebuilt_from_its_tokens(read, write):
    rows = [("1-2", "Don't", "_"), ("1", "Do", "_"), ("2", "n't", "_"), ("2.1", "x", "_")]
    rows += [("3", "go", "SpaceAfter=No"), ("4", ".", "_")]
    conllu = "".join("\t".join([n, form, *"_" * 7, misc]) + "\n" for n, form, misc in rows)
    vertical = "<s>\nDo\tV\nn't\tR\ng\tV\n<g/>\no\tV\n.\tP\n</s>\n"
    for content in (conllu, vertical, "Do/VB n't/RB go/VB ./."):
        assert read(write("c.txt", content)).texts == ["Don't go."]


def test_declared_entities_are_never_expanded(read, write):
    secret = write("secret", "password")
    declarations = (
        f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY lol "ha"><!ENTITY big "&lol;">'
    )
    page = f'<?xml version="1.0"?><!DOCTYPE a [{declarations}]><a>one &file; &big; t&#119;o</a>'
    assert read(write("c.xml", page)).texts[0].split() == ["one", "two"]


def test_a_web_page(read, write):
    page = "<html><title>T</title><script>var a</script><p>o<b>n</b>e<br>two<!-- no --> 1 < 2</p>"
    found = read(write("c.html", page))
    assert (found.titles, found.texts[0].split()) == (["T"], ["one", "two", "1", "<", "2"])


@pytest.mark.parametrize(
    "written",
    [
        "1998-03-15T23:00:00Z", "1998/3/15", "19980315", "１９９８年３月１５日",
        "15.03.1998", "3/15/98",
        "15/03/1998 16:37", "15-MAR-1998 15:01:01.79", "March 15th, 1998", "Sun, 15 Mar 1998 10:00",
        "Sun Mar 15 10:00:00 +0000 1998", "889920000", "889920000000", "35869",
    ],
)  # fmt: skip
def test_date_spellings(written):
    assert iso_date(written) == "1998-03-15"


def test_partial_and_ambiguous_dates():
    assert [*map(iso_date, ["1998", "March 1998", "1998-3", "n/a"])] == [
        "1998",
        *["1998-03"] * 2,
        "",
    ]
    assert [iso_date("1/2/2024", order) for order in ("dmy", "mdy")] == ["2024-02-01", "2024-01-02"]
