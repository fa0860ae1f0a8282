"""CSV and TSV with a header row."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.fields import document_of, find_fields, names_for
from wsd_dask.formats.corpus.reader import Chunk, Item, Reader, Settings, UnreadableError
from wsd_dask.formats.decoding import codec_name, detect_encoding
from wsd_dask.formats.tables import column_name, find_header

_QUOTED = r'"(?:[^"]++|"")*+'


class Delimited(Reader):
    """It has no `boundary`: a line end may lie within a quoted cell."""

    def __init__(self, head: bytes, settings: Settings) -> None:
        super().__init__(head, settings)
        head = head[: head.rfind(b"\n") + 1] or head
        encoding = settings.encoding or detect_encoding(head, settings.language)
        text = head.decode(codec_name(encoding), "replace")
        usual = names_for(settings)["text"]
        wanted = set(map(column_name, usual))
        header = find_header(text, lambda names: not wanted.isdisjoint(names))
        if header is None:
            raise UnreadableError(
                f"no header row has the column '{usual[0]}'; the file starts "
                f"with {text.strip()[:60]!r}. Name the column with --text-field."
            )
        try:
            fields = find_fields(tuple(header.names), settings)
        except LookupError as error:
            raise UnreadableError(str(error)) from None
        if header.names.count(fields["text"]) > 1:
            raise UnreadableError(f"two columns are named '{fields['text']}'. Rename one.")
        self.header = header
        self.columns = {role: header.names.index(name) for role, name in fields.items()}
        mark = re.escape(header.separator)
        # A quote that does not close its cell is taken as a character, as it is in most TSV.
        self.cell = re.compile(rf'(?: *({_QUOTED})" *|([^{mark}\n]*+))({mark}|\r?\n|\r?\Z)')
        mark = mark if mark.isascii() else ","
        cell = rf'(?> *{_QUOTED}(?:" *(?=[{mark}\r\n])|"? *\Z)|[^{mark}\n]*+)'
        self.row = re.compile(rf"{cell}(?:{mark}{cell})*+\r?\n".encode())

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return suffix in (".csv", ".tsv")

    def cut(self, data: bytes, at: int, start: int = 0) -> int | None:
        end = start
        while row := self.row.match(data, end):
            if (end := row.end()) > at:
                return end
        return None

    def read(self, chunk: Chunk) -> Iterator[Item]:
        width = len(self.header.names)
        for line, cells, is_unclosed in self._rows(chunk.data.decode()):
            if chunk.first_line + line <= self.header.line + 1 or not any(map(str.strip, cells)):
                continue
            if is_unclosed and self.header.separator != "\t":
                why = 'a double quote does not close its cell. Write each one inside a cell as "".'
                yield chunk.damage(line, why)
            elif len(cells) <= self.columns["text"] or any(map(str.strip, cells[width:])):
                why = (
                    f"the row has {len(cells)} cells, but the header has {width}. Check its quotes."
                )
                yield chunk.damage(line, why)
            elif not self._repeats_header(cells):
                values = {role: cells[at] for role, at in self.columns.items() if at < len(cells)}
                yield document_of(values, chunk, line, self.settings)

    def _repeats_header(self, cells: list[str]) -> bool:
        text = cells[self.columns["text"]]
        return len(text) < 50 and list(map(column_name, cells)) == self.header.names

    def _rows(self, text: str) -> Iterator[tuple[int, list[str], bool]]:
        """Each row's line and cells, and whether a quote in it was left open."""
        separator = self.header.separator
        cells: list[str] = []
        line, start, is_unclosed = 0, 0, False
        for match in self.cell.finditer(text):
            quoted, bare, end = match.groups()
            if quoted:
                cells.append(quoted[1:].replace('""', '"'))
            else:
                cells.append(bare if end == separator else bare.removesuffix("\r"))
                is_unclosed |= bare.startswith('"') and bare.count('"') % 2 == 1
            if end == separator:
                continue
            lines = text.count("\n", start, match.end())
            if lines > 1 and (rows := self._unquoted_rows(text[start : match.end()])):
                yield from ((line + below, row, False) for below, row in enumerate(rows))
            else:
                yield line, cells, is_unclosed
            cells, line, start, is_unclosed = [], line + lines, match.end(), False

    def _unquoted_rows(self, text: str) -> list[list[str]]:
        """TSV rows that seemed one, because one opened a quotation and a later one closed it."""
        width = len(self.header.names)
        if self.header.separator != "\t" or width == 1 or text.count("\t") < width:
            return []
        rows = [line.removesuffix("\r").split("\t") for line in text.rstrip("\n").split("\n")]
        return rows if all(len(row) == width for row in rows) else []
