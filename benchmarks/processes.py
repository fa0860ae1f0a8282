"""Timing a whole process, with its children."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

BARE_LOOP = """
import json, pathlib, sys, pyarrow, rjieba
for path in sorted(pathlib.Path(sys.argv[1]).glob("*.jsonl.zst")):
    for line in pyarrow.input_stream(str(path)).read().splitlines():
        rjieba.tag(json.loads(line)["text"])
"""


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # of the largest process
    output: str


def measure(*arguments, also=(), stdin=subprocess.DEVNULL):
    """Run Python with these arguments. The memory of the processes ``also`` is watched too."""
    peak, cpu, watched = 0, {}, []
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        job = psutil.Popen(command, stdout=output, stderr=log, stdin=stdin)
        polls = 0
        while job.poll() is None:
            with suppress(psutil.Error):
                if polls % 50 == 0:  # listing processes is too slow to do every time
                    watched = [p for top in (job, *also) for p in (top, *top.children(True))]
                for process in watched if polls % 5 == 0 else ():
                    peak = max(peak, process.memory_info().rss)
                    cpu[process.pid] = sum(process.cpu_times()[:2])
            polls += 1
            time.sleep(0.002 if polls < 50 else 0.01)
        seconds = time.perf_counter() - started
        output.seek(0), log.seek(0)
        if job.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{log.read()}")
        return Measurement(seconds, sum(cpu.values()), peak, output.read())


def wsd(*arguments, **watching):
    return measure("-m", "wsd_dask", *arguments, **watching)


def bare_loop(folder):
    """The reference for Chinese: segmenting and tagging on one core, with nothing kept."""
    return measure("-c", BARE_LOOP, folder)
