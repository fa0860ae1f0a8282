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
}
COMPRESSORS = {
    "gz": lambda data: gzip.compress(data, 1),
    "bz2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
