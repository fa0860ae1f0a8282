"""Dates in the names of files and folders: ``1946-Truman.txt``, ``2020/03/06/a.txt``.

``1946.txt`` may also be the 1,946th file, so a bare number counts only if most such numbers in
its folder are dates too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from wsd_dask.formats.corpus.dates import iso_date

_YEARS = ("1500", "2100")
_DIGITS = re.compile(r"[0-9]+")
_YEAR_AND_MONTH = re.compile(r"(?<!\d)(\d{4})(?:[-.](\d\d)(?!\d)|年(\d\d?)月)")
_ONLY_A_DATE = re.compile(r"\d[\d_.年月日-]*")
_MONTH_OR_DAY = re.compile(r"(\d\d?)[月日]?(?:\.\w+)*")
_CLEAR_MAJORITY = 2 / 3  # Of files numbered from 1, at most 55% with four digits look like years.


def with_dated_folders(name: str, path: str) -> str:
    """A file's name below its source, with the folders above whose whole names may be dates."""
    folders = path.replace("\\", "/").removesuffix(name).rstrip("/").split("/")
    while folders and _ONLY_A_DATE.fullmatch(folders[-1]):
        name = f"{folders.pop()}/{name}"
    return name


def dates_in_names(names: Sequence[str], order: str | None) -> list[str]:
    """The most exact date that each path gives, or ""."""
    entries: dict[str, set[str]] = defaultdict(set)
    for name in names:
        while name:
            folder, _, entry = name.rpartition("/")
            name = "" if folder in entries else folder
            entries[folder].add(entry)
    dates = {"": ""}
    # A folder sorts before those inside it, and so has its own date by then.
    for folder in sorted(entries):
        for entry, date in _dates_among(entries[folder], dates.get(folder, ""), order):
            dates[f"{folder}/{entry}" if folder else entry] = date
    return [dates.get(name, "") for name in names]


def date_in_lone_name(name: str, order: str | None) -> str:
    """For a tar's member, which comes with no list of the others: a last number is no date."""
    folder, _, entry = name.rpartition("/")
    if re.fullmatch(r"\D*\d{1,4}(?:\.\w+)*", entry):
        name = folder
    return dates_in_names([name], order)[0]


def _dates_among(entries: set[str], outer: str, order: str | None) -> Iterator[tuple[str, str]]:
    """The date of each entry of one folder, whose own date is ``outer``."""
    numbers = {entry: _numbers_in(entry) for entry in entries}
    votes: dict[int, list[bool]] = defaultdict(list)
    for by_length in numbers.values():
        for length, date in by_length.items():
            votes[length].append(bool(date))
    trusted = {length for length, are in votes.items() if sum(are) > _CLEAR_MAJORITY * len(are)}
    continued = {entry: _continued(outer, entry) for entry in entries if entry[:1].isdigit()}
    if not all(continued.values()):
        continued = {}
    for entry, by_length in numbers.items():
        bare = max(
            (by_length[length] for length in trusted & by_length.keys()), key=len, default=""
        )
        # Anything written out has a year in it, which saves the search in most other names.
        written = _written_date(entry, order) if by_length.get(4) else ""
        if len(written) < 10 and 4 not in trusted:
            written = ""
        date = max(written, bare, continued.get(entry, ""), key=len)
        yield entry, outer if outer.startswith(date) else date


def _numbers_in(entry: str) -> dict[int, str]:
    """For each length of number in a name, the first such that is a date, or ""."""
    dates: dict[int, str] = {}
    for digits in _DIGITS.findall(entry):
        dates[len(digits)] = dates.get(len(digits)) or _date_of_number(digits)
    return dates


@lru_cache(maxsize=4096)
def _date_of_number(digits: str) -> str:
    if len(digits) not in (4, 6, 8, 12, 14) or not _YEARS[0] <= digits[:4] < _YEARS[1]:
        return ""
    return iso_date("-".join(filter(None, (digits[:4], digits[4:6], digits[6:8]))))


def _written_date(entry: str, order: str | None) -> str:
    entry = entry.replace("_", "-")
    try:
        date = iso_date(entry, order)
    except ValueError:
        return ""  # Of 01-02-2024, only the year is certain.
    if not date and (match := _YEAR_AND_MONTH.search(entry)):
        date = iso_date(f"{match[1]}-{match[2] or match[3]}")
    # In "12-01-05-1999", a two-digit year would be no more than a guess.
    return date if date[:4] in entry else ""


def _continued(outer: str, entry: str) -> str:
    """A month in a year's folder, or a day in a month's. A file's has two digits."""
    match = _MONTH_OR_DAY.fullmatch(entry)
    if not match or len(outer) not in (4, 7) or ("." in entry and len(match[1]) == 1):
        return ""
    return iso_date(f"{outer}-{match[1]}")
