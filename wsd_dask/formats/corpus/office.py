"""Word, PDF, RTF and Excel files, through the libraries of the ``office`` extra."""

import io
import re
import threading
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.delimited import Delimited
from wsd_dask.formats.corpus.fields import SAMPLE_ROWS
from wsd_dask.formats.corpus.listing import suffix_of
from wsd_dask.formats.corpus.nexis import Nexis
from wsd_dask.formats.corpus.reader import (
    Choice,
    Chunk,
    Damage,
    Origin,
    Parsed,
    ReadingSettings,
    UnreadableError,
)
from wsd_dask.formats.corpus.text import PlainText
from wsd_dask.formats.decoding import MAX_TEXT_BYTES
from wsd_dask.formats.streams import HEAD_BYTES, READ_ERRORS, explain
from wsd_dask.formats.tables import as_csv, is_workbook, office_library, workbook_sheets

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_KINDS = {".pdf": "PDF", ".docx": "Word", ".docm": "Word", ".rtf": "RTF", ".xlsx": "Excel"}
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A text box is saved twice, for old and new versions of Word, and moved text in both its places.
_REPEATS = ("{*}Fallback", f"{_WORD}moveFrom", f"{_WORD}del", f"{_WORD}rt")
_HYPHEN_AT_LINE_END = re.compile("[\x02\ufffe]\n?")
_WITHIN_CHINESE = re.compile(
    "(?<=[\u2e80-\u2fdf\u3400-\u9fff]) ?\n(?=[\u2e80-\u2fdf\u3400-\u9fff])"
)
_BLANK_LINES = re.compile("\n{3,}")
_RTF_CODE_PAGE = re.compile(rb"\\ansicpg(\d+)")
_PDFIUM = threading.Lock()  # It allows one thread at a time.


def office_kind(name: str, head: bytes) -> str | None:
    """ "PDF", "Word", "RTF" or "Excel", also for a file that only claims to be one."""
    suffix = suffix_of(name)
    if head.startswith(b"%PDF-"):
        return "PDF"
    if head.startswith(b"{\\rtf"):
        return "RTF"
    if head.startswith((_ZIP, _OLE)) and is_workbook(f"a{suffix}"):
        return "Excel"
    if head.startswith(_ZIP) and suffix == ".doc":
        return "Word"
    return _KINDS.get(suffix)


@dataclass(frozen=True)
class UnparsedOfficeFile:
    data: bytes
    kind: str
    origin: Origin
    settings: ReadingSettings

    @property
    def size(self) -> int:
        return len(self.data)

    def parse(self) -> Iterator[Parsed]:
        path = self.origin.path
        try:
            _check_unpacked_size(self.data)
            yield from self._sheets() if self.kind == "Excel" else self._prose()
        except UnreadableError as error:
            yield Damage(f"{path}: {error}")
        except READ_ERRORS as error:
            yield Damage(f"{path}: {explain(error)}")

    def _prose(self) -> Iterator[Parsed]:
        path = self.origin.path
        if self.kind == "PDF":
            text, scanned = _pdf_text(self.data)
            if scanned:
                pages = ", ".join(map(str, scanned[:10])) + ", ..." * (len(scanned) > 10)
                yield Damage(f"{path}, page {pages}: a picture with no text.", harmless=True)
        else:
            text = _word_text(self.data) if self.kind == "Word" else _rtf_text(self.data)
        data = text.encode(errors="replace")
        settings = self.settings._replace(split=self.settings.split or "file")
        is_nexis = Nexis.recognizes("", data[:HEAD_BYTES]) and settings.format in (None, "nexis")
        yield Choice(Nexis.choice if is_nexis else f"Read as {self.kind}", path)
        yield from (Nexis if is_nexis else PlainText)(data, settings).read(Chunk(data, self.origin))

    def _sheets(self) -> Iterator[Parsed]:
        office_library("python_calamine")  # Its absence is no damage to the file.
        try:
            sheets = workbook_sheets(self.data)
        except WsdError as error:
            raise UnreadableError(str(error)) from None
        for sheet, rows in sheets.items():
            part = f"/{sheet}" if len(sheets) > 1 else ""
            origin = Origin(self.origin.path + part, self.origin.name + part)
            first = ([cell.replace("\n", " ") for cell in row] for row in rows[:SAMPLE_ROWS])
            try:
                table = Delimited(as_csv(first).encode(), self.settings._replace(encoding="utf-8"))
                if table.choice and len(table.header.names) == 1 and len(sheets) > 1:
                    raise UnreadableError("it seems to hold notes. If not, give --text-field.")
            except UnreadableError as error:
                # Workbooks often hold notes or a codebook beside the texts.
                yield Damage(f"{origin.path}: {error}", harmless=True)
                continue
            yield Choice(table.choice or "Read as Excel", self.origin.path)
            numbered = ((number, row, False) for number, row in enumerate(rows))
            yield from table.read_rows(numbered, Chunk(b"", origin, unit="row"))


