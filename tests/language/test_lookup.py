import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask.arrays import bounds_of
from wsd_dask.language.lookup import KeyTable, Phrases, key_of, string_keys, word_keys
from wsd_dask.language.scripts import code_points


def packed(strings):
    return code_points("".join(strings)), bounds_of([len(each) for each in strings]).astype(int)


@given(st.sets(st.integers(0, 2**64 - 1)), st.lists(st.integers(0, 2**64 - 1)))
def test_key_table_equals_a_dictionary(stored, others):
    keys = sorted(stored)
    asked = [*keys, *others]
    found = KeyTable(np.array(keys, np.uint64)).find(np.array(asked, np.uint64))
    assert found.tolist() == [keys.index(key) if key in stored else -1 for key in asked]


@given(st.lists(st.text("ab长", max_size=4), min_size=1))
def test_strings_share_a_key_only_if_equal(strings):
    keys = string_keys(pa.array(strings)).tolist()
    assert len(set(keys)) == len(set(strings)) == len(set(zip(keys, strings, strict=True)))


@given(st.lists(st.text("abc", min_size=1, max_size=4)), st.lists(st.text("abc", max_size=9)))
def test_phrases_equal_a_scan(phrases, texts):
    found = zip(*Phrases.of(*packed(phrases)).match(*packed(texts)), strict=True)
    assert sorted(found) == sorted(
        (phrases.index(phrase), origin + at, origin + at + len(phrase))
        for text, origin in zip(texts, packed(texts)[1], strict=False)
        for phrase in set(phrases)
        for at in range(len(text))
        if text.startswith(phrase, at)
    )


@given(st.lists(st.text("aé长𠀀", max_size=4), min_size=1))
def test_words_as_code_points_have_their_strings_keys(strings):
    keys = string_keys(pa.array(strings)).tolist()
    assert word_keys(*packed(strings)).tolist() == [*map(key_of, strings)] == keys
