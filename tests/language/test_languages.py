import zipfile

import pyarrow as pa
import pytest

from wsd_dask import WsdError
from wsd_dask.language import get_language
from wsd_dask.language.codes import language_code
from wsd_dask.language.lemmas import Lemmas, common_forms
from wsd_dask.language.mismatch import mismatch

GERMAN = """Als der Zug am Abend in die Stadt kam, war es schon dunkel, und auf dem Platz vor dem
Bahnhof stand nur noch ein Wagen, mit dem sie aber nicht fahren wollte, weil er so alt war. """
ENGLISH = """When the train came into the town in the evening it was already dark, and there was
only one cab before the station, which she did not want to take because it was so old. """


def counts(text, code):
    tokens = get_language(code).tokenize(pa.array([text], pa.large_string()))
    frequency, _ = tokens.stream.counts(len(tokens.words))
    table = pa.table({"word": tokens.words, "frequency": frequency})
    return table.sort_by([("frequency", "descending")])


@pytest.mark.parametrize(
    ("tags", "code"),
    [
        ("de DE deu ger de-AT de_DE.UTF-8", "de"),
        ("zh ZH zho cmn zh-TW zh_Hant", "zh"),
        ("ko kor", "ko"),
        ("qu que", "qu"),
        ("haw", "haw"),
    ],
)
def test_a_language_has_one_code(tags, code):
    assert {language_code(tag) for tag in tags.split()} == {code}


@pytest.mark.parametrize("tag", ["ja", "JPN", "th", "km", "lo", "my", "bo", "yue"])
def test_languages_without_spaces_are_refused(tag):
    with pytest.raises(WsdError, match="without spaces"):
        language_code(tag)


@pytest.mark.parametrize("tag", ["", "xx", "xyz", "german", "und", "qqq", "x-foo", "../de", "é"])
def test_nonsense_is_refused(tag):
    with pytest.raises(WsdError, match="not the code of a language"):
        language_code(tag)


@pytest.mark.parametrize(
    ("code", "function_words", "content_words"),
    [
        ("en", "the 's", "interest line"),
        ("de", "die der und dass", "recht zeit macht"),
        ("fr", "le l' qu' jusqu'", "état pièce"),
        ("es", "el de que", "estado cuenta"),
        ("ru", "и что", "мир дело"),
        ("nb", "og det", "bank"),
    ],
)
def test_stop_lists_hold_function_words(code, function_words, content_words):
    stop_words = get_language(code).stop_words
    assert stop_words >= set(function_words.split())
    assert stop_words.isdisjoint(content_words.split())


def test_stems_are_the_languages_own():
    assert get_language("de").stem(pa.array(["häusern"])).to_pylist() == ["haus"]
    with pytest.raises(WsdError, match="no stemmer"):
        get_language("haw").stem(pa.array(["aloha"]))


@pytest.mark.parametrize(
    ("code", "typed", "headword"),
    [
        ("en", " New  York", "new york"),
        ("en", "Maßnahme", "Maßnahme"),
        ("de", "Bank", "Bank"),
        ("el", "νόμος", "νόμος"),
        ("zh", "銀行", "銀行"),
        ("zh", "ＡＩ", "ai"),
    ],
)
def test_headwords(code, typed, headword):
    assert get_language(code).headword(typed) == headword


def test_another_language_is_named():
    assert "--language de" in mismatch(counts(GERMAN * 5, "en"), "en")
    assert "--language en" in mismatch(counts(ENGLISH * 5, "fr"), "fr")
    assert "no stop list" in mismatch(counts("aloha kakou " * 99, "haw"), "haw")


@pytest.mark.parametrize(
    "text",
    [GERMAN, (GERMAN * 2 + ENGLISH) * 5, "x = a + b * y; die cast per mm, de facto 20 kg " * 50],
)
def test_small_mixed_and_technical_texts_raise_no_alarm(text):
    assert mismatch(counts(text, "en"), "en") is None


def test_real_text_fits_its_own_language_and_not_english(shared):
    codes = {"Arabic": "ar", "French": "fr", "German": "de", "Greek": "el", "Hindi": "hi"}
    codes |= {"Korean": "ko", "Russian": "ru", "Icelandic": None, "Japanese": None, "Thai": None}
    with zipfile.ZipFile(shared / "formats" / "udhr_encodings.zip") as archive:
        for name, code in codes.items():
            text = archive.read(f"UDHR_{name}_UTF-8.txt").decode()
            assert mismatch(counts(text, "en"), "en"), name
            assert code is None or mismatch(counts(text, code), code) is None, name


def test_a_lemma_covers_the_forms_that_occur():
    text = "run ran running runner drew drawing leaves left rats rating new news zorbs zorb saws"
    lemmas = Lemmas(counts(text, "en")["word"].combine_chunks(), get_language("en"))
    expected = ["run ran running", "ran run running", "draw drew drawing", "leave leaves left"]
    for forms in map(str.split, [*expected, "rat rats", "new", "zorb zorbs"]):
        assert lemmas.forms(forms[0]) == forms


def test_forms_are_found_whatever_their_folded_spelling():
    table = counts("Maßnahmen Maßnahmen Maßnahme gelaufen lief Bänke Zug", "de")
    lemmas = Lemmas(table["word"].combine_chunks(), get_language("de"))
    assert lemmas.forms("massnahme") == ["massnahme", "massnahmen"]
    assert lemmas.forms("laufen") == ["laufen", "gelaufen", "lief"]
    assert lemmas.lemma("bänke") == "Bank"
    assert lemmas.commonest(table, 2)[:2] == ["massnahme", "laufen"]


def test_only_common_forms_are_worth_a_hint():
    table = counts("run " * 50 + "ran " * 20 + "runner " * 20 + "runs", "en")
    assert common_forms("run", table, get_language("en")) == (50, {"ran": 20})
