import gzip

import pytest

from wsd_dask.errors import WsdError
from wsd_dask.formats.decoding import read_text

ENGLISH = "We don’t say it’s the bank’s.\nNor do they.\n"
SIMPLIFIED = "我们在银行工作，他们在河边散步。\n今天天气很好。\n"
TRADITIONAL = "我們在銀行工作，他們在河邊散步。\n今天天氣很好。\n"
WIDE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, encoding) for text in (ENGLISH, SIMPLIFIED) for encoding in WIDE),
        *(
            (text, "cp1252")
            for text in (
                ENGLISH,
                "café\n",
                "ação não são\n",
                "„Fuß“ für Öl, süß\n",
                "N·m·s, kg·m and J·s\n",
            )
        ),
        *((text, "gbk") for text in (SIMPLIFIED, TRADITIONAL, "银行\n中医\n")),
        ("plain words\n" * 9000 + SIMPLIFIED, "gbk"),
        (SIMPLIFIED + "𠮷\n", "gb18030"),
        (TRADITIONAL, "big5"),
    ],
    ids=lambda value: value[:9],
)
def test_text_comes_back(text, encoding, tmp_path):
    data = text.replace("\n", "\r\n").encode(encoding)
    for content in (data, gzip.compress(data)):
        (tmp_path / "f").write_bytes(content)
        assert read_text(tmp_path / "f") == read_text(tmp_path / "f", language="en") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ENGLISH, "utf-8"), (SIMPLIFIED, "utf-8"), (SIMPLIFIED, "gbk"), (TRADITIONAL, "big5")],
)
def test_damage_is_not_taken_for_another_encoding(text, encoding, tmp_path):
    (tmp_path / "f").write_bytes(text.encode(encoding) + b"\xe9\n")
    with pytest.raises(WsdError, match=r"f, line 3: .*--encoding"):
        read_text(tmp_path / "f")


def test_a_named_encoding_overrules_detection(tmp_path):
    (tmp_path / "f").write_bytes("банк".encode("koi8-r"))
    assert read_text(tmp_path / "f", encoding="KOI8-R") == "банк"
    with pytest.raises(WsdError, match="no encoding 'klingon'"):
        read_text(tmp_path / "f", encoding="klingon")


def test_utf16_that_is_cut_short_is_not_taken_for_another_encoding(tmp_path):
    (tmp_path / "f").write_bytes(ENGLISH.encode("utf-16-be")[:-1])
    with pytest.raises(WsdError, match="not valid text"):
        read_text(tmp_path / "f")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (text, "gbk")
            for text in ("bank.1,钱", "一", "天安门广场", "中医 a_long_english_label\n" * 40)
        ),
        *((text, "utf-8") for text in ("bank.1,钱", "háng", "señor", "ǚ")),
        ("bank.1,銀行", "big5"),
    ],
    ids=range(9),
)
def test_a_word_or_two_of_chinese(text, encoding, tmp_path):
    (tmp_path / "f").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "f", language="zh") == text


@pytest.mark.parametrize(
    ("language", "text"), [("de", "Größe für Öl"), ("ru", "Банк закрыт"), ("hi", "बैंक बंद है")]
)
def test_damaged_utf8_is_refused_in_any_language(language, text, tmp_path):
    (tmp_path / "f").write_bytes(text.encode() + b"\n\xe9 ")
    with pytest.raises(WsdError, match="line 2: byte 0xE9 is not valid utf-8"):
        read_text(tmp_path / "f", language=language)
