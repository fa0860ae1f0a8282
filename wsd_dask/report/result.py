"""What every command returns."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType
from rich.jupyter import JupyterMixin

if TYPE_CHECKING:
    from wsd_dask.tagging.model import Model, Tag


@dataclass(frozen=True)
class _Fields:
    """Lets `asdict` convert some of a result's fields."""

    values: dict[str, Any]


@dataclass(frozen=True)
class Result(JupyterMixin):
    """A command's answer. Its fields are what ``--json`` prints; `__rich__` is what people see.

    A field with ``repr=False`` holds an object for Python programs, and is not printed.
    """

    def to_dict(self) -> dict[str, Any]:
        printed = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        results = {name: v.to_dict() for name, v in printed.items() if isinstance(v, Result)}
        return asdict(_Fields(printed | results))["values"]

    @property
    def is_partial(self) -> bool:
        """Whether a part of the job failed while the rest was done."""
        return False

    def __rich__(self) -> RenderableType:
        raise NotImplementedError


@dataclass(frozen=True)
class ModelResult(Result):
    """The result of a command that makes a model."""

    model: "Model" = field(repr=False, compare=False)
    method: str  # such as cloze or linear, which ``--json`` prints as "model"

    def predict(self, texts: Any) -> "list[Tag]":
        """Tag every use of the model's words in these texts. See `Model.predict`."""
        return self.model.predict(texts)

    def save(self, folder: str | Path) -> None:
        """Write the model into a folder, for `wsd.load` and ``wsd tag``."""
        self.model.save(folder)

    def to_dict(self) -> dict[str, Any]:
        printed = super().to_dict()
        return {"model": printed.pop("method"), **printed}
