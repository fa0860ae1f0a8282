import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def deploy():
    return Path(__file__).parents[2] / "deploy"


@pytest.fixture(scope="session")
def certified(deploy, tmp_path_factory):
    """Make a certificate, and return the environment of a user who has it."""

    def make():
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        tls = tmp_path_factory.mktemp("home") / "tls"
        environment = {**os.environ, "PATH": path, "WSD_TLS": str(tls)}
        subprocess.run([deploy / "cluster.sh", "certificate"], env=environment, check=True)
        return environment

    return make
