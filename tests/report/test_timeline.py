import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask.report.timeline import into_periods


def monthly(first, last, counts):
    return {f"{y}-{m:02}": counts for y in range(first, last + 1) for m in range(1, 13)}


@pytest.mark.parametrize(
    ("timeline", "unit", "first", "last"),
    [
        (monthly(2020, 2020, [1, 0]), "month", "Jan 2020", "Dec 2020"),
        (monthly(1994, 1999, [50, 50]), "quarter", "Q1 1994", "Q4 1999"),
        (monthly(1994, 1999, [1, 0]), "year", "1994", "1999"),
        (monthly(1790, 2020, [1, 1]), "10-year period", "1790–1799", "2020–2029"),
        ({"1998": [500], "1999": [500]}, "year", "1998", "1999"),
        ({**monthly(2020, 2020, [50]), "2020": [1]}, "month", "Jan 2020", "Dec 2020"),
    ],
)
def test_periods_suit_the_span_and_the_counts(timeline, unit, first, last):
    periods = into_periods(timeline)
    assert (periods.unit, periods.labels[0], periods.labels[-1]) == (unit, first, last)


def test_an_empty_period_keeps_its_place():
    assert into_periods({"2020-01": [1, 2], "2019-11": [3, 4]}).counts == [[3, 4], [0, 0], [1, 2]]


def test_a_bare_year_is_not_counted_as_january():
    periods = into_periods({"2020": [1], "2020-01": [50], "2020-02": [60]})
    assert periods.counts == [[50], [60]]


@pytest.mark.parametrize(
    "timeline", [{}, {"2020-03": [5]}, {"2020": [5]}, {"2019": [1], "2020-03": [500]}]
)
def test_one_period_is_no_timeline(timeline):
    assert into_periods(timeline) is None


@given(
    st.dictionaries(st.dates().map(lambda d: d.isoformat()[:7]), st.integers(1, 999), min_size=2)
)
def test_every_occurrence_is_counted_once(totals):
    periods = into_periods({month: [count] for month, count in totals.items()})
    assert sum(count for (count,) in periods.counts) == sum(totals.values())
    assert len(periods.labels) <= 36


def test_each_period_says_which_dates_it_spans():
    by_month = into_periods({"1999-12": [1], "2000-01": [1]})
    assert by_month.spans == [("1999-12", "1999-12"), ("2000-01", "2000-01")]
    assert into_periods({"1990": [1], "2009": [1]}).spans[:2] == [
        ("1990", "1991"),
        ("1992", "1993"),
    ]
