"""Dates as people write them, to ISO 8601."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

# In English, German, French, Spanish, Dutch, Italian and Portuguese.
_MONTH_NAMES = (
    "january januar janvier enero januari gennaio janeiro jänner",
    "february februar février febrero februari febbraio fevereiro",
    "march märz mars marzo maart março mrz mrt",
    "april avril abril aprile",
    "may mai mayo mei maggio maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_MONTH = rf"(?<![^\W\d_])(?P<month>{'|'.join(_MONTHS)})(?![^\W\d_])\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_SPELLINGS = [
    rf"(?<!\d){spelling}(?!\d)"
    for spelling in (
        r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)",
        r"(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)",
        r"(?P<year>[12]\d{3})(?P<month>[01]\d)(?P<day>[0-3]\d)(?:\d{6})?",
        rf"(?P<year>\d{{4}})[- ]{_MONTH}[- ]{_DAY}",
        rf"{_MONTH}[- ]+{_DAY}(?:,? +|-| \d\d:\S+ (?:\S+ )?)(?P<year>\d{{4}})",
        rf"{_DAY}(?: of | de |[-/. ]*){_MONTH}(?: de |[-/, ]*)(?P<year>\d{{4}}|\d\d)",
        rf"{_MONTH}[-, ]+(?P<year>\d{{4}})",
        r"^(?P<year>\d{4})[-/.年](?P<month>\d\d?)月?$",
        r"^(?P<year>\d{4})年?$",
        r"^(?P<year>19\d\d|20\d\d)(?P<month>0[1-9]|1[0-2])$",
        r"^(?P<year>\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)$",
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
    match = next(filter(None, (re.search(spelling, text) for spelling in _SPELLINGS)), None)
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
    return int(part) if part.isdigit() else _MONTHS[part]
