"""Fill the templates in ``assets`` to make pages that need no other file and no network."""

import base64
import hashlib
import json
import zlib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from wsd_dask.formats.output import output_file
from wsd_dask.formats.tables import FORMULA


def read_assets(*names: str) -> str:
    folder = files(__package__) / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def _policy_hash(source: str) -> str:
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


def write_app(
    path: str | Path, template: str, styles: Sequence[str], scripts: Sequence[str], **values: Any
) -> None:
    """Write a page that extends ``frame.html``. Styles and scripts are joined in their order."""
    style = read_assets(*(f"{name}.css" for name in styles))
    script = read_assets(*(f"{name}.js" for name in scripts))
    hashes = {"style_hash": _policy_hash(style), "script_hash": _policy_hash(script)}
    write_template(path, template, style=style, script=script, formula=FORMULA, **hashes, **values)


def to_json(value: object) -> str:
    """Compact JSON. Dataclasses and NumPy's scalars may be among the values."""
    return json.dumps(value, default=_plain, ensure_ascii=False, separators=(",", ":"))


def packed(value: object) -> str:
    """JSON, deflated, in base 64: safe anywhere in a page, and read by ``packed.js``."""
    return base64.b64encode(zlib.compress(to_json(value).encode(), level=1)).decode()


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else vars(value)
