"""The one spelling under which a word is counted."""

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

APOSTROPHES = "'’ʼ＇"
INVISIBLES = "\u00ad\u200c\u200d\u2060"  # soft hyphen and joiners

_PLAIN = str.maketrans(APOSTROPHES, "'" * len(APOSTROPHES), INVISIBLES)


def normalize(word: str) -> str:
    """Case-folded NFKC, with a straight apostrophe and nothing invisible."""
    folded = unicodedata.normalize("NFKC", word.translate(_PLAIN)).casefold()
    return unicodedata.normalize("NFKC", folded)


def normalize_all(words: pa.Array) -> pa.Array:
    """`normalize` for each, with Python spared the ASCII and the common Han words."""
    rest = pc.match_substring_regex(words, r"[^\x00-\x7f\x{4e00}-\x{9fff}]")
    normalized = pa.array(map(normalize, words.filter(rest).to_pylist()), words.type)
    return pc.replace_with_mask(pc.ascii_lower(words), rest, normalized)
