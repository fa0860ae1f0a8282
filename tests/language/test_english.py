import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask.language import get_language
from wsd_dask.language.spelling import normalize, normalize_all


def tokenize(*texts):
    return get_language("en").tokenize(pa.array(texts, pa.large_string()))


def words(text):
    tokens = tokenize(text)
    return tokens.words.take(tokens.stream.ids).to_pylist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t—don't!", "don't don't"),
        ("The bank’s 'own' BANK'S", "the bank 's own bank 's"),
        ("the debtor 's means, 'seen' o'clock", "the debtor 's means seen o'clock"),
        ("e-mail 3–4 a_b", "e mail 3 4 a b"),
        ("Straße ΟΔΟΣ Москва", "strasse οδοσ москва"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("ＧＤＰ２０ ﬁne hy\u00adphen", "gdp20 fine hyphen"),
        ("one\u00a0two\u200bthree 🙂 four\x00five", "one two three four five"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_composed_and_decomposed_accents_are_one_word():
    text = "Café naïve Ångström 한국"
    assert words(unicodedata.normalize("NFD", text)) == words(text) == text.lower().split()


@given(st.lists(st.text() | st.text("ab' s\n.é"), max_size=5))
def test_tokens_rebuild_the_text_and_know_their_place_in_it(texts):
    tokens = tokenize(*texts)
    assert tokens.text(tokens.bounds[:-1], tokens.bounds[1:]).to_pylist() == texts
    everyone = np.arange(len(tokens.ids))[::-1]
    forms = tokens.forms.take(tokens.ids[everyone]).to_pylist()
    places = zip(tokens.document_of(everyone), tokens.offsets(everyone), forms, strict=True)
    assert all(texts[document].startswith(form, start) for document, start, form in places)


@given(st.lists(st.text()))
def test_normalizing_in_bulk_is_normalizing_each(spellings):
    assert normalize_all(pa.array(spellings, pa.string())).to_pylist() == [
        *map(normalize, spellings)
    ]
