"""Joining words that a hyphen breaks at the end of a line."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Ints, positions_in, ranges
from wsd_dask.language import Language, lexicon
from wsd_dask.language.spelling import SOFT_HYPHEN
from wsd_dask.language.tokens import NOT_A_WORD, Tokens


def join_broken_words(tokens: Tokens, heads: Ints, language: Language) -> Tokens:
    """Make one token of ``invest-\\nment``, and leave ``well-\\nknown`` as two words.

    ``heads`` are the words before such a break. Only a word's own document and the dictionary are
    consulted, so that the answer does not depend on how a corpus is divided.
    """
    tails = heads + 2
    tails += tokens.form_words[tokens.ids[tails]] == NOT_A_WORD  # past both hyphen and line break
    before, after = (tokens.forms.take(tokens.ids[at]).to_pylist() for at in (heads, tails))
    pairs = list(zip(before, after, strict=True))
    joined = pa.array([language.spell(head + tail) for head, tail in pairs], pa.large_string())
    is_used_whole = _is_in_document(tokens, joined, tokens.document_of(heads))
    looks_broken = {pair: _looks_broken(*pair, language.code) for pair in set(pairs)}
    is_broken = is_used_whole | np.array([looks_broken[pair] for pair in pairs])
    is_broken &= [not head[-1].isdigit() and not tail[0].isdigit() for head, tail in pairs]
    if not is_broken.any():
        return tokens
    return _merge(tokens, heads[is_broken], tails[is_broken], language)


def _looks_broken(head: str, tail: str, code: str) -> bool:
    if head.endswith(SOFT_HYPHEN):
        return True
    if tail[0].isupper() and not (head + tail).isupper():
        return False  # Anglo-Saxon
    if tail.isupper():
        head, tail = head.lower(), tail.lower()
    if lexicon.look_up(f"{head}-{tail}", code):
        return False
    if lemma := lexicon.look_up(head + tail, code):
        return "-" not in lemma
    if code in lexicon.CAPITALIZED_NOUNS and head.istitle():
        return tail not in lexicon.stop_words(code)  # Steuer-loch, but Ein- und Ausgang
    # Neither is listed. A compound is made of words, and a broken word of pieces.
    return not (lexicon.look_up(head, code) and tail in lexicon.dictionary(code))


def _is_in_document(tokens: Tokens, words: pa.Array, documents: Ints) -> Bools:
    """For each word, whether it occurs in its document."""
    distinct = pc.dictionary_encode(words)
    number = np.append(positions_in(tokens.words, distinct.dictionary), -1)[tokens.form_words]
    if (number < 0).all():
        return np.zeros(len(words), bool)
    places = np.flatnonzero((number >= 0)[tokens.ids])
    present = tokens.document_of(places) * len(words) + number[tokens.ids[places]]
    return np.isin(documents * len(words) + distinct.indices.to_numpy(), present)


def _merge(tokens: Tokens, heads: Ints, tails: Ints, language: Language) -> Tokens:
    """Each head with all up to its tail as one token. A tail may be the next head."""
    starts, last = np.setdiff1d(heads, tails), np.setdiff1d(tails, heads)
    texts = pc.utf8_rtrim(tokens.text(starts, last + 1), " ")
    new = Tokens.of(language, texts, tokens.spaced[last], np.array([0, len(texts)]))

    known = positions_in(tokens.words, new.words)
    numbers = np.full(len(new.words), NOT_A_WORD, np.int32)
    numbers[known[known >= 0]] = np.flatnonzero(known >= 0)
    is_new = numbers == NOT_A_WORD
    numbers[is_new] = len(tokens.words) + np.arange(np.count_nonzero(is_new))

    gone, _ = ranges(starts + 1, last + 1)
    ids, spaced = np.delete(tokens.ids, gone), np.delete(tokens.spaced, gone)
    places = starts - np.searchsorted(gone, starts)
    ids[places], spaced[places] = len(tokens.forms) + new.ids, new.spaced
    return replace(
        tokens,
        ids=ids,
        spaced=spaced,
        bounds=tokens.bounds - np.searchsorted(gone, tokens.bounds),
        forms=pa.concat_arrays([tokens.forms, new.forms]),
        form_words=np.concatenate([tokens.form_words, numbers[new.form_words]]),
        words=pa.concat_arrays([tokens.words, new.words.filter(is_new)]),
    )
