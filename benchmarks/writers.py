"""One corpus in every format, for the formats benchmark and the tests.

A document is a dict with ``id``, ``title``, ``date`` and ``text``.
"""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import textwrap
import zipfile
from html import escape

import pyarrow as pa
import pyarrow.parquet


def jsonl(documents):
    return "".join(json.dumps(document, ensure_ascii=False) + "\n" for document in documents)


def delimited(documents):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, ["id", "title", "date", "text"])
    writer.writeheader()
    writer.writerows(documents)
    return buffer.getvalue()


def lines(documents):
    return "".join(d["text"].replace("\n", " ") + "\n" for d in documents)


def paragraphs(documents):
    return "".join("\n".join(filter(str.strip, d["text"].split("\n"))) + "\n\n" for d in documents)


def sgml(documents):
    return "".join(
        f"<DOC>\n<DOCNO> {d['id']} </DOCNO>\n<DATE_TIME> {d['date']} </DATE_TIME>\n"
        f"<HEADLINE>\n{escape(d['title'])}\n</HEADLINE>\n"
        f"<TEXT>\n<P>\n{escape(d['text'], False)}\n</P>\n</TEXT>\n</DOC>\n"
        for d in documents
    )


def reuters(documents):
    return '<!DOCTYPE lewis SYSTEM "lewis.dtd">\n' + "".join(
        f'<REUTERS TOPICS="NO" NEWID="{d["id"]}">\n<DATE>{d["date"]}</DATE>\n<TEXT>&#2;\n'
        f"<TITLE>{escape(d['title'])}</TITLE><BODY>{escape(d['text'], False)}\n&#3;</BODY></TEXT>\n"
        "</REUTERS>\n"
        for d in documents
    )


def wikiextractor(documents):
    return "".join(
        f'<doc id="{d["id"]}" url="" title="{escape(d["title"])}">\n{escape(d["title"])}\n\n'
        f"{escape(d['text'], False)}\n\n</doc>\n"
        for d in documents
    )


def conllu(documents):
    parts = []
    for d in documents:
        parts.append(f"# newdoc id = {d['id']}\n# title = {d['title']}\n# date = {d['date']}\n")
        for words in _sentences(d):
            parts.append(f"# text = {' '.join(words)}\n")
            parts += (f"{n}\t{w}\t{w}\tX\tNN\t_\t0\tdep\t_\t_\n" for n, w in enumerate(words, 1))
            parts.append("\n")
    return "".join(parts)


def vertical(documents):
    parts = []
    for d in documents:
        parts.append(f'<text id="{d["id"]}" title="{escape(d["title"])}" date="{d["date"]}">\n')
        for words in _sentences(d):
            parts += ("<s>\n", *(f"{w}\tNN\t{w}\n" for w in map(escape, words)), "</s>\n")
        parts.append("</text>\n")
    return "".join(parts)


def word_pos(documents):
    return "".join(
        f"19980101-01-{number % 1000:03}-001/m  {'/n  '.join(words)}/n\n"
        for number, d in enumerate(documents)
        for words in _sentences(d)
    )


def numbered(documents):
    return "".join(f"{n}\t{' '.join(d['text'].split())}\n" for n, d in enumerate(documents, 1))


def nexis(documents):
    """The classic layout."""
    return "Download Request: All Documents\nTerms: (bank)\n\n" + "".join(
        f"\n{n:>20} of {len(documents)} DOCUMENTS\n\n\n{'The Daily Planet':>40}\n\n"
        f"{d['date']:>40}\n\n{d['title']}\n\nBYLINE: A Reporter\n\nLENGTH: 9 words\n\n"
        f"{d['text']}\n\nLOAD-DATE: May 1, 2021\n\nLANGUAGE: ENGLISH\n\n"
        f"{'Copyright 2020 Planet Ltd':>45}\n{'All Rights Reserved':>42}\n\n"
        for n, d in enumerate(documents, 1)
    )


