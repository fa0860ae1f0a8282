"""Gather counts by month into periods that suit their span and their number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wsd_dask.formats.periods import UNITS, month_number, period_label

_MOST_PERIODS = 36
# Periods grow until the average one has enough occurrences to show a share, or few are left.
_ENOUGH_OCCURRENCES = 20
_FEW_PERIODS = 12
# Periods shorter than a year leave out whatever is dated by year alone.
_MOST_LEFT_OUT = 0.05


@dataclass(frozen=True)
class Periods:
    unit: str
    labels: list[str]
    spans: list[tuple[str, str]]  # each period's first and last month or, if it is years, year
    counts: list[list[int]]  # (periods, senses); a period with no occurrence keeps its place


def into_periods(timeline: Mapping[str, Sequence[int]]) -> Periods | None:
    """Bin counts keyed ``1998-03`` or ``1998``. None if they all fall in one period."""
    if not timeline:
        return None
    monthly = {date: counts for date, counts in timeline.items() if len(date) > 4}
    total = sum(map(sum, timeline.values()))
    is_monthly = sum(map(sum, monthly.values())) >= (1 - _MOST_LEFT_OUT) * total
    most = np.clip(total // _ENOUGH_OCCURRENCES, _FEW_PERIODS, _MOST_PERIODS)
    months = {date: month_number(date) for date in timeline}
    for length in (length for length in UNITS if is_monthly or length >= 12):
        kept = monthly if length < 12 else timeline
        periods = np.array([months[date] for date in kept]) // length
        if np.ptp(periods) < most:
            break
    first, last = int(periods.min()), int(periods.max())
    if first == last:
        return None
    counts = np.array(list(kept.values()))
    binned = np.zeros((last - first + 1, counts.shape[1]), np.int64)
    np.add.at(binned, periods - first, counts)
    labels = [period_label(period, length) for period in range(first, last + 1)]
    spans = [_span(period, length) for period in range(first, last + 1)]
    return Periods(UNITS[length], labels, spans, binned.tolist())


def _span(period: int, length: int) -> tuple[str, str]:
    def date(months: int) -> str:
        year, month = divmod(months, 12)
        return f"{year:04}-{month + 1:02}" if length < 12 else f"{year:04}"

    return date(period * length), date((period + 1) * length - 1)
