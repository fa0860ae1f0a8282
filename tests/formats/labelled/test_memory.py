import io

import pandas as pd
import pyarrow as pa
import pytest

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import is_instance_file, read_instances
from wsd_dask.formats.records import Instance
from wsd_dask.options.score import ScoreOptions

TABLE = """Word,text,start,end,label,date,n
bank,Two banks shut,4,9,firm,2020-02-01,1
bank,On the [bank],,,,,
"""


@pytest.fixture
def frame():
    return pd.read_csv(io.StringIO(TABLE), parse_dates=["date"])


def test_memory_reads_as_a_file_does(tmp_path, frame):
    (tmp_path / "t.csv").write_text(TABLE)
    expected = read_instances(tmp_path / "t.csv")
    assert expected[0].fields == (("date", "2020-02-01"), ("n", "1"))
    for source in (frame, pa.table(frame), frame.to_dict("records"), expected):
        assert is_instance_file(source)
        assert read_instances(source) == expected
    assert read_instances([frame[:1], expected[1]]) == expected


def test_only_an_index_that_is_more_than_row_numbers_gives_ids(frame):
    assert [each.id for each in read_instances(frame.set_axis(["x", "y"]))] == ["x", "y"]
    assert read_instances(frame[::-1].reset_index(drop=True)) == read_instances(frame)[::-1]


def test_texts_are_not_instances(frame):
    assert is_instance_file(frame.rename(columns={"text": "Sentence"}))
    assert not is_instance_file(frame[["text", "date"]])
    assert not is_instance_file([{"text": "a bank"}])


def test_an_option_keeps_the_very_frame(frame):
    options = ScoreOptions(frame, "tags.key")
    assert options.gold[0] is frame
    assert options.predicted == ["tags.key"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (7, "Item 0 is of type int"),
        ([], "No instances"),
        ([{"word": "a", "text": "a"}, {"word": "a"}], "item 1: the text is missing"),
        ([Instance("1", "a", "a", 3, 4)], "item 0: .*outside the text"),
        (pd.DataFrame({"word": ["a"], "text": ["b"]}), "row 0: 'a' occurs 0 times"),
        (pd.DataFrame([["a", "a"]], columns=["text", "text"]), "two columns named 'text'"),
        (["The bank shut. " * 50], "is text, not a path"),
    ],
)
def test_wrong_input_is_named(source, message):
    with pytest.raises(WsdError, match=message):
        read_instances(source)
