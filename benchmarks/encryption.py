"""What TLS on the local cluster costs `wsd index`, in turns with and without it.

python benchmarks/encryption.py CORPUS [REPEATS]
"""

import resource
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

COMMAND = "import distributed; from wsd_dask.cli import main; {}; main()"
WITHOUT_TLS = (
    "start = distributed.LocalCluster.__init__; distributed.Security.temporary = lambda: None; "
    "distributed.LocalCluster.__init__ = lambda *a, **k: start(*a, **k | {'protocol': 'tcp://'})"
)


def measure(corpus, patch):
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    with TemporaryDirectory() as store:
        arguments = "index", corpus, "-o", store, "--workers", "2"
        command = [sys.executable, "-c", COMMAND.format(patch), *arguments]
        subprocess.run(command, check=True, capture_output=True)
    after, seconds = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - started
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, seconds


def main(corpus, repeats=3):
    patches = {"TLS": "pass", "plain": WITHOUT_TLS}
    runs = {name: [] for name in patches}
    for _ in range(int(repeats)):
        for name, patch in patches.items():
            runs[name].append(measure(corpus, patch))
    for name, figures in runs.items():
        processor, wall = zip(*figures, strict=True)
        each = ", ".join(f"{seconds:.1f}" for seconds in processor)
        print(f"{name:6}{median(processor):6.1f} CPU s ({each}){median(wall):6.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
