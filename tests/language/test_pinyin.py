import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from pypinyin.phrases_dict import phrases_dict
from pypinyin_dict.phrase_pinyin_data import cc_cedict

from wsd_dask.language import get_language
from wsd_dask.language.pinyin import installed_dictionary
from wsd_dask.language.readings import canonical_reading
from wsd_dask.language.segmented import Segmented


def test_the_tables_are_those_that_importing_the_packages_gives():
    dictionary = installed_dictionary()
    for source, table in zip(
        dictionary.sources, (phrases_dict, cc_cedict.phrases_dict), strict=True
    ):
        assert list(source.spellings) == list(table)
        for number, phrase in list(enumerate(table))[::97]:
            if len(phrase) == len(table[phrase]) > 1 and not {"一", "不"} & set(phrase):
                ours = source.readings[source.bounds[number] : source.bounds[number + 1]]
                places = slice(*source.bounds[number : number + 2])
                assert [*source.has_alternatives[places]] == [len(c) > 1 for c in table[phrase]]
                assert [dictionary.syllables[each] for each in ours] == [
                    canonical_reading(choices[0], bare_is_neutral=True) for choices in table[phrase]
                ]


@given(st.lists(st.text("银行還著 \n\0aＡé1，𠀀😀⻄", max_size=9), min_size=1, max_size=4))
def test_texts_are_cut_as_their_tokens_are(texts):
    language = get_language("zh")
    direct = Segmented.of_texts(texts, language)
    by_tokens = Segmented.of_tokens(language.tokenize(pa.array(texts, pa.large_string())), language)
    for field in Segmented.__slots__:
        np.testing.assert_array_equal(getattr(direct, field), getattr(by_tokens, field), field)
