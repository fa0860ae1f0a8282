"""Lexical-sample XML: Senseval and SemEval-2007, and the layout of SemEval-2010 task 14."""

from collections.abc import Iterator

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import LabelledFile
from wsd_dask.formats.labelled.keys import with_senses, without_flags
from wsd_dask.formats.labelled.spans import likeliest_use
from wsd_dask.formats.records import Instance
from wsd_dask.formats.senseval import XmlElement, context_of, text_around, text_of


def lexelt_instances(root: XmlElement, file: LabelledFile) -> Iterator[Instance]:
    for lexelt in root.iter("lexelt"):
        for element in lexelt.iter("instance"):
            name, word = element.get("id"), lexelt.get("item")
            before, target, after = context_of(element)
            if not (name and word and target):
                raise WsdError(
                    f"{file}, line {element.sourceline}: an instance needs an id, a <head> in "
                    "its <context>, and an item on its <lexelt>."
                )
            text, span = before + target + after, (len(before), len(before) + len(target))
            pieces, tags = _segmentation(element, text)
            fields = tuple((key, value) for key, value in element.items() if key != "id" and value)
            answers = (answer.get("senseid", "").strip() for answer in element.iter("answer"))
            instance = Instance(name, word, text, *span, pieces=pieces, tags=tags, fields=fields)
            yield with_senses(instance, without_flags(list(filter(None, answers))))


def _segmentation(
    instance: XmlElement, text: str
) -> tuple[tuple[str, ...] | None, tuple[str, ...] | None]:
    """SemEval-2007's words and parts of speech. A compound name gives way to its parts."""
    pieces, tags, at = [], [], 0
    for word in instance.iter("word", "subword"):
        if word.find("subword") is not None:
            continue
        piece = word.findtext("token", "").strip()
        if text.startswith(" ", at):
            pieces.append(" ")
            tags.append("")
            at += 1
        if piece:
            pieces.append(piece)
            tags.append(word.get("pos", ""))
            at += len(piece)
    return (tuple(pieces), tuple(tags)) if "".join(pieces) == text else (None, None)


def target_sentence_instances(root: XmlElement, file: LabelledFile) -> Iterator[Instance]:
    """In ``<lay.v.3>``, some form of "lay" is in the ``<TargetSentence>``."""
    for marked in list(root.iter("TargetSentence")):
        element = marked.getparent() if marked is not root else root
        word, sentence = element.tag.rpartition(".")[0], text_of(marked)
        span = likeliest_use(word, sentence) if word else None
        if span is None:
            raise WsdError(
                f"{file}, line {marked.sourceline}: <{element.tag}> must be named as in "
                "<bank.n.1>, and have that word in its <TargetSentence>."
            )
        before, after = map(str.strip, text_around(marked, element))
        shift = len(before) + bool(before)
        text = f"{before} {sentence} {after}".strip()
        yield Instance(element.tag, word, text, span[0] + shift, span[1] + shift)
