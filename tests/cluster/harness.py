"""Real Dask processes on loopback, small corpora for them, and traps to set in their workers.

Run as a program, this is `wsd` with blocks so small that a small corpus makes many tasks.
"""

import itertools
import json
import os
import pkgutil
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
LOOPBACK = "127.0.0.1"
# For moto's S3 server. Nothing looks for real credentials, in files or over the network.
MOCK_AWS = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
}
TOPICS = {
    "river": ["river", "water", "fish", "boat", "mud", "reed", "stream", "flood"],
    "money": ["money", "loan", "cash", "debt", "credit", "coin", "teller", "vault"],
}
# Settings on the client, which alone decides how work is cut up.
SMALL_BLOCKS = {
    "wsd_dask.indexing.segments:BLOCK_BYTES": {"en": 40_000, "zh": 40_000},
    "wsd_dask.contexts.sampling:BLOCK_BYTES": 100_000,
}


def write_corpus(folder, months=range(6)):
    """A file for each month, in which "bank" goes with one of two topics."""
    folder.mkdir(exist_ok=True)
    for month in months:
        chance, lines = random.Random(month), []
        for number in range(150):
            words = chance.choices(TOPICS[chance.choice(list(TOPICS))], k=20)
            text = f"{' '.join(words[:10])} bank {' '.join(words[10:])}."
            lines.append(json.dumps({"id": f"{month}-{number}", "text": text}) + "\n")
        (folder / f"{month:02}.jsonl").write_text("".join(lines))
    return folder


def write_labelled(path):
    """Many instances of one sense of "bank" and few of the other, so that there is mining to do."""
    chance, lines = random.Random(0), []
    for number, sense in enumerate(["money"] * 60 + ["river"] * 12):
        before, after = (" ".join(chance.choices(TOPICS[sense], k=3)) for _ in range(2))
        span = {"start": len(before) + 1, "end": len(before) + 5}
        record = {"id": str(number), "word": "bank", "text": f"{before} bank {after}", **span}
        lines.append(json.dumps(record | {"sense": sense}) + "\n")
    path.write_text("".join(lines))
    return path


def shrink_blocks(assign=setattr):
    for place, value in SMALL_BLOCKS.items():
        module, name = place.split(":")
        assign(pkgutil.resolve_name(module), name, value)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


def start(*arguments, environment=(), **options):
    variables = {**os.environ, "PYTHONPATH": str(ROOT), **dict(environment)}
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    return subprocess.Popen([sys.executable, "-m", *map(str, arguments)], env=variables, **options)


def start_wsd(*arguments, **options):
    return start("tests.cluster.harness", *arguments, stderr=subprocess.PIPE, text=True, **options)


class Processes:
    """`dask scheduler` and `dask worker`, as someone would start them by hand."""

    def __init__(self, folder, *flags, security=None):
        import distributed

        self.folder, self.flags, self.workers = folder, flags, []
        self.file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0)
        until(lambda: self.file.exists() and self.file.read_text().endswith("}"))
        self.address = json.loads(self.file.read_text())["address"]
        self.client = distributed.Client(self.address, security=security, set_as_default=False)

    def _start(self, role, *flags, **options):
        place = "--host", LOOPBACK, "--dashboard-address", f"{LOOPBACK}:0", "--no-dashboard"
        common = *place, "--scheduler-file", self.file, *self.flags
        return start("dask", role, *common, *flags, cwd=self.folder, **options)

    def keep(self, count, **options):
        """Start or kill workers until there are that many."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) > count:
            _kill(self.workers.pop())
        flags = "--no-nanny", "--nthreads", 1, "--local-directory", self.folder
        self.workers += [
            self._start("worker", *flags, **options) for _ in range(count - len(self.workers))
        ]
        until(lambda: len(self.client.nthreads()) == count)
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in [*self.workers, self.scheduler]:
            _kill(process)


def _kill(process):
    process.kill()
    process.wait()


class Trap:
    """Springs once, in the first worker to call a function for the n-th time.

    That worker either dies on the spot, or stands still until it is released.
    """

    def __init__(self, folder, function, nth, *, deadly):
        self.function, self.nth, self.deadly = function, nth, deadly
        self.sprung, self.released = Path(folder, "sprung"), Path(folder, "released")

    def set(self):
        """To be run in a worker."""
        place, name = self.function.rsplit(".", 1)
        owner = pkgutil.resolve_name(place)
        original, calls = getattr(owner, name), itertools.count(1)

        def trapped(*arguments, **keywords):
            if next(calls) == self.nth:
                setattr(owner, name, original)
                self._spring()
            return original(*arguments, **keywords)

        setattr(owner, name, trapped)

    def _spring(self):
        try:
            self.sprung.touch(exist_ok=False)
        except FileExistsError:
            return
        if self.deadly:
            os.kill(os.getpid(), signal.SIGKILL)
        until(self.released.exists)


if __name__ == "__main__":
    from wsd_dask.cli import main

    shrink_blocks()
    main()
