"""Periods of whole months, into which ISO dates are gathered."""

# Lengths of a period in months, shortest first.
UNITS = {1: "month", 3: "quarter", 12: "year"} | {
    12 * years: f"{years}-year period" for years in (2, 5, 10, 20, 50, 100, 500)
}
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def month_number(date: str) -> int:
    """Months since the year 0. A date that gives only its year counts as January."""
    return int(date[:4]) * 12 + int(date[5:7] or 1) - 1


def iso_month(number: int) -> str:
    return f"{number // 12:04}-{number % 12 + 1:02}"


def period_label(period: int, length: int) -> str:
    """Of the period that starts in the month ``period * length``."""
    year, month = divmod(period * length, 12)
    if length == 1:
        return f"{_MONTHS[month]} {year}"
    if length == 3:
        return f"Q{month // 3 + 1} {year}"
    return str(year) if length == 12 else f"{year}–{year + length // 12 - 1}"
