import gzip

import fsspec
import pytest

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import is_instance_file, read_instances
from wsd_dask.formats.records import Instance
from wsd_dask.formats.senseval import context_of, parse_xml

SAMPLE = """<?xml version="1.0" encoding="GB2312" ?>
<!DOCTYPE corpus SYSTEM "lexical-sample.dtd">
<corpus><lexelt item="本"><instance id="本.1"><answer instance="本.1" senseid=""/>
<context>
朱镕基在北京大学买了一<head>本</head>书
</context><postagging>
<word pos="nr"><token>朱镕基</token></word><word pos="p"><token>在</token></word>
<word pos="nt"><token>北京大学</token><subword pos="ns"><token>北京</token></subword>
<subword pos="n"><token>大学</token></subword></word><word pos="v"><token>买了</token></word>
<word pos="m"><token>一本</token></word><word pos="n"><token>书</token></word>
</postagging></instance></lexelt></corpus>"""


@pytest.fixture
def lay_out(tmp_path):
    def write(files, encoding="utf-8"):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path

    return write


def english(context, doctype=""):
    instance = f'<instance id="1"><answer senseid="s"/><context>{context}</context></instance>'
    return {"a.xml": f'{doctype}<corpus><lexelt item="art.n">{instance}</lexelt></corpus>'}


@pytest.mark.parametrize("name", ["dev.sent", "dev.lb", "dev", "dev.*", "*", ""])
def test_cpp_reads_alike_however_it_is_named(lay_out, name):
    folder = lay_out({"dev.sent": "效▁率▁高\r\n\r\n", "dev.lb": "lu:4\r\n", "LICENSE": "Free"})
    assert read_instances([folder / name]) == [Instance("率.dev.1", "率", "效率高", 1, 2, "lv4")]
    assert is_instance_file([folder / name])


def test_remote_and_compressed_files():
    memory = fsspec.filesystem("memory")
    memory.pipe("/set/dev.sent.gz", gzip.compress("效▁率▁高".encode()))
    memory.pipe("/set/dev.lb", b"lv4")
    assert [(i.id, i.sense) for i in read_instances(["memory://set"])] == [("率.dev.1", "lv4")]
    memory.rm("/set", recursive=True)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.sent": "▁行▁\n▁行▁", "a.lb": "xing2"}, "2 sentences, but .* 1 labels"),
        ({"a.sent": "▁行▁\n行"}, "line 2 needs one target"),
        ({"a.lb": "xing2"}, "Put a.sent beside it"),
        ({"a.data.txt": "2\ta bank"}, "line 1 must start with the index"),
        (english("no head"), "line 1: an instance needs"),
        (english("<head>art"), "not well-formed"),
        ({"notes.txt": "Just text."}, "No instances"),
    ],
)
def test_faults_are_named(lay_out, files, message):
    with pytest.raises(WsdError, match=message):
        read_instances([lay_out(files)])


def test_coarsewsd(lay_out):
    files = {
        "test.data.txt": "2\té big bank",
        "test.gold.txt": "1",
        "classes_map.txt": '{"1": "x"}',
    }
    folder = lay_out({f"bank/{name}": text for name, text in files.items()})
    assert read_instances([folder]) == [Instance("bank.test.1", "bank", "é big bank", 6, 10, "x")]


def test_homograph_offsets_count_bytes_and_ids_name_the_split(lay_out, capsys):
    table = '"homograph"\t"wordid"\t"sentence"\t"start"\t"end"\n"bow"\t"b"\t"A ""é"" bow"\t7\t10\n'
    folder = lay_out({"eval/bow.tsv": table, "train/bow.tsv": table, "wordids.tsv": "a\tb"})
    assert read_instances([folder]) == [
        Instance(f"bow.{split}.1", "bow", 'A "é" bow', 6, 9, "b") for split in ("eval", "train")
    ]
    assert "wordids.tsv" in capsys.readouterr().err


def test_pku_keeps_marked_words_with_their_article(lay_out):
    text = "19980101-01-002-003/m  [朝阳{chao2yang2}/ns  区/n]ns  为/p  为{ wei4 }/p\n"
    first, second = read_instances([lay_out({"a.txt": text})])
    assert (first.word, first.sense, first.document) == ("朝阳", "chao2yang2", "19980101-01-002")
    assert (second.text, second.start, second.sense) == ("朝阳区为为", 4, "wei4")
    assert (second.pieces, second.tags) == (("朝阳", "区", "为", "为"), ("ns", "n", "p", "p"))
    assert first.id != second.id
    assert first.fields == (("date", "1998-01-01"),)


