import pytest

from wsd_dask.errors import WsdError
from wsd_dask.formats.lists import read_pairs, read_targets, read_words
from wsd_dask.formats.tables import write_table


@pytest.fixture
def saved(tmp_path):
    def save(text, name="list.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "the\nof\ndon't\n",
        "\ufeffThe\r\n\r\n OF \r\ndon’t\r\nthe",
        "# mine\nthe, of; don't\n",
        "Words to ignore\nthe\nof\ndon't\n",
        "sep=;\nMy list\n\nthe;of\ndon't\n",
        "the | article\nof don't\n",
        "Exported today\n\nStop words\nthe\nof\ndon't\n",
        'word,count\nthe,9\n"of",8\ndon\'t,1\n',
    ],
)
def test_stop_lists(saved, text):
    assert read_words(saved(text)) == ["the", "of", "don't"]


def test_a_stop_list_may_be_empty_but_targets_may_not(saved):
    assert read_words(saved("")) == []
    with pytest.raises(WsdError, match="lists no words"):
        read_targets(saved("\n# none\n"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_targets_have_forms_of_several_words(saved, encoding):
    path = saved("Bank, banks\n\nhot  dog\thot dogs;\n背，揹\nc#\n", encoding=encoding)
    assert read_targets(path) == [["bank", "banks"], ["hot dog", "hot dogs"], ["背", "揹"], ["c#"]]


def test_targets_keep_the_spelling_of_their_language(saved):
    assert read_targets(saved("Maßnahme\nBank"), language="de") == [["Maßnahme"], ["Bank"]]


def test_a_list_may_be_a_workbook(tmp_path):
    write_table(tmp_path / "l.xlsx", [{"word": "# mine"}, {"word": "bank"}, {"word": "hot dog"}])
    assert read_targets(tmp_path / "l.xlsx") == [["bank"], ["hot dog"]]


def test_word_is_a_header_only_in_a_table(saved):
    assert read_targets(saved("word\nbank\n")) == [["word"], ["bank"]]
    assert read_targets(saved("Word\nbank\n", "list.csv")) == [["bank"]]
    assert read_targets(saved("My list\n\nWord\nbank\n", "list.csv")) == [["bank"]]
    assert read_targets(saved("bank\nform\ntarget\n", "list.csv")) == [
        ["bank"],
        ["form"],
        ["target"],
    ]


@pytest.mark.parametrize("separator", ["-", " - ", "–", " ", "\t", ",", "; ", "/", "|"])
@pytest.mark.parametrize("top", ["", "Pairs for the study\nWord 1,Word 2\n"])
def test_pairs(saved, separator, top):
    text = top + f"Pear{separator}moon\r\n\r\na{separator}b{separator}c\r\nmoon{separator}pear"
    assert read_pairs(saved(text)) == [("pear", "moon"), ("a", "b", "c")]


@pytest.mark.parametrize("line", ["pear", "pear Pear"])
def test_a_pair_needs_different_words(saved, line):
    with pytest.raises(WsdError, match="line 2 needs two or more different words"):
        read_pairs(saved(f"a b\n{line}\n"))
