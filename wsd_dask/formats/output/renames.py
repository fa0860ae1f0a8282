"""Several renames that happen together or not at all, even if the process is killed."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

_JOURNAL = "renames.json"


def rename_all(workspace: Path, renames: Sequence[tuple[Path, Path]], *, emptied: Path) -> None:
    """The renames are under the workspace's parent, and leave nothing in the folder ``emptied``.

    If this is broken off, `settle` undoes them.
    """

    def relative(path: Path) -> str:
        return str(path.relative_to(workspace.parent))

    plan = {"emptied": relative(emptied), "renames": [[*map(relative, pair)] for pair in renames]}
    unfinished = workspace / f"{_JOURNAL}.part"
    unfinished.write_text(json.dumps(plan), "ascii")
    unfinished.rename(workspace / _JOURNAL)
    for source, target in renames:
        source.rename(target)
    (workspace / _JOURNAL).unlink()


def settle(workspace: Path) -> None:
    """Undo the renames of a job that did not get through all of them."""
    journal, parent = workspace / _JOURNAL, workspace.parent
    if not journal.exists():
        return
    plan = json.loads(journal.read_text("ascii"))
    renames = [(parent / source, parent / target) for source, target in plan["renames"]]
    is_finished = not os.listdir(parent / plan["emptied"]) and not os.path.lexists(renames[-1][0])
    for source, target in [] if is_finished else reversed(renames):
        if os.path.lexists(target) and not os.path.lexists(source):
            target.rename(source)
    journal.unlink()
