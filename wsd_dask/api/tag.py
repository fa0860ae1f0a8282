"""``wsd tag``"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from rich.console import RenderableType

from wsd_dask.api.verb import verb
from wsd_dask.cluster import Cluster, connect
from wsd_dask.console import announce
from wsd_dask.contexts.batches import Batch, corpus_batches, instance_batches
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import is_instance_file, read_instances
from wsd_dask.formats.output import local_path, scratch_beside
from wsd_dask.formats.tags import check_tag_path, write_tags
from wsd_dask.indexing.corpus import existing_store, is_small, open_corpus, source_list
from wsd_dask.language.spelling import normalize
from wsd_dask.options.index import SourceOptions
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.options.tag import TagOptions
from wsd_dask.report.result import Result
from wsd_dask.report.terminal import WORDS_SHOWN, facts
from wsd_dask.tagging.apply import tag_batch
from wsd_dask.tagging.folder import Tagger, load_model


@dataclass(frozen=True)
class Tagging(Result):
    output: str
    tags: int
    senses: dict[str, dict[str, int]]
    unknown_words: dict[str, int]  # instances left out, because the model lacks their word

    def __rich__(self) -> RenderableType:
        shown = list(self.senses.items())[:WORDS_SHOWN]
        lines = {word: ", ".join(f"{s} {n:,}" for s, n in senses.items()) for word, senses in shown}
        more = f"{len(self.senses) - len(shown):,} more words" * (len(self.senses) > len(shown))
        return facts({**lines, "…": more, "Tags": f"{self.tags:,} in {self.output}"})


@verb(TagOptions)
def tag(options: TagOptions) -> Tagging:
    check_tag_path(options.output)
    output, sources = local_path(options.output), source_list(options.input)
    if sources == ["-"]:
        raise WsdError(f"To read sentences from standard input, run `wsd pinyin {options.model}`.")
    if any(output.resolve() == Path(source).resolve() for source in sources):
        raise WsdError(f"{options.output} is the input. Name another file for the tags.")
    model = load_model(options.model)
    if options.evidence and not hasattr(model, "explain"):
        raise WsdError("Only a trained model gives --evidence. For senses, see its report.html.")

    if not (options.format or existing_store(sources)) and is_instance_file(
        sources, encoding=options.encoding
    ):
        batches, unknown = _instance_batches(sources, model, options.encoding)
        with connect(options, small=len(batches) <= 2) as cluster:
            return _tag(cluster, batches, model, options, unknown)

    reading = SourceOptions(**{f.name: getattr(options, f.name) for f in fields(ReadingOptions)})
    with (
        scratch_beside(output, "tag") as scratch,
        connect(options, small=is_small(sources, model.language)) as cluster,
    ):
        like = model.language, model.user_dictionary
        store = open_corpus(cluster, sources, reading, scratch, like=like)
        return _tag(cluster, corpus_batches(store.segments), model, options, {})


def _instance_batches(
    sources: list[str], model: Tagger, encoding: str | None
) -> tuple[list[Batch], dict[str, int]]:
    spelled = {normalize(word): word for word in model.words} | {word: word for word in model.words}
    known, unknown = [], Counter[str]()
    for instance in read_instances(sources, encoding=encoding):
        if word := spelled.get(instance.word) or spelled.get(normalize(instance.word)):
            known.append(instance if word == instance.word else replace(instance, word=word))
        else:
            unknown[instance.word] += 1
    examples = ", ".join(list(unknown)[:5])
    if not known:
        raise WsdError(
            f"The model knows none of the words in {sources[0]} ({examples}). It knows, for "
            f"example, {', '.join(model.words[:5])}."
        )
    if unknown:
        announce(
            f"Left out {unknown.total():,} instances of words that the model lacks: {examples}"
        )
    return instance_batches(known, model.words, model.user_dictionary), dict(unknown)


def _tag(
    cluster: Cluster,
    batches: list[Batch],
    model: Tagger,
    options: TagOptions,
    unknown: dict[str, int],
) -> Tagging:
    senses = {
        w: dict.fromkeys(names, 0) for w, names in zip(model.words, model.senses, strict=True)
    }

    def counted(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
        labels = [(counts, name) for counts in senses.values() for name in counts]
        for table in tables:
            for entry in pc.value_counts(table["sense"].combine_chunks().indices).to_pylist():
                counts, name = labels[entry["values"]]
                counts[name] += entry["counts"]
            yield table

    extras = options.concordance, options.evidence
    with cluster.stage("tag"):
        tables = cluster.stream(tag_batch, batches, cluster.share(model), *extras)
        written = write_tags(options.output, counted(tables))
    return Tagging(str(options.output), written, senses, unknown)
