"""The job that `slurm.py` submits, as a stand-in for `sbatch` receives it."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the examples are for Linux")


def test_the_job_keeps_the_sites_own_prologue_and_arguments(deploy, certified, tmp_path):
    for name, body in {"sbatch": 'cp "$1" job.sh; echo 1', "scancel": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    environment = certified()
    environment["PATH"] = os.pathsep.join([str(tmp_path), environment["PATH"]])
    environment["DASK_JOBQUEUE__SLURM__JOB_SCRIPT_PROLOGUE"] = "['module load python']"
    environment["DASK_JOBQUEUE__SLURM__WORKER_EXTRA_ARGS"] = "['--lifetime', '55m']"
    options = "--interface", "lo", "--jobs", "1", "--patience", "1"
    command = [sys.executable, deploy / "slurm.py", *options, "demo"]
    run = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert "Too few workers came" in run.stderr
    lines = (tmp_path / "job.sh").read_text().splitlines()
    assert "export DASK_DISTRIBUTED__WORKER__MEMORY__PAUSE=False" in lines
    assert "module load python" in lines
    (worker,) = (line for line in lines if "--nthreads" in line)
    assert "--lifetime 55m" in worker
    assert "--no-dashboard" in worker
