"""Set up a virtual environment in the checkout, then run the demo or the tests in it.

python3 bootstrap.py demo [ARGUMENT...]
python3 bootstrap.py test [ARGUMENT...]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
TASKS = {"demo": ["wsd_dask", "demo"], "test": ["pytest", "-n", "auto", "--dist", "loadfile"]}


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("wsd-dask needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    task, *arguments = sys.argv[1:]
    python = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    installed, wanted = ENVIRONMENT / f"{task}.installed", (ROOT / "pyproject.toml").read_bytes()
    if not installed.exists() or installed.read_bytes() != wanted:
        if subprocess.call([python, "-m", "pip", "install", "-q", "-e", f"{ROOT}[{task}]"]):
            return 1
        installed.write_bytes(wanted)
    return subprocess.call(
        [python, "-m", *TASKS[task], *arguments], cwd=ROOT if task == "test" else None
    )


if __name__ == "__main__":
    sys.exit(main())
