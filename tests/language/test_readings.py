import pytest
from pypinyin.contrib.tone_convert import to_tone3
from pypinyin.pinyin_dict import pinyin_dict

from wsd_dask.language.readings import canonical_reading


@pytest.mark.parametrize(
    ("canonical", "spellings"),
    [
        ("lv4", ["lv4", "lu:4", "lǜ", "LÜ4", " lü 4", "ｌｖ４", "lu\u0308\u0300"]),
        ("lu4", ["lù", "Lu4"]),
        ("nve4", ["nu:e4", "nüè", "nue4"]),
        ("ju1", ["jü1", "jv1", "jū"]),
        ("le5", ["le", "le0", "le5"]),
        ("di4fang5", ["dìfang", "dì fang", "di4 fang5", "di4fang", "di4-fang0"]),
        ("xi1an1", ["xī'ān", "Xī’ān"]),
        ("fan3gan3", ["fǎngǎn"]),
    ],
)
def test_spellings_of_one_reading_agree(canonical, spellings):
    assert {canonical_reading(spelling) for spelling in spellings} == {canonical}


@pytest.mark.parametrize("label", ["make", "long", "bank.n.1", "Sense1", "cl12", "4", ""])
def test_other_labels_are_unchanged(label):
    assert canonical_reading(label) == label


def test_agrees_with_pypinyin_on_its_whole_dictionary():
    readings = {reading for entry in pinyin_dict.values() for reading in entry.split(",")}
    for reading in readings:
        expected = to_tone3(reading, neutral_tone_with_five=True)
        if expected.isascii():
            assert canonical_reading(reading, bare_is_neutral=True) == expected
