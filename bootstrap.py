"""Set up a virtual environment in the checkout, then run the demo or the tests in it.

python3 bootstrap.py demo [ARGUMENT...]
python3 bootstrap.py test [ARGUMENT...]
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {"demo": ["wsd_dask", "demo"], "test": ["pytest", "-n", "auto", "--dist", "loadfile"]}
# The version that the tests are run with. Where pip is offered its CPU build, it takes that one.
TORCH = "torch==2.13.0"


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("wsd-dask needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    task, *arguments = sys.argv[1:]
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    if not install(task):
        return 1
    if task == "demo" and names_a_pretrained_encoder(arguments) and not install("transformers"):
        return 1
    return subprocess.call(
        [PYTHON, "-m", *TASKS[task], *arguments], cwd=ROOT if task == "test" else None
    )


def names_a_pretrained_encoder(arguments):
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--encoder", default="cloze")
    return parser.parse_known_args(arguments)[0].encoder.lower() != "cloze"


def install(extra):
    """Returns whether the extra is there. Pip runs again only once pyproject.toml has changed."""
    receipt, wanted = ENVIRONMENT / f"{extra}.installed", (ROOT / "pyproject.toml").read_bytes()
    if receipt.exists() and receipt.read_bytes() == wanted:
        return True
    pip = [PYTHON, "-m", "pip", "install", "-q"]
    if extra in ("test", "transformers") and not any(ENVIRONMENT.glob("**/torch-*.dist-info")):
        print("Installing PyTorch, which is a large download.", file=sys.stderr)
        if subprocess.call([*pip, TORCH]):
            print(f"There is no {TORCH} for this machine. Trying another.", file=sys.stderr)
    if subprocess.call([*pip, "-e", f"{ROOT}[{extra}]"]):
        return False
    receipt.write_bytes(wanted)
    return True


if __name__ == "__main__":
    sys.exit(main())