def test_semeval_2007_finds_the_key_with_just_its_ids(lay_out):
    files = {
        "a.key": "本 本.01 root\n本 本.02 root",
        "b.key": "本 本.01 volume",
    }
    lay_out(files)
    [found] = read_instances([lay_out({"test.xml": SAMPLE}, "gbk") / "test.xml"])
    assert (found.id, found.sense, found.text[found.start :]) == ("本.1", "volume", "本书")
    assert found.pieces == ("朱镕基", "在", "北京", "大学", "买了", "一本", "书")
    assert found.tags == ("nr", "p", "ns", "n", "v", "m", "n")


def test_keys_that_fit_equally_give_no_labels(lay_out, capsys):
    folder = lay_out({"test.xml": SAMPLE, "a.key": "本 本.1 root", "b.key": "本 本.1 volume"})
    assert read_instances([folder])[0].sense is None
    assert "a.key and b.key" in capsys.readouterr().err


def test_semeval_2010_finds_the_inflected_form(lay_out):
    xml = "<t><swim.v.1>I swim .<TargetSentence>A swimmer swam .</TargetSentence>Far</swim.v.1></t>"
    folder = lay_out({"verbs/swim.v.xml": xml, "gold.key": "swim.v swim.v.1 swim.v.2"})
    assert read_instances([folder]) == [
        Instance("swim.v.1", "swim.v", "I swim . A swimmer swam . Far", 19, 23, "swim.v.2")
    ]


def test_another_words_label_is_never_taken(lay_out):
    xml = english("<head>art</head>")["a.xml"].replace('<answer senseid="s"/>', "")
    assert read_instances([lay_out({"a.xml": xml, "a.key": "bar 1 pub"})])[0].sense is None


def test_a_key_may_leave_out_the_part_of_speech(lay_out):
    xml = english("<head>art</head>")["a.xml"].replace('<answer senseid="s"/>', "")
    [found] = read_instances([lay_out({"a.xml": xml, "b.key": "art 1 P craft skill\nbar 1 pub"})])
    assert (found.sense, found.fields) == ("craft", (("other_senses", "skill"),))


def test_dwug_reads_whole(shared):
    found = read_instances([shared / "labelled" / "dwug-en"])
    assert (len(found), len({each.word for each in found})) == (4_561, 23)
    assert all(each.text[each.start : each.end].lower()[:3] == each.word[:3] for each in found)


@pytest.mark.parametrize("quote", ["", '"'])
def test_semcor(lay_out, quote):
    text = """<contextfile concordance=~brown~><context filename=~br-z01~ paras=~yes~><p pnum=~1~>
    <s snum=~1~><wf cmd=~done~ lemma=~person~ wnsn=~1~ lexsn=~1:03:00::~ pn=~person~>Jo_Li</wf>
    <wf cmd=~done~ lemma=~sit_down~ wnsn=~1;2~ lexsn=~2:35:00::;2:38:00::~>sat_down</wf>
    <punc>.</punc></s></p><p pnum=~2~><s snum=~2~><wf cmd=~ignore~ pos=~DT~>R&D</wf>
    <wf cmd=~done~ lemma=~bank~ wnsn=~2~ lexsn=~1:14:00::~>banks</wf></s></p>
    </context></contextfile>"""
    sat, banks = read_instances([lay_out({"br-z01": text.replace("~", quote)})])
    assert sat.text == banks.text == "Jo Li sat down . R&D banks"
    assert (sat.word, sat.text[sat.start : sat.end]) == ("sit_down.v", "sat down")
    assert sat.fields == (("other_senses", "sit_down%2:38:00::"),)
    assert (banks.id, banks.sense, banks.start) == ("br-z01.2.2", "bank%1:14:00::", 21)
    assert banks.document == "br-z01"


def test_all_words_xml_with_a_two_column_key(lay_out):
    xml = """<corpus><text id="d0"><sentence><wf lemma="a">A</wf>
    <instance id="d0.t0" lemma="Bank" pos="NOUN">bank</instance> was
    <instance id="d0.t1" lemma="shut" pos="ADJ">shut</instance></sentence></text></corpus>"""
    key = "d0.t0 bank%1:14:00::\nd0.t1 shut%3:00:00::"
    assert read_instances([lay_out({"x.data.xml": xml, "x.gold.key.txt": key})]) == [
        Instance("d0.t0", "bank.n", "A bank was shut", 2, 6, "bank%1:14:00::", document="d0"),
        Instance("d0.t1", "shut.a", "A bank was shut", 11, 15, "shut%3:00:00::", document="d0"),
    ]


