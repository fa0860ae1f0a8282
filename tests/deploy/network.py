"""Several hosts on this machine: a network namespace and a private disk for each.

They are joined by a bridge in a namespace of its own, and have no route to anything else.
"""

import os
import shutil
import signal
import subprocess
import uuid
from contextlib import ExitStack, suppress

from tests.cluster.harness import until

SUBNET = "10.77.0"
TOOLS = ("ip", "vde_switch", "wirefilter")


def is_possible():
    if not all(map(shutil.which, TOOLS)) or not os.path.exists("/dev/net/tun"):
        return False
    trial = ["unshare", "--net", "--mount", "ip", "link", "add", "trial", "type", "bridge"]
    return os.geteuid() == 0 and subprocess.run(trial, capture_output=True).returncode == 0


class Network(ExitStack):
    def __init__(self, folder, environment):
        super().__init__()
        self.folder, self.environment, self.addresses = folder, environment, {}
        self.prefix = f"wsd-{uuid.uuid4().hex[:6]}"
        self.disk = folder / "disk"  # the same path on every host, and a different disk
        self.disk.mkdir()

    def add_switch(self):
        self._add_namespace("switch")
        self._ip("switch", "link add lan up type bridge")

    def add_host(self, host, delay_ms=0):
        """Returns its address. The delay is in each direction."""
        self.addresses[host] = address = f"{SUBNET}.{len(self.addresses) + 1}"
        self._add_namespace(host)
        self._ip("switch", f"link add {host} up type veth peer eth0 netns {self.prefix}-{host}")
        self._ip(host, f"address add {address}/24 dev eth0", "link set eth0 up", "link set lo up")
        self._ip(
            "switch", f"link set {host} master {self._delay(host, delay_ms) if delay_ms else 'lan'}"
        )
        return address

    def cut_off(self, host):
        """Its packets vanish, and nobody is told."""
        self._ip("switch", f"link set {host} nomaster")

    def start(self, host, *command, **options):
        private = 'mount -t tmpfs disk "$0" && cd "$0" && exec "$@"'
        with open(self.folder / f"{host}.log", "ab") as log:
            process = subprocess.Popen(
                [
                    "ip",
                    "netns",
                    "exec",
                    f"{self.prefix}-{host}",
                    "sh",
                    "-c",
                    private,
                    self.disk,
                    *map(str, command),
                ],
                env=self.environment | {"TMPDIR": str(self.disk)},
                start_new_session=True,
                **{"stdout": log, "stderr": log} | options,
            )
        self.callback(_stop, process)
        return process

    def _delay(self, host, milliseconds):
        """A bridge that leads to the others through wirefilter. Not every kernel has netem."""
        bridge, near, far, plug = f"{host}-br", f"{host}-a", f"{host}-b", self.folder / host
        self._ip("switch", f"link add {bridge} up type bridge")
        for tap, master in [(near, bridge), (far, "lan")]:
            self._ip("switch", f"tuntap add {tap} mode tap", f"link set {tap} up master {master}")
        # Both end when their input does.
        self.start(
            "switch", "vde_switch", "--hub", "--tap", near, "--sock", plug, stdin=subprocess.PIPE
        )
        until((plug / "ctl").exists, seconds=20)
        self.start(
            "switch",
            "wirefilter",
            "-v",
            f"{plug}:tap://{far}",
            "-d",
            milliseconds,
            stdin=subprocess.PIPE,
        )
        return bridge

    def _add_namespace(self, host):
        subprocess.run(["ip", "netns", "add", f"{self.prefix}-{host}"], check=True)
        self.callback(subprocess.run, ["ip", "netns", "delete", f"{self.prefix}-{host}"])

    def _ip(self, host, *commands):
        for command in commands:
            subprocess.run(["ip", "-n", f"{self.prefix}-{host}", *command.split()], check=True)


def _stop(process):
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
