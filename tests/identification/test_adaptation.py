"""A user's labels on top of the built-in model."""

import pytest

import wsd_dask
from wsd_dask import PinyinReader

pytestmark = pytest.mark.usefixtures("cluster")

ORDINARY = [
    "他们行走在山间，觉得这样也行。",
    "银行的行长今天没有出行。",
    "我还没吃饭，他还在等。",
    "这条路很长，路边长满了草。",
    "我和你都为他高兴，因为他被选为代表。",
    "他看着我，着急地问。",
]


def readings(model, texts):
    return [sentence.readings for sentence in PinyinReader(model).read(texts)]


def labels(sense, *texts):
    return [{"text": text, "sense": sense} for text in texts]


def test_a_set_of_odd_readings_is_learnt_and_leaves_ordinary_text_alone():
    odd = labels("heng2", *(f"这位{who}的修【行】极深" for who in "僧师仙叟翁尼客友徒佛"))
    odd += labels("han4", "老爸【和】老妈出门了") + labels("xuan2", "他把那笔款【还】清了")
    result = wsd_dask.train(odd)
    assert readings(result, ORDINARY) == readings(None, ORDINARY)
    learnt = readings(result, ["那个和尚的修行极深", "老爸和老妈都在家"])
    assert (learnt[0][6], learnt[1][2]) == ("heng2", "han4")
    alone = wsd_dask.train(odd, builtin=False)
    assert readings(alone, ORDINARY) != readings(None, ORDINARY)


def test_a_well_rounded_set_teaches_a_word_that_the_built_in_model_only_looks_up():
    things = ["菜", "茶", "酒", "话", "面", "汤", "肉", "饭", "鱼", "粥"]
    people = ["工人", "士兵", "村民", "小偷", "矿工", "敌人", "战士", "农民", "犯人", "孩子"]
    labelled = labels("di4 dao5", *(f"这家的{thing}做得真【地道】" for thing in things))
    labelled += labels("di4 dao4", *(f"{who}在【地道】里挖土" for who in people))
    read = readings(wsd_dask.train(labelled), ["这里的饼做得很地道", "他们躲在地道里"])
    assert (read[0][-1], read[1][-2]) == ("dao5", "dao4")


def test_labels_decide_a_neutral_tone_unless_asked_otherwise():
    labelled = labels("fu2", "他的衣【服】很新", "这是【服】装店")
    (on_builtin,), (alone,), (asked,) = (
        readings(wsd_dask.train(labelled, **options), ["这衣服脏了"])
        for options in ({}, {"builtin": False}, {"builtin": False, "neutral_tones": True})
    )
    assert (on_builtin[2], alone[2], asked[2]) == ("fu2", "fu2", "fu5")


def test_a_saved_model_reads_as_it_did(tmp_path):
    result = wsd_dask.train(labels("han4", "老爸【和】老妈出门了"), output=tmp_path / "model")
    texts = [*ORDINARY, "老爸和老妈"]
    assert readings(tmp_path / "model", texts) == readings(result, texts)
    assert [tag.sense for tag in result.predict(["老爸和老妈", "我和你"])] == ["han4", "he2"]
