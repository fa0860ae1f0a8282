"""Dates as people write them, to ISO 8601."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = [
    re.compile(rf"(?<!\d){spelling}(?!\d)")
    for spelling in (
        r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)",
        r"(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)",
        r"(?P<year>[12]\d{3})(?P<month>[01]\d)(?P<day>[0-3]\d)(?:\d{6})?",
        rf"(?P<year>\d{{4}})[- ]{_MONTH}[- ]{_DAY}",
        rf"{_MONTH} +{_DAY}(?:,? | \d\d:\S+ (?:\S+ )?)(?P<year>\d{{4}})",
        rf"{_DAY}(?: of |[-/. ]*){_MONTH}[-/, ]*(?P<year>\d{{4}}|\d\d)",
        rf"{_MONTH}[-, ]+(?P<year>\d{{4}})",
        r"^(?P<year>\d{4})[-/.年](?P<month>\d\d?)月?$",
        r"^(?P<year>\d{4})年?$",
    )
]
_EXCEL_EPOCH = date(1899, 12, 30)


@lru_cache(maxsize=4096)
def iso_date(written: str, order: str | None = None) -> str:
    """The date as far as it is given, or "" if there is none. ValueError if it reads two ways."""
    text = unicodedata.normalize("NFKC", written).strip().lower().removesuffix(".0")
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", text):
        seconds = float(text) / (1000 if float(text) >= 1e11 else 1)
        return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    if re.fullmatch(r"[1-5]\d{4}(\.\d+)?", text):
        return (_EXCEL_EPOCH + timedelta(float(text))).isoformat()
    match = next(filter(None, (spelling.search(text) for spelling in _SPELLINGS)), None)
    if match is None:
        return ""
    parts = match.groupdict()
    year, month, day = (_number(parts.get(part, "1")) for part in ("year", "month", "day"))
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000
    if "mark" in parts and day <= 12 and day != month:
        # Nobody writes the month first with dots.
        if month <= 12 and order is None and parts["mark"] != ".":
            raise ValueError(
                f"the date {written.strip()} reads two ways. Give --date-order dmy or mdy."
            )
        if month > 12 or order == "mdy":
            day, month = month, day
    try:
        return date(year, month, day).isoformat()[
            : 10 if "day" in parts else 4 + 3 * ("month" in parts)
        ]
    except ValueError:
        return ""


def _number(part: str) -> int:
    return int(part) if part.isdigit() else _MONTHS.index(part) + 1
