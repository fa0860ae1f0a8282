"""Which words of a vocabulary are forms of one lemma."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.language import Language, lexicon
from wsd_dask.language.inflection import verb_forms

_COMMON_SHARE = 0.1  # of a word's own uses, for another form to be worth a mention
_SEARCHED = 3_000  # of the commonest words, in which an irregular form is looked for
_FORMS_SEARCHED = 20  # words that are counted for each lemma that is asked for


class Lemmas:
    """The dictionary's entries for the words of a vocabulary, all in the vocabulary's spelling.

    A word is looked up by itself, so *leaves* is a form of *leave* wherever it stands.
    """

    def __init__(self, words: pa.Array, language: Language) -> None:
        self._words, self._language = words, language
        self._dictionary = lexicon.dictionary(language.code)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(self._words.to_pylist())}

    @cached_property
    def _entries(self) -> dict[str, list[str]]:
        """How the dictionary writes each word: ``massnahmen`` cannot be looked up as it is."""
        entries: dict[str, list[str]] = {}
        for written in self._dictionary:
            if (word := self._language.spell(written)) in self._ranks:
                entries.setdefault(word, []).append(written)
        return entries

    @cached_property
    def _forms(self) -> dict[str, set[str]]:
        forms: dict[str, set[str]] = {}
        for word, entries in self._entries.items():
            for written in entries:
                forms.setdefault(self._language.spell(self._dictionary[written]), set()).add(word)
        return forms

    def lemma(self, word: str) -> str:
        """As the dictionary writes it. A word that it lacks is its own."""
        lemmas = [self._dictionary[written] for written in sorted(self._entries.get(word, []))]
        own = [lemma for lemma in lemmas if self._language.spell(lemma) == word]
        whole = [lemma for lemma in lemmas if self._language.is_word(lemma) and "-" not in lemma]
        return (own or whole or [word])[-1]

    def forms(self, word: str) -> list[str]:
        """The word, and then the other forms of its lemma that occur, in the vocabulary's order."""
        # Saw is a lemma as well as a form of see. One plural does not make running so.
        is_lemma = len(self._forms.get(word, ())) > 1
        lemma = word if is_lemma else self._language.spell(self.lemma(word))
        forms = {lemma, *self._forms.get(lemma, ())}
        if self._language.code == "en":
            forms |= _missing_verb_forms(lemma)
        if word not in self._entries and lemma not in self._forms:
            forms.update(self._with_same_stem(word))
        present = forms & self._ranks.keys() - {word}
        return [word, *sorted(present, key=self._ranks.__getitem__)]

    def commonest(self, counts: pa.Table, count: int) -> list[str]:
        """The lemmas of a vocabulary's table by falling use, reliably for the first ``count``."""
        uses: Counter[str] = Counter()
        rows = counts[: max(_SEARCHED, _FORMS_SEARCHED * count)].to_pydict()
        for word, frequency in zip(rows["word"], rows["frequency"], strict=True):
            uses[self._language.spell(self.lemma(word))] += frequency
        return [lemma for lemma, _ in uses.most_common()]

    def _with_same_stem(self, word: str) -> Iterable[str]:
        """For a word that the dictionary lacks, others that it lacks too."""
        if (stemmer := lexicon.stemmer(self._language.code)) is None:
            return []
        stem = stemmer.stemWord(word)
        alike = self._words.filter(pc.starts_with(self._words, word[: len(stem) - 1]))
        unknown = (each for each in alike.to_pylist() if each not in self._entries)
        return [each for each in unknown if stemmer.stemWord(each) == stem]


def _missing_verb_forms(lemma: str) -> set[str]:
    """The dictionary takes *drawing* and *left* for words of their own, which they also are."""
    past, participles = verb_forms(lemma)
    irregular = {form for form in past if not form.endswith("ed")}
    lemmas = {form: lexicon.dictionary("en").get(form) for form in past | participles}
    is_verb = irregular or any(lemmas[form] == lemma for form in past)
    if not is_verb or any(lemmas[form] == lemma for form in participles):
        return irregular
    listed = [form for form in participles if lemmas[form] == form]
    return irregular | set(sorted(listed, key=len)[-1:])  # batting rather than bating


def common_forms(word: str, counts: pa.Table, language: Language) -> tuple[int, dict[str, int]]:
    """A lemma's own uses, and those of its commoner other forms, from a vocabulary's table.

    This is far quicker than `Lemmas`, since only likely words are looked up, and so may miss some.
    """
    words, frequency = counts["word"], counts["frequency"]
    own = pc.sum(frequency.filter(pc.equal(words, word))).as_py() or 0
    counts = counts.filter(pc.greater_equal(frequency, max(2, _COMMON_SHARE * own)))
    alike = counts.filter(pc.starts_with(counts["word"], word[: max(2, len(word) - 3)]))
    likely = pa.concat_tables([counts[:_SEARCHED], alike]).to_pydict()
    verb = _missing_verb_forms(word) if language.code == "en" else set()
    return own, {
        form: uses
        for form, uses in zip(likely["word"], likely["frequency"], strict=True)
        if form != word and (form in verb or _lemma_spelled(form, language) == word)
    }


def _lemma_spelled(form: str, language: Language) -> str:
    return language.spell(lexicon.look_up(form, language.code) or form)


def all_forms(words: Sequence[str], language: Language) -> list[list[str]]:
    """Each word with its other forms, as far as the dictionary knows them, for any corpus."""
    lemmas = {*words, *(_lemma_spelled(word, language) for word in words)}
    forms = set(lemmas)
    for form, lemma in lexicon.dictionary(language.code).items():
        if lemma.casefold() in lemmas:
            forms.add(language.spell(form))
    if language.code == "en":
        forms.update(*map(_missing_verb_forms, lemmas))
    known = Lemmas(pa.array(sorted(forms), pa.large_string()), language)
    return [known.forms(word) for word in words]
