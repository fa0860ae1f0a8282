"""Fill the templates in ``assets`` to make pages that need no other file and no network."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path
from typing import Any

from wsd_dask.formats.output import output_file


def read_assets(*names: str) -> str:
    folder = files(__package__) / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def policy_hash(source: str) -> str:
    """How a Content-Security-Policy names the one inline script or style sheet that it allows."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def write_template(path: str | Path, template: str, **values: Any) -> None:
    """Values are escaped, and an iterator among them is written as it comes."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(read_assets),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with output_file(path, keep_earlier=False) as draft:
        environment.get_template(template).stream(values).dump(str(draft), encoding="utf-8")
