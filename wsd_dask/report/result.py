"""What every command returns."""

from dataclasses import asdict, dataclass
from typing import Any

from rich.console import RenderableType
from rich.jupyter import JupyterMixin


@dataclass(frozen=True)
class Result(JupyterMixin):
    """A command's answer. Its fields are what ``--json`` prints; `__rich__` is what people see."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def is_partial(self) -> bool:
        """Whether a part of the job failed while the rest was done."""
        return False

    def __rich__(self) -> RenderableType:
        raise NotImplementedError
