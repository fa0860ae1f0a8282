"""What `wsd index` and `wsd info` return."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rich.console import RenderableType

from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.indexing.words import look_up, own_matrix
from wsd_dask.language.conflation import Conflation
from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.report.result import Result
from wsd_dask.report.terminal import facts
from wsd_dask.store import ArrayGroup, Store
from wsd_dask.store.matrix import Matrix

if TYPE_CHECKING:
    import dask.bag


@dataclass(frozen=True)
class StoreInfo(Result):
    """A store's size and settings. Any function that takes a corpus takes this as well."""

    store: str
    language: str
    documents: int
    tokens: int
    types: int
    segments: int
    window: int
    cooccurrence: str
    shape: tuple[int, int]
    duplicates: int
    duplicates_dropped: bool
    skipped: list[str]
    ignored: list[str]
    fields: list[str]
    root: ArrayGroup = field(repr=False, compare=False)  # keeps a temporary store alive

    @staticmethod
    def of(store: Store) -> "StoreInfo":
        matrix = own_matrix(store)
        return StoreInfo(
            store=store.root.url,
            language=store.language,
            documents=store.documents,
            tokens=store.words,
            types=Vocabulary.of(store, Conflation()).types,
            segments=len(store.segments),
            window=store.counting["window"],
            cooccurrence=matrix.group.url,
            shape=matrix.shape,
            duplicates=store.duplicates,
            duplicates_dropped=store.duplicates_dropped,
            skipped=store.skipped,
            ignored=list(store.ignored),
            fields=list(store.fields),
            root=store.root,
        )

    def open_store(self) -> Store:
        """The store itself, as it is now."""
        return Store.open(self.root)

    @property
    def matrix(self) -> Matrix:
        """The co-occurrence counts: see its `to_dask`, `row_words` and `column_words`."""
        return Matrix(ArrayGroup(self.cooccurrence, self.root.owner))

    def windows(self, word: str, width: int = 25) -> "dask.bag.Bag":
        """A lazy Bag with the words on each side of every use. Commas join a word's forms."""
        from wsd_dask.contexts.window_bag import window_bag

        return window_bag(self.open_store(), word, width)

    def __rich__(self) -> RenderableType:
        dropped = " (dropped)" * self.duplicates_dropped
        return facts(
            {
                "Store": f"{self.store} ({self.language})",
                "Documents": f"{self.documents:,}",
                "Tokens": f"{self.tokens:,}",
                "Types": f"{self.types:,}",
                "Matrix": f"{self.shape[0]:,} × {self.shape[1]:,}, ±{self.window} words",
                "Kept fields": ", ".join(self.fields[1:]),
                "Duplicates": f"{self.duplicates:,}{dropped}" * bool(self.duplicates),
                "Skipped": f"{len(self.skipped):,} damaged" * bool(self.skipped),
                "Ignored": f"{len(self.ignored):,} files that are not text" * bool(self.ignored),
            }
        )


@dataclass(frozen=True)
class WordInfo(StoreInfo):
    """A store, and one word's counts in it."""

    word: str
    frequency: int
    document_frequency: int
    idf: float
    neighbours: dict[str, int]
    forms: dict[str, int]

    @staticmethod
    def of_word(store: Store, word: str, where: ClusterOptions) -> "WordInfo":
        return WordInfo(**vars(StoreInfo.of(store)), **vars(look_up(word, store, where)))

    def __rich__(self) -> RenderableType:
        forms = f"{_with_counts(self.forms)}; {sum(self.forms.values()):,} with --lemmas"
        return facts(
            {
                "Word": self.word,
                "Frequency": f"{self.frequency:,} in {self.tokens:,} tokens",
                "Forms": forms * (len(self.forms) > 1),
                "Documents": f"{self.document_frequency:,} of {self.documents:,}",
                "idf": f"{self.idf:.3f}",
                "Neighbours": _with_counts(self.neighbours),
            }
        )


def _with_counts(words: dict[str, int]) -> str:
    return ", ".join(f"{word} ({count:,})" for word, count in words.items())
