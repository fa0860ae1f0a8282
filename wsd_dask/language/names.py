"""Telling a name from a common word by its capital."""

import re

import numpy as np

from wsd_dask.arrays import Bools, Ints
from wsd_dask.language.tokens import Tokens

_REACH = 16  # tokens that are read on each side
_AT_ONCE = 1 << 16
_HEADING_LENGTH = 45  # a line of running text that was wrapped is longer
_HEADLINE_WORDS = 4
_TELLING_USES = 3  # as a name, in a document that never has the word in lower case

_OPENERS = " \t\xa0\"'“”„‘’«»‹›([¿¡*_"
_SENTENCE_ENDS = tuple(".!?…।؟։")
_TITLES = "Mr|Mrs|Ms|Mme|Dr|Sr|Sra|St|Mt|Prof|Rev|Gen|Col|Capt|Lt|Sen|Rep|Gov|vs"
_TITLE = re.compile(rf"(?<![\w'’])(?:[^\W\d]|{_TITLES})\.$")  # or an initial
_QUOTED_SENTENCE = re.compile(r"[,:]\s+[\"“„«‘']\s?$")
_WORD = re.compile(r"[^\W\d]+")


def are_names(tokens: Tokens, first: Ints) -> Bools:
    """For the words at these tokens, whether they have a capital in mid-sentence.

    In a headline, and among other words in capitals, a capital is no sign of a name. There, and at
    the start of a sentence, a word is a name only if the rest of its document shows it to be one.
    """
    ids, which = np.unique(tokens.ids[first], return_inverse=True)
    has_capital = [form[0].isupper() for form in tokens.forms.take(ids).to_pylist()]
    is_capitalized = np.array(has_capital, bool)[which]
    is_name = is_capitalized.copy()
    rows = np.flatnonzero(is_name)
    for run in np.split(rows, range(_AT_ONCE, len(rows), _AT_ONCE)):
        at = first[run]
        document = tokens.document_of(at)
        before = tokens.text(np.maximum(at - _REACH, tokens.bounds[document]), at)
        after = tokens.text(at, np.minimum(at + _REACH, tokens.bounds[document + 1]))
        is_name[run] = [*map(_is_name, before.to_pylist(), after.to_pylist())]
    words = tokens.document_of(first) * len(tokens.words) + tokens.form_words[tokens.ids[first]]
    _, word = np.unique(words, return_inverse=True)
    names, small = np.bincount(word, is_name), np.bincount(word, ~is_capitalized)
    return is_name | ((names >= _TELLING_USES) & (small == 0))[word]


def _is_name(before: str, after: str) -> bool:
    """``after`` starts with the word."""
    left, right = before.rpartition("\n")[2], after.partition("\n")[0]
    return not (_starts_sentence(before) or _is_headline(left + right) or _is_shouted(left, right))


def _starts_sentence(before: str) -> bool:
    text = before.rstrip(_OPENERS)
    if text.endswith("\n"):
        text = text[:-1].rpartition("\n")[2]
        if len(text) < _HEADING_LENGTH and len(text.split()) < _REACH // 2:
            return True
        text = text.rstrip(f"{_OPENERS}\r")
    if text.endswith(_SENTENCE_ENDS):
        return not _TITLE.search(text)
    is_after_bullet = not any(map(str.isalnum, text.rpartition("\n")[2]))
    return is_after_bullet or bool(_QUOTED_SENTENCE.search(before))


def _is_headline(line: str) -> bool:
    """A line with no stops or brackets in it, in which only short words lack a capital."""
    if re.search(r"[.,;()]", line):
        return False
    words = _WORD.findall(line)
    capitals = sum(word[0].isupper() for word in words)
    return capitals >= _HEADLINE_WORDS and all(word[0].isupper() or len(word) < 4 for word in words)


def _is_shouted(left: str, right: str) -> bool:
    """Whether the word and one next to it are all capitals."""
    word, *following = _WORD.findall(right)[:2] or [""]
    neighbours = [*_WORD.findall(left)[-1:], *following]
    return word.isupper() and any(len(each) > 1 and each.isupper() for each in neighbours)
