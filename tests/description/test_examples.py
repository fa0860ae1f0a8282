import pytest

import wsd_dask as wsd
from wsd_dask.description.examples import best_examples, sentence_around


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("It rained. The ", " shut.  Then", "The bank shut."),
        (
            "Mr. J. Roe v. the U.S. ",
            " of St. Ann won! So",
            "Mr. J. Roe v. the U.S. bank of St. Ann won!",
        ),
        ('He left." A\t', ' paid 3.5%, etc. and shut." Next', 'A bank paid 3.5%, etc. and shut."'),
        ("下雨了。“这家", "关了！”他说。", "“这家bank关了！”"),
        ("… and the ", " shut.", ""),
        ("The ", " shut and …", ""),
    ],
)
def test_the_keyword_s_whole_sentence_on_one_line(before, after, expected):
    assert sentence_around(before, "bank", after) == expected


def test_examples_stand_on_their_own_and_are_not_repeated():
    good = " lends money to farmers in the valley."
    lines = [
        ("However, this ", good),
        ("Central ", ""),
        ("The ", " (founded 1921, 4,000 staff; see below lends to farmers."),
        ("The ", good),
        ("Now the ", good),
        ("A small ", " opened in the village last spring."),
        ("Every ", " must keep some of its deposits in reserve."),
    ]
    candidates = [(row, left, "bank", right, str(row)) for row, (left, right) in enumerate(lines)]
    assert [example.row for example in best_examples(candidates)] == [3, 5, 6]


def test_words_are_shown_as_the_corpus_writes_them(cluster):
    texts = [f"Die große Bank prüft die Maßnahme Nummer {n} genau." for n in range(40)]
    texts += [f"Im Garten wachsen Rosen, Tulpen und {n} Bäume." for n in range(200)]
    (sense,) = wsd.discover(texts, ["Bank"], language="de", senses=1).words["Bank"].senses
    assert "Maßnahme" in sense.telling_words
    assert "Bank prüft" in sense.collocations
