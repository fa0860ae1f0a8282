"""The one spelling under which a word is counted."""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

APOSTROPHES = "'’ʼ＇"
SOFT_HYPHEN = "\u00ad"
INVISIBLES = f"{SOFT_HYPHEN}\u200c\u200d\u2060"  # and joiners
HYPHENS = "-\u2010⸗¬"  # the last two as scans of old print have them

_PLAIN = str.maketrans(APOSTROPHES, "'" * len(APOSTROPHES), INVISIBLES)
_LINE_BREAK = re.compile(rf"(?<=\S)[{HYPHENS}{SOFT_HYPHEN}][^\S\n]*\n[^\S\n]*(?=\S)")


def plain(word: str) -> str:
    """In NFKC and in one piece, with a straight apostrophe and nothing invisible."""
    if "\n" in word:
        word = _LINE_BREAK.sub("", word)
    return word if word.isascii() else unicodedata.normalize("NFKC", word.translate(_PLAIN))


def normalize(word: str) -> str:
    """`plain` and case-folded."""
    return unicodedata.normalize("NFKC", plain(word).casefold())


def normalize_all(words: pa.Array) -> pa.Array:
    """`normalize` for each, with Python spared the ASCII and the common Han words."""
    rest = pc.match_substring_regex(words, r"[^\x00-\x09\x0b-\x7f\x{4e00}-\x{9fff}]")
    normalized = pa.array(map(normalize, words.filter(rest).to_pylist()), words.type)
    return pc.replace_with_mask(pc.ascii_lower(words), rest, normalized)
