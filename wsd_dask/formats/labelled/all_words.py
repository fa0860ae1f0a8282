"""Running text in which many words are labelled: SemCor, and the all-words tasks."""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import LabelledFile
from wsd_dask.formats.labelled.keys import with_senses, word_of_sense_key
from wsd_dask.formats.records import Instance
from wsd_dask.formats.senseval import XmlElement, text_of

_PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r", "j": "a"}


def read_semcor(file: LabelledFile) -> Iterator[Instance]:
    """Princeton's files leave attributes unquoted, which only an HTML parser takes."""
    root = etree.fromstring(file.text().encode(), etree.HTMLParser(encoding="utf-8"))
    for context in root.iter("context"):
        document = context.get("filename") or file.path.stem
        for sentence, element, use in _uses(list(context.iter("s")), "wf", document):
            lemma, keys = element.get("lemma"), element.get("lexsn")
            # A name's lemma is only its class, such as "person", and sense 0 has left WordNet.
            if lemma and keys and not element.get("pn") and element.get("wnsn") != "0":
                senses = [f"{lemma}%{key}" for key in keys.split(";")]
                name = f"{document}.{sentence.get('snum')}.{sentence.index(element) + 1}"
                word = word_of_sense_key(senses[0]) or lemma
                yield with_senses(replace(use, id=name, word=word), senses)


def all_words_instances(root: XmlElement, file: LabelledFile) -> Iterator[Instance]:
    """``<instance id lemma pos>`` within the ``<sentence>``s of a ``<text>``."""
    for text in root.iter("text"):
        sentences = list(text.iter("sentence"))
        for _, element, use in _uses(sentences, "instance", text.get("id")):
            name, lemma, part = element.get("id"), element.get("lemma"), element.get("pos", "")
            if not name or not lemma:
                raise WsdError(
                    f"{file}, line {element.sourceline}: an instance needs an id and a lemma."
                )
            part = _PARTS_OF_SPEECH.get(part.lower(), part.lower()[:1])
            yield replace(use, id=name, word=f"{lemma}.{part}".lower() if part else lemma.lower())


def _uses(
    sentences: list[XmlElement], tag: str, document: str | None
) -> Iterator[tuple[XmlElement, XmlElement, Instance]]:
    """Each element with this tag, in the text of its sentence and the one on each side."""
    texts, spans = zip(*map(_sentence_text, sentences), strict=True) if sentences else ((), ())
    for number, sentence in enumerate(sentences):
        before = f"{texts[number - 1]} ".lstrip() if number else ""
        text = before + " ".join(texts[number : number + 2]).rstrip()
        for element, start, end in spans[number]:
            if element.tag == tag:
                span = len(before) + start, len(before) + end
                yield sentence, element, Instance("", "", text, *span, document=document)


def _sentence_text(sentence: XmlElement) -> tuple[str, list[tuple[XmlElement, int, int]]]:
    """The words with a blank between them, and the span of each element."""
    text, spans = "".join(f"{word} " for word in (sentence.text or "").split()), []
    for element in sentence:
        if isinstance(element.tag, str) and (words := text_of(element).replace("_", " ")):
            spans.append((element, len(text), len(text) + len(words)))
            text += f"{words} "
        text += "".join(f"{word} " for word in (element.tail or "").split())
    return text[:-1], spans