def nexis_uni(documents):
    """The present layout, to be saved as Word, RTF or PDF."""
    cover = "".join(f"{n}. {d['title']}\nClient/Matter: -None-\n" for n, d in enumerate(documents))
    return f"Date and Time: May 1, 2021\nJob Number: 1\nDocuments (9)\n{cover}" + "".join(
        f"{d['title']}\nThe Daily Planet\n{d['date']}\nCopyright 2020 Planet Ltd\n"
        f"Length: 9 words\nByline: A Reporter\nBody\n{d['text']}\n"
        "Classification\nLanguage: ENGLISH\nLoad-Date: May 1, 2021\nEnd of Document\n"
        for d in documents
    )


def html(text):
    body = "".join(f"<p>{escape(line)}</p>\n" for line in text.split("\n"))
    return f"<!doctype html><html><title>A page</title><body>{body}</body></html>".encode()


def tei(text):
    body = "".join(f"<p>{escape(line)}<lb/></p>\n" for line in text.split("\n"))
    return f"<TEI><teiHeader><title>A text</title></teiHeader><text>{body}</text></TEI>".encode()


def word(text):
    import docx

    document, buffer = docx.Document(), io.BytesIO()
    for line in text.split("\n"):
        document.add_paragraph(line)
    document.save(buffer)
    return buffer.getvalue()


def rtf(text):
    def spelled(character):
        if character.isascii():
            return {"\n": "\\par\n", "\\": "\\\\", "{": "\\{", "}": "\\}"}.get(character, character)
        return "".join(
            f"\\u{half}?" for half in memoryview(character.encode("utf-16-le")).cast("h")
        )

    return f"{{\\rtf1\\ansi\\ansicpg1252 {''.join(map(spelled, text))}}}".encode()


def pdf(text, lines_on_page=50):
    """Lines of Helvetica, which has the characters of Windows-1252."""
    wrap = textwrap.TextWrapper(90, break_on_hyphens=False).wrap
    rows = [row for line in text.split("\n") for row in wrap(line)]
    shown = [f"<{row.encode('cp1252', 'replace').hex()}> Tj T*" for row in rows]
    starts = range(0, len(shown), lines_on_page)
    pages = (" ".join(shown[start : start + lines_on_page]) for start in starts)
    return pdf_of_pages([f"BT /F 10 Tf 14 TL 40 780 Td {page} ET" for page in pages])


def pdf_of_pages(drawings):
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    kids = " ".join(f"{3 + 2 * page} 0 R" for page in range(len(drawings)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(drawings)} /MediaBox [0 0 595 842] "
        f"/Resources << /Font << /F {font} >> >> >>",
    ]
    for drawing in drawings:
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode()


def excel(sheets):
    """Rows of cells, for each sheet's name."""
    import xlsxwriter

    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "default_date_format": "dd/mm/yy"}
    with xlsxwriter.Workbook(buffer, options | {"strings_to_urls": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def parquet(documents, rows_in_group=1000):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pa.Table.from_pylist(documents), buffer, rows_in_group)
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def _sentences(document):
    return filter(None, map(str.split, document["text"].split("\n")))


# Name: the writer, the file's name, and the value of --split.
TEXT_FORMATS = {
    "jsonl": (jsonl, "corpus.jsonl", "file"),
    "csv": (delimited, "corpus.csv", "file"),
    "lines": (lines, "corpus.txt", "line"),
    "paragraphs": (paragraphs, "corpus.txt", "paragraph"),
    "sgml": (sgml, "corpus", "file"),
    "reuters": (reuters, "corpus.sgm", "file"),
    "wikiextractor": (wikiextractor, "wiki_00", "file"),
    "conllu": (conllu, "corpus.txt", "file"),
    "vertical": (vertical, "corpus.txt", "file"),
    "word-pos": (word_pos, "corpus.txt", "file"),
    "numbered": (numbered, "corpus.txt", None),
}
# The writer of one text, for each ending.
DOCUMENT_FORMATS = {
    "html": html,
    "xml": tei,
    "md": str.encode,
    "docx": word,
    "rtf": rtf,
    "pdf": pdf,
}
COMPRESSORS = {
    "gz": lambda data: gzip.compress(data, 1),
    "bz2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
