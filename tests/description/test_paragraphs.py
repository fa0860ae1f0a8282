import pytest

from wsd_dask.description.paragraphs import paragraph_around

FULL = "a line of wrapped text that runs to the margin and"


@pytest.mark.parametrize(
    ("before", "after", "is_first", "expected"),
    [
        ("Heading\nThe ", " shut.\nNext.", False, ("The ", " shut.")),
        ("The ", " shut.", True, ("The ", " shut.")),
        (" of it. The ", " shut and ", False, ("… of it. The ", " shut and …")),
        (f"{FULL}\nthe ", f" {FULL}\non.\n\nNext", True, (f"{FULL} the ", f" {FULL} on.")),
        (f"{FULL}\n\nThe ", f" {FULL}.\nNext", True, ("The ", f" {FULL}.")),
        ("前段。\n银", "关了。\n后段", False, ("银", "关了。")),
    ],
)
def test_a_paragraph_ends_at_a_line_break_that_does_not_merely_wrap(
    before, after, is_first, expected
):
    assert paragraph_around(before, "bank", after, is_first, False) == expected
