import io
import sys
from datetime import date

import docx
import pytest

from benchmarks import writers
from wsd_dask.errors import WsdError

PICTURE = "BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 00> EI"
WORDS = "BT /F 10 Tf 40 780 Td (the bank) Tj ET"


@pytest.mark.parametrize("suffix", writers.DOCUMENT_FORMATS)
def test_one_text_in_every_format(suffix, invent, read, write):
    text = "\n".join(document["text"] for document in invent(30))
    data = writers.DOCUMENT_FORMATS[suffix](text)
    for path in write(f"a.{suffix}", data), write("a.zip", writers.zipped({f"a.{suffix}": data})):
        assert [each.split() for each in read(path).texts] == [text.split()]


def test_rtf_beyond_its_code_page(read, write):
    assert read(write("a.doc", writers.rtf("银行 𠮷")), language="zh").texts == ["银行 𠮷"]
    data = rb"{\rtf1\ansi\ansicpg1251 \'e1\'e0\'ed\'ea}"
    assert read(write("a.rtf", data), language="ru").texts == ["банк"]


def test_word_with_tables_and_tracked_changes(read, write):
    document, buffer = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("ri")
    paragraph.add_run("ver ").bold = True
    for change, text in (("w:del", "shore"), ("w:ins", "bank")):
        mark = docx.oxml.OxmlElement(change)
        mark.append(paragraph.add_run(text).element)
        paragraph._element.append(mark)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("a", "b"), strict=True):
        cell.text = text
    document.save(buffer)
    assert read(write("a.docx", buffer.getvalue())).texts == ["river bank\n\na\n\nb"]


def test_a_pdf_keeps_the_hyphen_of_a_broken_word(read, write):
    assert read(write("a.pdf", writers.pdf("an invest-\nment bank"))).texts == [
        "an invest-\nment bank"
    ]


def test_scanned_pages_are_named(read, write):
    with pytest.raises(WsdError, match=r"scan\.pdf: it has no text.*OCR"):
        read(write("scan.pdf", writers.pdf_of_pages([PICTURE])))
    found = read(write("part.pdf", writers.pdf_of_pages([WORDS, "", PICTURE])))
    assert found.texts[0].strip() == "the bank"
    assert "part.pdf, page 3: a picture" in found.left_out[0]


def test_a_workbook(read, write):
    news = [["Export"], [], ["Date", "Text", "Page"], [date(2020, 1, 2), "a\nb", 3], [], ["", "c"]]
    path = write(
        "a.xlsx",
        writers.excel({"Notes": [["Notes"], ["Exported from the archive in May"]], "News": news}),
    )
    found = read(path, keep_field="page")
    assert (found.ids, found.texts) == (["a.xlsx/News:4", "a.xlsx/News:6"], ["a\nb", "c"])
    assert (found.dates, found.page) == (["2020-01-02", ""], ["3", ""])
    assert "a.xlsx/Notes: it seems to hold notes" in found.left_out[0]


SAMPLES = {
    "docx": (writers.word("a bank"), "docx"),
    "pdf": (writers.pdf("a bank"), "pypdfium2"),
    "rtf": (writers.rtf("a bank"), "striprtf.striprtf"),
    "xlsx": (writers.excel({"A": [["text"], ["a bank"]]}), "python_calamine"),
}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_damage_is_named(suffix, read, write):
    data, _ = SAMPLES[suffix]
    for content in (data[: len(data) // 2], b"<html>Not found</html>"):
        with pytest.raises(WsdError, match=rf"a\.{suffix}: .*--skip-bad"):
            read(write(f"a.{suffix}", content))


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_missing_library_is_no_damage(suffix, read, write, monkeypatch):
    data, library = SAMPLES[suffix]
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(WsdError, match=r"pip install .*\[office\]"):
        read(write(f"a.{suffix}", data), skip_bad=True)


@pytest.mark.parametrize(
    ("layout", "suffix"),
    [
        *((writers.nexis, suffix) for suffix in ("txt", "docx", "rtf")),
        *((writers.nexis_uni, suffix) for suffix in ("txt", "docx", "rtf", "pdf")),
    ],
)
def test_a_nexis_export(layout, suffix, invent, read, write):
    documents = invent(4)
    documents[1]["text"] += "\n\nNOTES: the text goes on\n\nOBAMA: and on"
    data = writers.DOCUMENT_FORMATS.get(suffix, str.encode)(layout(documents))
    found = read(write(f"export.{suffix}", data), keep_field="byline")
    assert [*zip(found.titles, found.dates, map(str.split, found.texts), strict=True)] == [
        (d["title"], d["date"], d["text"].split()) for d in documents
    ]
    assert {*zip(found.source, found.byline, strict=True)} == {("The Daily Planet", "A Reporter")}


def test_a_german_nexis_export(read, write):
    parts = ["Dokument 1 von 1", "Die Zeitung", "Freitag 6. März 2020", "Titel", "LÄNGE: 2 Wörter"]
    parts += ["Die Bank", "UPDATE: 7. März 2020", "SPRACHE: GERMAN", "Copyright 2020 Verlag"]
    found = read(write("a.TXT", "\r\n\r\n".join(parts)), language="de")
    assert (found.texts, found.titles, found.dates) == (["Die Bank"], ["Titel"], ["2020-03-06"])


@pytest.mark.parametrize(
    ("name", "first"),
    [("txt", ("2010-01-11", "Guardian.com")), ("docx", ("2019-07-01", "The Guardian(London)"))],
)
def test_real_nexis_exports(name, first, shared, read):
    found = read(shared / "formats" / f"nexis_export.{name}", keep_field="length")
    assert len(found.ids) == len(found.titles) == 10
    assert (found.dates[0], found.source[0]) == first
    assert found.length[0] == f"{len(found.texts[0].split())} words"
    for boilerplate in ("all rights reserved", "load-date", "length:", "end of document"):
        assert boilerplate not in "".join(found.texts).lower()
