"""Entering corrections in a model: names, new senses and pinned lines. Nothing is learnt yet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wsd_dask.errors import WsdError
from wsd_dask.language.spelling import normalize
from wsd_dask.refining.corrections import Renaming
from wsd_dask.tagging.model import Model
from wsd_dask.tagging.pins import NONE, LineLabel, Pins


class Revision:
    """A model's senses and labels while they are being changed. Ids are only ever added."""

    def __init__(self, model: Model) -> None:
        self._original = model
        self._ids = {
            w: list(own) for w, own in zip(model.words, model.inventory.senses, strict=True)
        }
        self._names = dict(model.names)
        self._labels = list(model.labels)
        self._pins = Pins(model.labels, model.words)
        self.changed: set[str] = (
            set()
        )  # the words whose labels, or merged senses, are not as before
        self.added: list[str] = []  # the ids of new senses

    @property
    def model(self) -> Model:
        inventory = replace(self._original.inventory, senses=[*map(list, self._ids.values())])
        names = {sense: name for sense, name in self._names.items() if name != sense}
        labels = [label for label in self._labels if label.sense]
        return replace(self._original, inventory=inventory, names=names, labels=labels)

    def find(self, word: str, given: str) -> str | None:
        """The id of the sense that has this id or name, or had that name until now."""
        ids, wanted = self._ids[word], normalize(given)
        spellings = ((sense, names.get(sense, sense)) for names in self._namings for sense in ids)
        return next((sense for sense, name in spellings if normalize(name) == wanted), None)

    def find_anywhere(self, given: str) -> tuple[str, str]:
        """The word and the id of a sense."""
        found = [(word, sense) for word in self._ids if (sense := self.find(word, given))]
        if len(found) > 1:
            ids = ", ".join(sense for _, sense in found)
            raise WsdError(f"Several words have a sense '{given}'. Give its id: {ids}.")
        if not found:
            examples = ", ".join(next(iter(self._ids.values()))[:3])
            raise WsdError(
                f"The model has no sense '{given}'. Give a name, or an id like {examples}."
            )
        return found[0]

    def merged_with(self, word: str, sense: str) -> list[str]:
        """The senses of its name, itself included."""
        return [each for each in self._ids[word] if self._name(each) == self._name(sense)]

    def rename(self, renamings: Sequence[Renaming]) -> None:
        """Senses that are merged share a card in the report, so they are renamed together."""
        senses = [self._known(each.word, each.sense) for each in renamings]
        groups = [self.merged_with(each.word, s) for each, s in zip(renamings, senses, strict=True)]
        before = {each.word: self._merging(each.word) for each in renamings}
        for renaming, sense, group in zip(renamings, senses, groups, strict=True):
            followers = set(group).difference(senses)
            self._names |= {each: renaming.name or each for each in (sense, *followers)}
        self.changed |= {word for word in before if before[word] != self._merging(word)}

    def pin(self, labels: Iterable[LineLabel]) -> None:
        for label in labels:
            if label.sense:
                label = replace(label, sense=self._find_or_add(label.word, label.sense))
            earlier = self._pins.number_of(label.word, label.left, label.right)
            if (self._labels[earlier].sense if earlier >= 0 else "") == label.sense:
                continue
            self.changed.add(label.word)
            if earlier >= 0:
                self._labels[earlier] = replace(self._labels[earlier], sense=label.sense)
            else:
                self._labels.append(label)
                self._pins.add(label)

    def add(self, word: str, name: str | None = None) -> str:
        ids = self._ids[word]
        number = 1 + sum(not sense.endswith(".none") for sense in ids)
        sense = f"{word}.none" if name == NONE else f"{word}.{number}"
        ids.append(sense)
        self._names[sense] = name or sense
        self.added.append(sense)
        return sense

    @property
    def _namings(self) -> Iterable[dict[str, str]]:
        return {}, self._names, dict(self._original.names)

    def _name(self, sense: str) -> str:
        return normalize(self._names.get(sense, sense))

    def _merging(self, word: str) -> list[list[str]]:
        return [self.merged_with(word, sense) for sense in self._ids[word]]

    def _known(self, word: str, given: str) -> str:
        if sense := self.find(word, given):
            return sense
        raise WsdError(f"'{word}' has no sense '{given}'. It has {', '.join(self._ids[word])}.")

    def _find_or_add(self, word: str, given: str) -> str:
        # What looks like an id and is none is a slip, not a name.
        if re.fullmatch(rf"{re.escape(normalize(word))}\.\d+", normalize(given)):
            return self._known(word, given)
        name = NONE if normalize(given) in (NONE, "none") else given
        return self.find(word, given) or self.find(word, name) or self.add(word, name)
