import pytest

from wsd_dask.language.inflection import inflections, lemma_of


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("bank", "bank banks banked banking"),
        ("deny.v", "denies denied denying"),
        ("lie.v", "lies lied lying lay lain"),
        ("commit", "committed committing"),
        ("undertake", "undertook undertaken undertaking"),
        ("shelf.n", "shelves"),
        ("analysis-n", "analyses"),
    ],
)
def test_forms_are_known(word, forms):
    assert set(forms.split()) <= inflections(word)


def test_other_words_are_not_forms():
    assert "banker" not in inflections("bank")
    assert "housing" not in inflections("house.n")


def test_only_a_part_of_speech_is_dropped():
    assert [*map(lemma_of, ["art.n", "serve-v", "e-mail"])] == ["art", "serve", "e-mail"]
