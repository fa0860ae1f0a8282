from dataclasses import KW_ONLY
from typing import Annotated, Any, Literal

from pydantic import PlainValidator

from wsd_dask.options.declare import Location, Many, about, listed, options


def _texts(value: Any) -> list[Any] | None:
    return None if value is None else listed(value)


@options
class PinyinOptions:
    """Give a reading for every character of Mandarin sentences. No cluster is started.

    Each line of output has the readings, a tab, and for each reading its source: m for the model,
    d for the dictionary, o for an override, and - for text that has no reading. In a sentence,
    行{hang2} fixes a reading.
    """

    model: Annotated[
        Location | Any,
        PlainValidator(lambda value: value),
        about(
            "The output of `wsd train` on readings. Leave it out for the built-in model: what has "
            "Chinese characters and names no folder is the first sentence."
        ),
    ] = None
    text: Annotated[
        Many[str] | None,
        PlainValidator(_texts),
        about("Sentences. With none, or -, the lines of standard input."),
    ] = None
    _: KW_ONLY
    spoken: Annotated[
        bool, about("Tones as they are spoken: sandhi of 一, 不 and third tones, and erhua.")
    ] = False
    style: Annotated[
        Literal["numbers", "marks", "zhuyin"], about("How to write a syllable: lv4, lǜ or ㄌㄩˋ.")
    ] = "numbers"
    overrides: Annotated[
        Location | None, about("A table of phrases with their readings, besides the model's own.")
    ] = None
    evidence: Annotated[bool, about("Show what each of the model's decisions rests on.")] = False
    jsonl: Annotated[bool, about("Print one JSON object for each sentence.")] = False
    encoding: Annotated[
        str | None, about("Encoding of standard input and the overrides. Default: UTF-8.")
    ] = None
