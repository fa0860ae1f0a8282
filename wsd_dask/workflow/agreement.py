"""Whether two runs of a step gave the same result."""

import hashlib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wsd_dask.store import ArrayGroup
from wsd_dask.store.matrix import Matrix
from wsd_dask.workflow.job import Step

TOLERANCE = 1e-5


def with_checksum(step: Step, result: dict[str, Any]) -> dict[str, Any]:
    """For the commands whose printed result says little about what they wrote."""
    digest = hashlib.sha256()
    if step.command == "index":
        matrix = Matrix(ArrayGroup(result["cooccurrence"]))
        for block in (matrix.rows(*rows) for rows in matrix.blocks()):
            for values in (block.indptr, block.indices, block.data):
                digest.update(values.astype("int64"))
    elif step.command == "mine":
        digest.update(Path(step.outputs[0]).read_bytes())
    return result | {"checksum": digest.hexdigest()[:12]}


def differences(one: Any, other: Any, place: str = "result") -> Iterator[str]:
    """Times may differ, and so may the last digits of sums taken in another order."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            if "seconds" not in str(key):
                yield from differences(one.get(key), other.get(key), f"{place}.{key}")
    elif isinstance(one, list | tuple) and isinstance(other, list | tuple):
        if len(one) != len(other):
            yield f"{place} has {len(one)} entries, and then {len(other)}"
        for number, (mine, theirs) in enumerate(zip(one, other, strict=False)):
            yield from differences(mine, theirs, f"{place}[{number}]")
    elif one != other and not (
        isinstance(one, float)
        and isinstance(other, float)
        and math.isclose(one, other, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    ):
        yield f"{place} is {one!r}, and then {other!r}"
