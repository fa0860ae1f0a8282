"""Run a wsd command on workers that SLURM starts. See docs/deployment.md."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import click
import dask
from dask_jobqueue import SLURMCluster
from distributed import Security

from wsd_dask.cluster.tuning import ALLOCATOR


@click.command(context_settings={"allow_interspersed_args": False, "show_default": True})
@click.option("--interface", required=True, help="The network that joins the nodes, such as ib0.")
@click.option("--jobs", type=click.IntRange(1), default=2, help="SLURM jobs to submit.")
@click.option("--cores", type=click.IntRange(1), default=8, help="Workers in each job.")
@click.option("--memory", default="32GB", help="Memory for each job.")
@click.option("--walltime", default="02:00:00", help="Time limit of each job.")
@click.option("--queue", help="The partition.")
@click.option("--account", help="The account to charge.")
@click.option("--start-with", type=click.IntRange(1), default=1, help="Workers to wait for.")
@click.option("--patience", type=click.IntRange(1), default=3600, help="Seconds to wait for them.")
@click.option("--logs", default="runs/slurm-logs", help="Folder for the workers' logs.")
@click.option(
    "--tls",
    type=click.Path(path_type=Path),
    envvar="WSD_TLS",
    default="~/.config/wsd-dask/tls",
    help="Folder from `cluster.sh certificate`, which the nodes must see.",
)
@click.argument("command", nargs=-1, required=True)
def main(
    command: tuple[str, ...],
    jobs: int,
    cores: int,
    start_with: int,
    patience: int,
    logs: str,
    tls: Path,
    **resources: Any,
) -> None:
    """Run `wsd COMMAND...` here, with its workers in SLURM jobs that end when it does."""
    cert, key = (str(tls.expanduser().absolute() / name) for name in ("cert.pem", "key.pem"))
    if not Path(key).is_file():
        raise click.UsageError(f"There is no {key}. Run: deploy/cluster.sh certificate")
    if start_with > jobs * cores:
        raise click.UsageError(f"--start-with is more than the {jobs * cores} workers asked for.")
    own = {
        f"tls_{role}_{part}": path
        for role in ("scheduler", "worker", "client")
        for part, path in (("cert", cert), ("key", key))
    }
    with SLURMCluster(
        job_name="wsd",
        cores=cores,
        processes=cores,
        log_directory=logs,
        security=Security(require_encryption=True, tls_ca_file=cert, **own),
        # TLS does not cover Dask's HTTP servers, which by default listen on every interface.
        scheduler_options={"dashboard_address": "127.0.0.1:0"},
        worker_extra_args=[
            *("--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
            *_sites_own("worker-extra-args"),
        ],
        # As for local workers: see "What every cluster needs" in docs/deployment.md.
        job_script_prologue=[
            "export DASK_DISTRIBUTED__WORKER__MEMORY__PAUSE=False",
            *(f"export {name}={value}" for name, value in ALLOCATOR.items()),
            *_sites_own("job-script-prologue"),
        ],
        **resources,
    ) as cluster:
        cluster.scale(jobs=jobs)
        click.echo(f"Waiting for SLURM. The workers' logs are in {logs}.", err=True)
        try:
            cluster.wait_for_workers(start_with, timeout=patience)
        except TimeoutError:
            raise click.ClickException(
                f"Too few workers came in {patience} s. Read {logs}, or raise --patience."
            ) from None
        joining = ["--scheduler", cluster.scheduler_address]
        joining += ["--tls-ca-file", cert, "--tls-cert", cert, "--tls-key", key]
        status = subprocess.call([sys.executable, "-m", "wsd_dask", *command, *joining])
    sys.exit(status)


def _sites_own(setting: str) -> list[str]:
    """An argument of `SLURMCluster` would replace what jobqueue.yaml says, not add to it."""
    return list(dask.config.get(f"jobqueue.slurm.{setting}", None) or [])


if __name__ == "__main__":
    main()
