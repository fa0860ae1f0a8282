"""Turning a command's CORPUS argument into a store."""

import glob
import os
from pathlib import Path
from typing import Any

import dask

from wsd_dask.cluster import Cluster
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus import ReadingSettings, text_size
from wsd_dask.formats.remote import is_url
from wsd_dask.indexing.settings import StoreSettings
from wsd_dask.indexing.tokenizing import tokenize_sources
from wsd_dask.options.corpus import Corpus, InMemory, Source, reads_as_prose, sources_of
from wsd_dask.options.index import SourceOptions
from wsd_dask.store import Store, Tokenization, is_store
from wsd_dask.store.group import METADATA
from wsd_dask.store.manifest import writing

# Below these, starting processes would take longer than they save.
SMALL_WORDS = 10_000_000
SMALL_BYTES = {"en": 60_000_000, "zh": 20_000_000}
_ROWS_SAMPLED = 200
_LONGEST_NAME = 255  # bytes, on common file systems


def corpus_sources(corpus: Corpus) -> list[Source]:
    try:
        sources = sources_of(corpus)
    except ValueError as error:
        raise WsdError(str(error)) from None
    if not sources:
        raise WsdError("No corpus was named. Give files, folders or a store.")
    for source in sources:
        if isinstance(source, str) and _is_no_path(source):
            hint = "If it is a text itself, pass it in a longer list, or in a pandas Series."
            raise WsdError(
                f"There is no file or folder {source[:60] + '…' * (len(source) > 60)!r}. "
                + (hint if reads_as_prose(source) else "Check the path.")
            )
    return sources


def _is_no_path(string: str) -> bool:
    """Whether this names nothing, and the system's complaint would mislead."""
    is_too_long = max(map(len, string.encode(errors="replace").split(b"/"))) > _LONGEST_NAME
    is_odd = is_too_long or "\0" in string or not string.strip() or reads_as_prose(string)
    is_location = is_url(string.partition(" ")[0]) or os.path.exists(os.path.expanduser(string))
    return is_odd and not is_location and ("\0" in string or not glob.glob(string))


def source_list(corpus: Corpus) -> list[str]:
    """The corpus's locations, which leaves out what is in memory."""
    return [str(each) for each in corpus_sources(corpus) if not isinstance(each, InMemory)]


def names_a_store(source: Source) -> bool:
    return source.is_store if isinstance(source, InMemory) else is_store(source)


def existing_store(corpus: Corpus) -> Store | None:
    sources = corpus_sources(corpus)
    if not (stores := [source for source in sources if names_a_store(source)]):
        return None
    if len(sources) > 1:
        raise WsdError(f"{stores[0]} is a store, and cannot be combined with other sources.")
    (source,) = stores
    return source.value.open_store() if isinstance(source, InMemory) else Store.open(source)


def is_small(corpus: Corpus, language: str | None = None) -> bool:
    """Whether a job on this corpus is quicker without worker processes."""
    if store := existing_store(corpus):
        return store.words < SMALL_WORDS
    return corpus_bytes(corpus_sources(corpus)) < small_bytes(language or "en")


def small_bytes(language: str) -> int:
    return SMALL_BYTES.get(language, SMALL_BYTES["en"])


def corpus_bytes(sources: list[Source]) -> float:
    """An estimate. A Dask collection may be of any size."""
    locations = [str(each) for each in sources if not isinstance(each, InMemory)]
    in_memory = sum(_size_of(each.value) for each in sources if isinstance(each, InMemory))
    return in_memory + (text_size(locations) if locations else 0)


def _size_of(value: Any) -> float:
    if dask.is_dask_collection(value):
        return float("inf")
    if not isinstance(value, list) and not hasattr(value, "iloc"):
        return float(getattr(value, "nbytes", "inf"))
    step = max(1, len(value) // _ROWS_SAMPLED)
    if isinstance(value, list):
        return step * sum(len(str(item).encode(errors="replace")) for item in value[::step])
    return step * len(value.iloc[::step].to_csv().encode(errors="replace"))


def open_corpus(
    cluster: Cluster,
    corpus: Corpus,
    options: SourceOptions,
    folder: Path,
    *,
    name: str = "store",
    like: tuple[Any, ...] | None = None,
) -> Store:
    """A store as it is, or any other corpus tokenized into ``folder / name``.

    ``like`` is the `Tokenization` of a model or of another store that must be matched.
    """
    tokenization = Tokenization(*like) if like else None
    store = existing_store(corpus)
    if store is None:
        settings = StoreSettings.for_one_job(options, tokenization)
        with writing(folder / name) as root:
            store = tokenize_sources(cluster, corpus_sources(corpus), settings, root)
            store.commit()
    else:
        _require_as_asked(
            store, options, tokenization.language if tokenization else options.language
        )
    cluster.require_visible([f"{store.root.url}/{METADATA}"])
    return store.with_spare(_spare_for(cluster, store, folder))


def _require_as_asked(store: Store, options: SourceOptions, language: str | None) -> None:
    if language not in (None, store.language):
        raise WsdError(
            f"{store.root.url} was indexed with --language {store.language}, but this job is in "
            f"{language}. Name a corpus in that language."
        )
    lacks_field = not {*ReadingSettings.of(options, store.language).kept_fields} <= {*store.fields}
    has_duplicates = options.drop_duplicates and not store.duplicates_dropped
    if options.user_dictionary or lacks_field or has_duplicates:
        raise WsdError(
            f"{store.root.url} is indexed already. Give --user-dictionary, --keep-field and "
            "--drop-duplicates to `wsd index`."
        )


def _spare_for(cluster: Cluster, store: Store, folder: Path) -> Path | str:
    """The job's folder, unless it is on this machine alone while the store is for all to see."""
    try:
        cluster.require_shared(str(folder))
    except WsdError:
        return (store.root / "apart").url
    return folder