def _check_unpacked_size(data: bytes) -> None:
    if data.startswith(_ZIP):
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(entry.file_size for entry in entries) > MAX_TEXT_BYTES:
            raise UnreadableError(
                f"it unpacks to over {MAX_TEXT_BYTES >> 20} MB. Save it as text or CSV."
            )


def _pdf_text(data: bytes) -> tuple[str, list[int]]:
    """The text, and the numbers of the pages that hold nothing but pictures."""
    pdfium = office_library("pypdfium2")
    texts, scanned = [], []
    try:
        with _PDFIUM, pdfium.PdfDocument(data) as document:
            for number, page in enumerate(document, 1):
                texts.append(page.get_textpage().get_text_range().strip())
                if not texts[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number)
                page.close()
    except pdfium.PdfiumError as error:
        raise UnreadableError(f"it is no PDF, or is damaged or locked ({error})") from None
    if not any(texts):
        raise UnreadableError("it has no text, and is probably a scan. Run OCR on it first.")
    text = _HYPHEN_AT_LINE_END.sub("-\n", "\n".join(texts).replace("\r\n", "\n"))
    return _WITHIN_CHINESE.sub("", text), scanned


def _word_text(data: bytes) -> str:
    """The body with its tables and text boxes, then the notes, with tracked changes accepted."""
    docx = office_library("docx")
    try:
        document = docx.Document(io.BytesIO(data))
        parts = (link.target_part for link in document.part.rels.values() if not link.is_external)
        notes = [docx.oxml.parse_xml(p.blob) for p in parts if p.partname.endswith("notes.xml")]
    except (KeyError, ValueError, zipfile.BadZipFile, etree.XMLSyntaxError):
        raise UnreadableError(
            "it is no Word document, or is damaged or locked. Save it again as .docx."
        ) from None
    pieces = []
    for root in (document.element, *notes):
        etree.strip_elements(root, *_REPEATS)
        for element in root.iter(f"{_WORD}p", f"{_WORD}r"):
            pieces.append("\n\n" if element.tag == f"{_WORD}p" else element.text)
    return _BLANK_LINES.sub("\n\n", "".join(pieces)).strip()


def _rtf_text(data: bytes) -> str:
    striprtf = office_library("striprtf.striprtf")
    if not data.startswith(b"{\\rtf") or not data.rstrip(b"\0 \r\n").endswith(b"}"):
        raise UnreadableError("it is no RTF file, or is cut short. Save it again.")
    declared = _RTF_CODE_PAGE.search(data, 0, 1000)
    encoding = f"cp{declared[1].decode()}" if declared else "cp1252"
    try:
        text = striprtf.rtf_to_text(data.decode(encoding), encoding)
    except LookupError:
        raise UnreadableError(f"its encoding {encoding} is unknown. Save it as .docx.") from None
    # A character beyond 16 bits is written as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _BLANK_LINES.sub("\n\n", text.replace("\n", "\n\n")).strip()
