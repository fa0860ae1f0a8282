import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsd_dask.language import get_language
from wsd_dask.language.spelling import normalize, normalize_all


def tokenize(*texts, code="en", version=2):
    return get_language(code, (), version).tokenize(pa.array(texts, pa.large_string()))


def words(text, **language):
    tokens = tokenize(text, **language)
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


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fr", "L'eau, jusqu’à l' été d'aujourd'hui", "l' eau jusqu' à l' été d' aujourd'hui"),
        ("it", "Anch'io all'una dell'anno", "anch' io all' una dell' anno"),
        ("ca", "La col·lecció d'art", "la col·lecció d' art"),
        ("tr", "IŞIK ışık İYİ iyi", "ışık ışık iyi iyi"),
        ("en", "d'Artagnan", "d'artagnan"),
    ],
)
def test_each_language_has_its_own_rules(code, text, expected):
    assert words(text, code=code) == expected.split()


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "gov-\r\nern\u00ad\nment de- \n  partment's", "government department 's"),
        ("en", "long-\nterm, well-\nknown tax-\nhaven", "long term well known tax haven"),
        ("en", "some-\nthing Wash-\nington, GOVERN-\nMENT", "something washington government"),
        ("en", "Anglo-\nSaxon 90-\n95 pre-\n\nvent - \nit", "anglo saxon 90 95 pre vent it"),
        ("en", "a tax-\nhaven, the taxhaven", "a taxhaven the taxhaven"),
        ("de", "Ein-\nund Steuer-\nloch, Maß⸗\nnahme", "ein und steuerloch massnahme"),
    ],
)
def test_broken_words_are_joined_and_compounds_are_not(code, text, expected):
    assert words(text, code=code) == expected.split()


def test_other_documents_do_not_decide_what_is_joined():
    tokens = tokenize("long-\nterm", "longterm")
    assert tokens.words.take(tokens.stream.ids).to_pylist() == ["long", "term", "longterm"]


def test_the_first_version_leaves_broken_words_apart():
    assert words("govern-\nment", version=1) == ["govern", "ment"]


def test_many_words_are_spelled_as_few_are():
    text = "IŞIK Straße ﬁne l’eau ½ ² _ govern-\nment"
    padding = " ".join(map(str, range(200)))
    for code in ("en", "tr"):
        assert words(f"{padding} {text}", code=code)[200:] == words(text, code=code)


PIECES = st.sampled_from(["gov", "ern", "l", "s", "'", "-", "-\n", "\xad", "\n", " ", ".", "é"])
TEXTS = st.text() | st.lists(PIECES).map("".join)


@settings(deadline=None)
@given(st.lists(TEXTS, max_size=5), st.sampled_from(["en", "fr"]))
def test_tokens_rebuild_the_text_and_know_their_place_in_it(texts, code):
    tokens = tokenize(*texts, code=code)
    assert len(set(tokens.words.to_pylist())) == len(tokens.words)
    assert len(set(tokens.forms.to_pylist())) == len(tokens.forms)
    assert tokens.text(tokens.bounds[:-1], tokens.bounds[1:]).to_pylist() == texts
    everyone = np.arange(len(tokens.ids))[::-1]
    forms = tokens.forms.take(tokens.ids[everyone]).to_pylist()
    places = zip(tokens.document_of(everyone), tokens.offsets(everyone), forms, strict=True)
    assert all(texts[document].startswith(form, start) for document, start, form in places)


@given(st.lists(TEXTS))
def test_normalizing_in_bulk_is_normalizing_each(spellings):
    assert normalize_all(pa.array(spellings, pa.string())).to_pylist() == [
        *map(normalize, spellings)
    ]
