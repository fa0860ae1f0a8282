"""Word lists, target lists and pair lists, however they were typed or saved."""

import re
from collections.abc import Callable
from pathlib import Path

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.tables import TABLE_SUFFIXES, column_name, split_rows, table_text, unguard
from wsd_dask.language import get_language
from wsd_dask.language.spelling import normalize, plain

_WORD_COLUMN = re.compile(
    r"(first_|second_|stop_?|target_)?(word|target|form|pair|lemma)s?(_?\d|_[a-d])?"
)
_NOTE_COLUMN = re.compile(r"(count|freq|frequency|id|rank|note|comment)s?(_?\d)?|")
_TITLE_ROWS = 5

WordLines = list[tuple[int, list[str]]]
"""Each line's number and words."""


def read_words(
    location: str | Path, *, encoding: str | None = None, language: str | None = None
) -> list[str]:
    """A stop list: normalized words, between any blanks or separators. It may be empty."""
    rows = _untitled(
        _rows(location, encoding, language, comments="#|"), location
    )  # | is Snowball's
    return list(dict.fromkeys(word for _, cells in rows for word in " ".join(cells).split()))


def read_targets(
    location: str | Path, *, encoding: str | None = None, language: str | None = None
) -> list[list[str]]:
    """The forms of the target on each line, spelled as headwords. A form may be several words."""
    headword = get_language(language or "en").headword
    targets = dict.fromkeys(
        tuple(dict.fromkeys(map(headword, cells)))
        for _, cells in _rows(location, encoding, language, spell=plain)
    )
    if not targets:
        raise WsdError(f"{location} lists no words. Put one target on each line.")
    return [list(forms) for forms in targets]


def read_pairs(
    location: str | Path, *, encoding: str | None = None, language: str | None = None
) -> list[tuple[str, ...]]:
    """The two or more normalized words on each line."""
    pairs: dict[frozenset[str], tuple[str, ...]] = {}
    for number, cells in _untitled(_rows(location, encoding, language), location):
        words = tuple(cells if len(cells) > 1 else _split_pair(cells[0]))
        if len(set(words)) < max(len(words), 2):
            raise WsdError(
                f"{location}, line {number} needs two or more different words, "
                f"but has '{' '.join(words)}'. Start a title or a note with #."
            )
        pairs.setdefault(frozenset(words), words)
    if not pairs:
        raise WsdError(f"{location} lists no pairs. Put two words on each line.")
    return list(pairs.values())


def _split_pair(cell: str) -> list[str]:
    """A hyphen parts the words of ``banana-moon``, but not of ``e-mail letter``."""
    parts = re.split(r" ?[/+] ?| [-–] ", cell)
    return parts if len(parts) > 1 else re.findall("[^ ]+" if " " in cell else "[^-–]+", cell)


def _untitled(rows: WordLines, location: str | Path) -> WordLines:
    """Without the first line, if it alone is a phrase, and is long or set off by a blank line."""
    blanks = [cells[0].count(" ") if len(cells) == 1 else 0 for _, cells in rows]
    if len(rows) < 3 or not blanks[0] or any(blanks[1:]):
        return rows
    if blanks[0] == 1 and rows[1][0] == rows[0][0] + 1:
        return rows
    announce(f"Line {rows[0][0]} of {location} is taken as a title.")
    return rows[1:]


def _rows(
    location: str | Path,
    encoding: str | None,
    language: str | None,
    *,
    comments: str = "#",
    spell: Callable[[str], str] = normalize,
) -> WordLines:
    """Each line's number and words, without comments, a header or what stands above one."""
    text = table_text(location, encoding=encoding, language=language)
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        line = re.sub(r"[\t;|、]", ",", re.sub(rf'(^"?|\s)[{comments}].*', "", spell(line)))
        cells = [cell for row in split_rows(line, ",") for cell in row.cells]
        cells = [" ".join(unguard(cell).split()) for cell in cells]
        if any(cells) and not cells[0].lower().startswith("sep="):
            rows.append((number, cells))
    is_table = Path(location).suffix.lower() in TABLE_SUFFIXES
    for index, (number, cells) in enumerate(rows[:_TITLE_ROWS]):
        is_top = all(" " in "".join(above) for _, above in rows[:index])
        if columns := _word_columns(cells, may_be_bare=is_table and is_top):
            announce(f"Line {number} of {location} is taken as a header.")
            is_wanted = [*columns, *[True] * max(len(cells) for _, cells in rows)]
            rows = [
                (number, [cell for cell, keep in zip(cells, is_wanted, strict=False) if keep])
                for number, cells in rows[index + 1 :]
            ]
            break
    return [(number, list(filter(None, cells))) for number, cells in rows if any(cells)]


def _word_columns(cells: list[str], may_be_bare: bool) -> list[bool] | None:
    """If this row is a header, which of its columns hold words."""
    names = [column_name(cell) for cell in cells]
    is_word = [bool(_WORD_COLUMN.fullmatch(name)) for name in names]
    notes = [name for name in names if name and _NOTE_COLUMN.fullmatch(name)]
    if not any(is_word) or sum(is_word) + len(notes) + names.count("") < len(names):
        return None
    # "word" and "form, forms" are fair targets, so only the top of a table makes them a header.
    is_plain = not notes and not any(re.search(r"[\d_]|stop", name) for name in names)
    stems = {name.removesuffix("s") for name in names if name}
    if is_plain and len(stems) == 1 and not (may_be_bare and sum(is_word) == 1):
        return None
    return [word or not name for word, name in zip(is_word, names, strict=True)]
