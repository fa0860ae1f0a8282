"""How a store differs from the one before it, so that only the difference need be counted."""

from collections import Counter
from dataclasses import dataclass

from wsd_dask.store import Segment, Store


@dataclass(frozen=True)
class Change:
    earlier: Store
    added: list[Segment]
    removed: list[Segment]
    """A new file among small ones joins a neighbour's segment, so even adding may remove some."""

    @classmethod
    def between(cls, earlier: Store, store: Store) -> "Change":
        return cls(earlier, _only_in(store, earlier), _only_in(earlier, store))

    @property
    def words(self) -> int:
        return sum(segment.facts.words for segment in [*self.added, *self.removed])


def _only_in(store: Store, other: Store) -> list[Segment]:
    """The same documents from memory make the same segment, which may thus be there twice."""
    unmatched, only = Counter(segment.name for segment in other.segments), []
    for segment in store.segments:
        unmatched[segment.name] -= 1
        if unmatched[segment.name] < 0:
            only.append(segment)
    return only
