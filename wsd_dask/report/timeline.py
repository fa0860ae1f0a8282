"""Gather counts by month into periods that suit their span and their number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

# Lengths of a period in months, shortest first.
_UNITS = {1: "month", 3: "quarter", 12: "year"} | {
    12 * years: f"{years} years" for years in (2, 5, 10, 20, 50, 100, 500)
}
_MOST_PERIODS = 36
# Periods grow until the average one has enough occurrences to show a share, or few are left.
_ENOUGH_OCCURRENCES = 20
_FEW_PERIODS = 12
# Periods shorter than a year leave out whatever is dated by year alone.
_MOST_LEFT_OUT = 0.05
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@dataclass(frozen=True)
class Periods:
    unit: str
    labels: list[str]
    counts: list[list[int]]  # (periods, senses); a period with no occurrence keeps its place


def into_periods(timeline: Mapping[str, Sequence[int]]) -> Periods | None:
    """Bin counts keyed ``1998-03`` or ``1998``. None if they all fall in one period."""
    if not timeline:
        return None
    counts = np.array(list(timeline.values()))
    months = np.array([int(date[:4]) * 12 + int(date[5:7] or 1) - 1 for date in timeline])
    has_month = np.array([len(date) > 4 for date in timeline])
    is_monthly = counts[~has_month].sum() < _MOST_LEFT_OUT * counts.sum()
    most = np.clip(counts.sum() // _ENOUGH_OCCURRENCES, _FEW_PERIODS, _MOST_PERIODS)

    def span(length: int) -> range:
        return range(months.min() // length, months.max() // length + 1)

    lengths = [length for length in _UNITS if is_monthly or length >= 12]
    length = next((length for length in lengths if len(span(length)) <= most), lengths[-1])
    periods = span(length)
    if len(periods) == 1:
        return None
    kept = has_month | (length >= 12)
    binned = np.zeros((len(periods), counts.shape[1]), np.int64)
    np.add.at(binned, months[kept] // length - periods.start, counts[kept])
    return Periods(_UNITS[length], [_label(period, length) for period in periods], binned.tolist())


def _label(period: int, length: int) -> str:
    year, month = divmod(period * length, 12)
    if length == 1:
        return f"{_MONTHS[month]} {year}"
    if length == 3:
        return f"Q{month // 3 + 1} {year}"
    return str(year) if length == 12 else f"{year}–{year + length // 12 - 1}"