@pytest.mark.parametrize("context", ['"A pin"', '"""A pin"""'])
def test_dwug_as_published_or_saved_by_a_spreadsheet(lay_out, capsys, context):
    uses = "lemma\tdate\tgrouping\tidentifier\tcontext\tindexes_target_token\tcontext_pos\n"
    uses += f"pin_nn\t1850\t1\tf.txt-1-2\t{context}\t3:6\tx\npin_nn\t1990\t2\tu2\tpins\t0:4\tx\n"
    files = {f"stats/{number}.csv": "a\tb" for number in range(9)}
    files["clusters/opt/pin_nn.csv"] = "identifier\tcluster\nf.txt-1-2\t0\nu2\t-1\n"
    folder = lay_out({**files, "data/pin_nn/uses.csv": uses})
    first, second = read_instances([folder])
    fields = ("grouping", "1"), ("date", "1850")
    assert first == Instance(
        "f.txt-1-2", "pin_nn", '"A pin"', 3, 6, "0", document="f.txt", fields=fields
    )
    assert second.sense is None
    assert is_instance_file([folder])
    assert not capsys.readouterr().err


def test_senseval_reads_alike_as_a_corpus(lay_out):
    files = english("[p] It is [mostly] [hi]pop[/hi]\n<head>art</head>&mdash;R&D")
    [found] = read_instances([lay_out(files)])
    assert "".join(context_of(parse_xml(files["a.xml"]).find(".//instance"))) == found.text


def test_senseval_markup_and_entities_are_not_words(lay_out):
    context = "[p] R&D &mdash; [hi]pop[/hi] <head>art</head>is [mostly] &lt;fun&gt; [/p]"
    [found] = read_instances([lay_out(english(context))])
    assert found.text == "R&D — pop art is [mostly] <fun>"
    assert found.text[found.start : found.end] == "art"


def test_declared_entities_neither_read_files_nor_expand(lay_out, tmp_path):
    (tmp_path / "private").write_text("private")
    entities = f'<!ENTITY f SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY e0 "ha">'
    entities += "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    folder = lay_out(english("&f; &e9; <head>art</head>", f"<!DOCTYPE corpus [{entities}]>"))
    assert read_instances([folder / "a.xml"])[0].text == "&f; art"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.jsonl", '{"id": "1", "text": "say \\"word\\": a"}', False),
        ("a.jsonl", '{"id": "1", "text": "a", "meta": {"word": "a"}}', False),
        ("a.jsonl", '{"word": "a", "text": "a", "start": 0, "end": 1}', True),
        ("a.csv", "id,text,date\n1,a,2020", False),
        ("a.csv", "text,label\nA fine film,positive", False),
        ("a.csv", "text,target\nA fine film,1", False),
        ("a.csv", "text,label\nA [fine] film,good", True),
        ("a.csv", "Word;Sentence\na;a b", True),
        ("a.txt", "It is made of\nword, sentence, and paragraph.", False),
        ("a.txt", "为/p  人民/n", False),
        ("a.txt", "为{wei4}/p  人民/n", True),
        ("a.sgml", "<DOC><TEXT>a</TEXT></DOC>", False),
    ],
)
def test_instances_are_told_from_a_corpus(lay_out, name, text, expected):
    assert is_instance_file([lay_out({name: text}) / name]) == expected


@pytest.mark.parametrize(
    ("name", "instances", "words"),
    [
        ("coarsewsd-20/*/test.data.txt", 10_196, 20),
        ("semeval-2010-task14", 8_915, 100),
        ("wikipedia-homographs", 14_487 + 1_615, 162),
        ("semcor", 24_864, 347),
        ("g2pl/dev", 11_400, 114),
        ("cpp", 9_893 + 10_254, 623),
        ("pku-1998-pinyin", 4_826, 113),
        ("semeval-2007-task5/Chinese_test_pos.xml", 935, 40),
    ],
)
def test_published_sets_read_whole(shared, name, instances, words):
    found = read_instances([shared / "labelled" / name])
    assert len(found) == len({i.id for i in found if i.sense}) == instances
    assert len({i.word for i in found}) == words
