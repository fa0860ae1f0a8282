"""HTML, TEI, and XML of no known kind: each file is a document."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.fields import kept_from
from wsd_dask.formats.corpus.markup import Element, Markup
from wsd_dask.formats.corpus.reader import Chunk, FormatReader, Parsed, ParsedDocument

_START = re.compile(rb"\s*<(?:\?xml|!doctype|html|TEI)", re.IGNORECASE)
_HTML = re.compile(r"<(?:!doctype\s+)?html\b", re.IGNORECASE)
_HTML_SUFFIX = re.compile(r"\.x?html?\b", re.IGNORECASE)
_DATE_META = ("article:published_time", "date", "dc.date", "dcterms.date", "pubdate")
# In order of preference. The date of <publicationStmt> is the edition's, and not the text's.
_TEI_DATED = ("creation", "correspdesc", "sourcedesc")
_TEI_READINGS = ("corr", "reg", "expan", "lem")


class Page(FormatReader):
    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        suffixes = (".html", ".htm", ".xhtml", ".xml", ".tei", ".sgml", ".sgm")
        return suffix in suffixes or bool(_START.match(head))

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        is_html = _HTML.search(chunk.text, 0, 2000) or _HTML_SUFFIX.search(chunk.origin.name)
        page = Markup(chunk.text, "html" if is_html else "xml")
        title = page.line(["title"])
        headers = page.find(["teiheader"])
        if headers:
            about = _describe_tei(page, headers[0])
            page.drop(page.find(["teiheader", "del", "fw"]))
            _choose_readings(page)
        else:
            about = _describe_page(page)
            page.drop(page.find(["title", "script", "style", "template", "iframe"]))
        try:
            date = iso_date(about.get("date", ""), self.settings.date_order)
        except ValueError:
            date = ""
        fields = kept_from(about, self.settings)
        yield ParsedDocument(chunk.origin.name, page.text(), title, date, fields)


def _describe_page(page: Markup) -> dict[str, str]:
    metas = (element.attributes for element in page.find(["meta"]))
    about = {m.get("name", m.get("property", "")).lower(): m.get("content", "") for m in metas}
    date = next((about[name] for name in _DATE_META if name in about), "")
    return {"source": about.get("og:site_name", "")} | about | {"date": date}


def _describe_tei(page: Markup, header: Element) -> dict[str, str]:
    about = {name: page.line([name], header) for name in ("author", "publisher", "pubplace")}
    titles = (
        title for title in page.find(["title"], header) if title.attributes.get("level") == "j"
    )
    about["source"] = next(map(page.text, titles), "")
    for part in (part for name in _TEI_DATED for part in page.find([name], header)):
        for date in page.find(["date"], part):
            given = (date.attributes.get(name) for name in ("when", "from", "notbefore"))
            return about | {"date": next(filter(None, given), page.text(date))}
    return about


def _choose_readings(page: Markup) -> None:
    """Of alternatives, such as a misspelling and its correction, keep the edited one."""
    for element in page.elements:
        if element.name in ("choice", "app") and element.children:
            edited = (child for child in element.children if child.name in _TEI_READINGS)
            chosen = next(edited, element.children[0])
            page.keep_only(chosen, element)
