import numpy as np
import pytest

from wsd_dask.contexts.balance import even_shares
from wsd_dask.formats.groups import before_and_after, column_for, groups_of_values


@pytest.mark.parametrize(
    ("field", "values", "labels"),
    [
        ("month", ["2020-03-01", "2020-01", "2020-03-09", ""], ["Jan 2020", "Mar 2020"]),
        ("Year", ["2020-03-01", "2020-01", "1999"], ["1999", "2020"]),
        ("date", [f"{year}-05" for year in range(1900, 1940)], ["1900–1919", "1920–1939"]),
        ("source", ["Times", " times", "Post"], ["Post", "Times"]),
        ("grouping", ["10", "2", "1"], ["1", "2", "10"]),
    ],
)
def test_groups(field, values, labels):
    assert groups_of_values(field, values, most_periods=3).labels == labels


@pytest.mark.parametrize("at", ["1945-06", "June 1945", "1945/06/01"])
def test_a_date_too_vague_for_the_cut_is_on_neither_side(at):
    groups = before_and_after("date", ["1944", "1945", "1945-05-31", "1945-06", "1946", ""], at)
    assert groups.number_of == {"1944": 0, "1945-05-31": 0, "1945-06": 1, "1946": 1}


def test_a_kept_field_wins_over_the_dates_year():
    assert column_for("year", ["date", "Year"]) == "Year"
    assert column_for("year", ["date", "source"]) == "date"


@pytest.mark.parametrize(
    ("counts", "sample", "drawn"),
    [
        ([9000, 9000, 2000, 5], 5000, [1665, 1665, 1665, 5]),
        ([4000, 60, 0], 5000, [300, 60, 0]),
        ([4000, 3], None, [4000, 3]),
    ],
)
def test_even_shares(counts, sample, drawn):
    np.testing.assert_allclose(even_shares(np.array(counts), sample), drawn)
