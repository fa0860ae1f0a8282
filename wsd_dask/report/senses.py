"""The sense report: one page that holds every word, and unpacks a word when it is opened."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsd_dask.discrimination.summary import WordSummary
from wsd_dask.formats.tables import FORMULA
from wsd_dask.report.plots import COLOURS
from wsd_dask.report.templates import policy_hash, read_assets, write_template
from wsd_dask.report.timeline import into_periods

_TEXT_COLUMNS = ["left", "keyword", "right", "document", "title", "date"]
# Joined, in this order, into one style sheet and one script.
_STYLES = [f"{name}.css" for name in ("base", "senses", "cards", "charts", "concordance")]
_SCRIPTS = [
    f"{name}.js"
    for name in ("dom", "list", "word", "names", "cards", "map", "timeline", "concordance", "main")
]


@dataclass(frozen=True)
class PackedWord:
    heading: str  # JSON: what the word list and senses.csv need of a word that is not open
    body: str  # the rest: JSON, deflated, in base 64


def pack_word(summary: WordSummary) -> PackedWord:
    lines = summary.lines
    columns = {name: lines[name].to_pylist() for name in [*_TEXT_COLUMNS, "sense"]}
    columns["probability"] = _thousandths(_floats(lines["probability"]))
    columns |= {axis: _thousandths(_unit_range(_floats(lines[axis]))) for axis in "xy"}
    contents = {
        "senses": summary.senses,
        "lines": columns,
        "periods": into_periods(summary.timeline),
    }
    body = zlib.compress(_json(contents).encode(), level=1)
    heading = {
        "text": summary.word,
        "occurrences": summary.occurrences,
        "ids": [sense.id for sense in summary.senses],
        "shares": [round(sense.share, 4) for sense in summary.senses],
        # The browser keeps a user's names under this, so they never pass to other senses.
        "fingerprint": hashlib.sha256(body).hexdigest()[:16],
    }
    return PackedWord(_json(heading), base64.b64encode(body).decode())


def write_report(
    path: str | Path,
    packed: Iterable[PackedWord],
    *,
    title: str,
    facts: Mapping[str, str],
    failures: Mapping[str, str],
) -> None:
    """Write the words in the order given, one at a time.

    ``facts`` describe the job, and ``failures`` give the reason for each word that has no senses.
    """
    style, script = read_assets(*_STYLES), read_assets(*_SCRIPTS)
    write_template(
        path,
        "senses.html",
        title=title,
        facts=facts,
        failures=failures,
        words=packed,
        colours=" ".join(COLOURS),
        formula=FORMULA,
        style=style,
        style_hash=policy_hash(style),
        script=script,
        script_hash=policy_hash(script),
    )


def _json(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False, separators=(",", ":"))


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else vars(value)


def _floats(column: pa.ChunkedArray) -> np.ndarray:
    return np.nan_to_num(column.to_numpy().astype(np.float64))


def _unit_range(values: np.ndarray) -> np.ndarray:
    if len(values) == 0 or np.ptp(values) == 0:
        return np.full(len(values), 0.5)
    return (values - values.min()) / np.ptp(values)


def _thousandths(values: np.ndarray) -> list[int]:
    return np.rint(values * 1000).astype(np.int64).tolist()
