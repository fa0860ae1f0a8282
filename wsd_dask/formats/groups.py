"""Putting documents into groups by the value of a field: a source, say, or a period."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from wsd_dask.errors import WsdError, no_such
from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.periods import UNITS, iso_month, month_number, period_label

MAX_GROUPS = 200
_SHORTEST_PERIOD = {"date": 1, "month": 1, "year": 12}  # in months
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_MOST_LEFT_OUT = 0.05  # periods shorter than a year leave out what is dated by year alone


@dataclass(frozen=True)
class Groups:
    """The groups of one field's values. A value that is blank or unusable has no group."""

    labels: list[str]
    number_of: dict[str, int]
    spans: list[tuple[str, str]] | None = None  # of periods: first and last dates, blank if open


def column_for(field: str, columns: Collection[str]) -> str:
    """The column that a field is read from, whatever its letter case."""
    spelled = {name.casefold(): name for name in columns} | {name: name for name in columns}
    wanted = field.casefold()
    for name in (field, wanted, f"document_{wanted}", *["date"] * (wanted in _SHORTEST_PERIOD)):
        if name in spelled:
            return spelled[name]
    raise WsdError(
        f"{no_such('field', field, columns)} Besides the date and the source, documents have the "
        "fields that were named with --keep-field."
    )


def groups_of_values(field: str, values: Iterable[str], most_periods: int) -> Groups:
    """Dates go into the shortest periods that the field allows and that are few enough."""
    distinct = sorted({value for value in values if value.strip()}, key=str.strip)
    if not distinct:
        raise WsdError(f"No document has a {field}. Name another field, or index one that has it.")
    if field.casefold() in _SHORTEST_PERIOD:
        if dates := list(filter(_ISO_DATE.fullmatch, distinct)):
            return _periods(dates, _SHORTEST_PERIOD[field.casefold()], most_periods)
        if field.casefold() == "date":
            raise WsdError(
                f"'{distinct[0]}' is not read as a date. Give --date-order when indexing."
            )
    first_spelling: dict[str, str] = {}
    for value in sorted(distinct, key=_natural_order):
        first_spelling.setdefault(_plain(value), value.strip())
    if len(first_spelling) > MAX_GROUPS:
        raise WsdError(
            f"The field '{field}' has {len(first_spelling):,} values, and the limit is "
            f"{MAX_GROUPS}. Name a field that many documents share."
        )
    numbers = {plain: number for number, plain in enumerate(first_spelling)}
    return Groups([*first_spelling.values()], {value: numbers[_plain(value)] for value in distinct})


def before_and_after(field: str, values: Iterable[str], at: str) -> Groups:
    """Two periods, of which the second starts at this date."""
    try:
        cut = iso_date(at)
    except ValueError:
        cut = ""
    if not cut:
        raise WsdError(f"--at takes a date such as 1945, 2020-03 or 2020-03-15, and not '{at}'.")
    if not (dates := set(filter(_ISO_DATE.fullmatch, values))):
        raise WsdError(f"--at cuts dates in two, but no document has a date as its {field}.")
    first_day = _first_day(cut)
    # Of a date that gives only its year, say, nobody knows on which side of a day in it it lies.
    known = [date for date in dates if not (cut.startswith(date) and _first_day(date) < first_day)]
    number_of = {date: int(_first_day(date) >= first_day) for date in known}
    last_before = max((date for date in known if not number_of[date]), default="")
    return Groups([f"before {cut}", f"from {cut}"], number_of, [("", last_before), (cut, "")])


def _periods(dates: list[str], shortest: int, most: int) -> Groups:
    with_months = [date for date in dates if len(date) > 4]
    if len(with_months) < (1 - _MOST_LEFT_OUT) * len(dates):
        shortest = 12
    for length in (length for length in UNITS if length >= shortest):
        period_of = {d: month_number(d) // length for d in (dates if length >= 12 else with_months)}
        if len(periods := sorted(set(period_of.values()))) <= most:
            break
    numbers = {period: number for number, period in enumerate(periods)}
    digits = len("1998" if length >= 12 else "1998-03")
    return Groups(
        [period_label(period, length) for period in periods],
        {date: numbers[period] for date, period in period_of.items()},
        [
            (iso_month(period * length)[:digits], iso_month((period + 1) * length - 1)[:digits])
            for period in periods
        ],
    )


def _first_day(date: str) -> str:
    return date + "0000-01-01"[len(date) :]


def _plain(value: str) -> str:
    return " ".join(value.casefold().split())


def _natural_order(value: str) -> list[str]:
    """So that 2 comes before 10."""
    return [
        part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", _plain(value))
    ]
