"""Noticing that a corpus is plainly not in the language that it is read as."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.language import get_language, lexicon
from wsd_dask.language.spelling import normalize

_COMMONEST = 2_000  # words that are looked at
_LEAST_USES = 100
_LEAST_STOP_WORDS = 12
# Of running text, a quarter to a half is the stop words of its own language.
_LEAST_SHARE = 0.2
_LEAST_RATIO = 3  # so that neither a mixture nor a close relative is taken for another language
_UNSPACED = r"[\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_LONGEST_MEAN_WORD = 6  # in such a script, once spaces have been put in


def mismatch(counts: pa.Table, code: str) -> str | None:
    """A message if the language's stop list does not fit a table of ``word`` and ``frequency``."""
    counts = counts.filter(pc.match_substring_regex(counts["word"], r"\pL"))
    total = pc.sum(counts["frequency"]).as_py() or 0
    if total < _LEAST_USES:
        return None
    commonest = counts.sort_by([("frequency", "descending")])[:_COMMONEST].to_pydict()
    uses = Counter(dict(zip(commonest["word"], commonest["frequency"], strict=True)))
    stop_words = get_language(code).stop_words
    own = sum(uses[word] for word in stop_words) / total
    if own >= _LEAST_SHARE:
        return None
    if _is_unspaced(counts["word"], code):
        return (
            f"The text is read as the language '{code}', but seems to be in one that is written "
            "without spaces and has no segmenter here. Put spaces between its words first."
        )
    # With no stop list to compare, only English is far enough from a language's relatives.
    others = lexicon.languages_with_stop_words() if stop_words else ["en"]
    share, other = max((_stop_word_uses(uses, other) / total, other) for other in others)
    if share >= max(_LEAST_SHARE, _LEAST_RATIO * own):
        return (
            f"The text is read as the language '{code}', but its commonest words are those of "
            f"'{other}'. If that is its language, index it with --language {other}."
        )
    foreign = sum(count for word, count in uses.items() if not word.isascii()) / total
    if code == "en" and foreign >= max(_LEAST_SHARE, 2 * _LEAST_RATIO * own):
        return "The text is read as English, but does not look like it. Give its --language."
    if not stop_words:
        return f"There is no stop list for the language '{code}'. Give one with --stop-words."
    return None


def _is_unspaced(words: pa.ChunkedArray, code: str) -> bool:
    unspaced = words.filter(pc.match_substring_regex(words, _UNSPACED))
    if code == "zh":  # the segmenter leaves runs of kana between the Han words
        return 4 * len(unspaced) > len(words)
    is_most = 2 * len(unspaced) > len(words)
    return is_most and pc.mean(pc.utf8_length(unspaced)).as_py() > _LONGEST_MEAN_WORD


def _stop_word_uses(uses: Counter[str], code: str) -> int:
    """Single letters do not count: formulas and tables are full of them."""
    present = {word for word in map(normalize, lexicon.stop_words(code)) if word in uses}
    telling = [word for word in present if len(word) > 1]
    return sum(map(uses.__getitem__, telling)) if len(telling) >= _LEAST_STOP_WORDS else 0
