import csv
import zipfile
from datetime import date

import pyarrow as pa
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask.errors import WsdError
from wsd_dask.formats.tables import read_table, write_table

EXPECTED = [{"word": "café", "new_name": "a, b"}, {"word": "bank", "new_name": "shore"}]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "t.csv", ["word", "new name"])

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'word,new_name\ncafé,"a, b"\nbank,shore',
        "Word;New name\r\ncafé;a, b\r\n;\r\n\r\nbank;shore\r\n",
        "My senses, checked\n\nWORD\tNEW-NAME\t\ncafé\ta, b\t\nbank\tshore\n",
        'sep=,\n word , new name \n café , "a, b" \n word , new name \nbank, shore\n',
        ',word,new_name\n,"café","a, b"\n,bank,shore,,\n',
    ],
)
def test_tables_read_alike_however_saved(read, text, encoding):
    assert [cells for _, cells in read(text, encoding)] == EXPECTED


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    assert [number for number, _ in read('Title\nword,new_name\na,"b\nc"\n\nd,e\n')] == [3, 5]


def test_a_stray_quote_never_swallows_the_next_rows(read):
    rows = read('word\tnew_name\na\t"Hello, he said\nb\t"Yes" and no\nc\t6 feet 2"\n')
    assert [row["new_name"] for _, row in rows] == ['"Hello, he said', '"Yes" and no', '6 feet 2"']


def test_a_quotation_across_tsv_rows_does_not_join_them(read):
    rows = read('word\tnew_name\n"a\tb\nc"\td\n')
    assert [row["word"] for _, row in rows] == ['"a', 'c"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n", "no header row with the columns word, new name"),
        ("word,new_name\na,b,c\n", "row 2 has 3 cells"),
        ("word,new_name,Word\n", "two columns named 'word'"),
        ('word,new_name\na,"b, c\n', "row 2 has a double quote"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(WsdError, match=message):
        read(text)


def test_text_is_never_a_formula_but_numbers_stay_numbers(tmp_path):
    texts = ["=1+1", "+1", "-x", "@SUM(A1)", " =2", "\t=3", "＝4"]
    write_table(tmp_path / "t.csv", pa.table({"text": texts, "number": [-1] * len(texts)}))
    with open(tmp_path / "t.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [[f"'{text}", "-1"] for text in texts]


def test_a_workbook_reads_as_its_csv_would(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"default_date_format": "d/m/yy"}) as book:
        book.add_worksheet("Notes").write(0, 0, "See the next sheet")
        sheet = book.add_worksheet()
        for row, cells in {
            0: ["Title"],
            2: ["Word", "N", "Date"],
            3: ["'=a", 3, date(2020, 2, 1)],
        }.items():
            sheet.write_row(row, 1, cells)
    cells = {"word": "'=a", "n": "3", "date": "2020-02-01"}
    assert read_table(tmp_path / "t.xlsx", ["word"]) == [(4, cells)]
    (tmp_path / "t.xlsx").write_text("word")
    with pytest.raises(WsdError, match=r"t\.xlsx: it cannot be read as a workbook"):
        read_table(tmp_path / "t.xlsx", ["word"])


def test_a_workbook_holds_no_formula_or_link(tmp_path):
    texts = ["=1+1", "{=A1}", "007", "http://example.org"]
    write_table(tmp_path / "t.xlsx", [{"text": text} for text in texts])
    sheet = zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet
    assert [row["text"] for _, row in read_table(tmp_path / "t.xlsx", ["text"])] == texts


@pytest.mark.parametrize(
    ("column", "message"), [(pa.nulls(1 << 20), "1,048,576 rows"), (["a" * 40_000], "in row 2")]
)
def test_what_excel_cannot_hold_is_refused(tmp_path, column, message):
    with pytest.raises(WsdError, match=message):
        write_table(tmp_path / "t.xlsx", pa.table({"text": column}))
    assert not (tmp_path / "t.xlsx").exists()


@given(
    st.lists(st.tuples(*[st.text("a='\",;\n -", max_size=6)] * 2), max_size=5),
    st.sampled_from(["t.csv", "t.tsv", "t.xlsx"]),
)
def test_what_is_written_reads_back(tmp_path_factory, pairs, name):
    path = tmp_path_factory.mktemp("table") / name
    rows = [{"n": str(n), "x": x, "y": y} for n, (x, y) in enumerate(pairs)]
    write_table(path, rows, columns=["n", "x", "y"])
    trimmed = [{name: cell.strip() for name, cell in row.items()} for row in rows]
    assert [cells for _, cells in read_table(path, ["x", "y"])] == trimmed
