"""Every command, through the command line, a job file and Python, on inputs of every size.

    python benchmarks/commands.py DATA REFERENCE.py [--sizes tiny,middling,full,odd]
                                                    [--interfaces command,job,python]

DATA holds wikipedia/, peoples-daily-2020/ and labelled/. Each figure is a whole process. Ratios are
to the reference's ``index`` on the same English text, or a bare ``rjieba.tag`` loop on the Chinese.
"""

import argparse
import dataclasses
import json
import shutil
import tempfile
from functools import cache
from pathlib import Path

from cases import cases_of
from processes import bare_loop, measure, wsd

from wsd_dask.options.declare import listed, options_of


def by_command(command, options, folder):
    positional = [f.name for f in dataclasses.fields(options_of(command)) if not f.kw_only]
    arguments = [value for name in positional for value in listed(options.get(name))]
    for name in options.keys() - positional:
        arguments += [
            part for v in listed(options[name]) for part in ("--" + name.replace("_", "-"), v)
        ]
    return wsd(command, *arguments)


def by_job(command, options, folder):
    """This times `wsd run`. Like `scale`, it cannot be a step itself."""
    if command == "scale":
        return None
    lines = [
        f"{name} = {json.dumps(value)}" for name, value in {"command": command, **options}.items()
    ]
    (folder / "job.toml").write_text("\n".join(["[[step]]", *lines]))
    return wsd("run", folder / "job.toml", "-o", folder / "run")


def by_python(command, options, folder):
    return measure("-c", f"import wsd_dask; wsd_dask.{command}(**{options!r})")


INTERFACES = {"command": by_command, "job": by_job, "python": by_python}


@cache
def reference_seconds(script, language, text):
    return (bare_loop(text) if language == "zh" else measure(script, "index", text)).seconds


def print_rows(case, interfaces, reference, out):
    runs = []
    for interface in interfaces:
        out.mkdir()
        runs.append([INTERFACES[interface](*step, out) for step in case.steps])
        shutil.rmtree(out)
    for (command, _), *timed in zip(case.steps, *runs, strict=True):
        seconds = " | ".join(f"{each.seconds:.1f}" if each else "" for each in timed)
        done = [each for each in timed if each]
        ratio = f"{done[0].seconds / reference:.2f}" if done else ""
        peak = max((each.peak_bytes for each in done), default=0) / 1e6
        print(f"| {case.name} | `{command}` | {seconds} | {ratio} | {peak:,.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("reference")
    parser.add_argument("--sizes", default="tiny,middling,full,odd")
    parser.add_argument("--interfaces", default=",".join(INTERFACES))
    arguments = parser.parse_args()
    interfaces = arguments.interfaces.split(",")
    timings = " | ".join(f"{interface} (s)" for interface in interfaces)
    print(f"| Input | Command | {timings} | × reference | Peak MB |")
    print("|---|---|" + "--:|" * (len(interfaces) + 2))
    for size in arguments.sizes.split(","):
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "out")
            for case in cases_of(size, arguments.data, Path(scratch), out):
                reference = reference_seconds(arguments.reference, case.language, case.text)
                print_rows(case, interfaces, reference, out)


if __name__ == "__main__":
    main()
