"""A job moved into a scratch folder, so that it finds nothing done and changes nothing real."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.listing import list_files
from wsd_dask.formats.remote import is_url
from wsd_dask.formats.streams import open_bytes
from wsd_dask.store import is_store
from wsd_dask.store.locations import is_within, root_of
from wsd_dask.workflow.job import Job, Step

CORPUS_OPTIONS = ("sources", "corpus", "background", "train")


def rehearsal(job: Job, scratch: Path, copies: int) -> list[Step]:
    """The steps, with their outputs in an emptied folder, and ``copies`` times their corpora."""
    folder = scratch / "run"
    if folder.exists():
        shutil.rmtree(folder)
    moved: dict[str, str] = {}

    def stand_in(location: str, times: int, place: Path) -> list[str]:
        url = root_of(location).url
        if made := [output for output in moved if is_within(url, output)]:
            return [moved[nearest := max(made, key=len)] + url[len(nearest) :]]
        if is_store(url):
            moved[url] = str(_without_layers(url, folder / place, times))
            return [moved[url]]
        return [
            location,
            *(str(_copy(location, scratch / f"copy-{n}" / place)) for n in range(1, times)),
        ]

    steps = []
    for step in job.steps:
        settings = dict(step.settings)
        for name in sorted(step.locations, key=step.output_options.__contains__):
            if not (locations := step.locations[name]):
                continue
            if name in step.output_options:
                url = root_of(locations[0]).url
                moved[url] = str(folder / f"{step.number}-{name}" / os.path.basename(url))
                values = [moved[url]]
            elif name == "stop_words":  # a sweep is labelled by these names
                continue
            else:
                times = copies if name in CORPUS_OPTIONS else 1
                values = [
                    each
                    for number, location in enumerate(locations)
                    for each in stand_in(location, times, Path(f"{step.number}-{name}-{number}"))
                ]
            settings[name] = values[0] if isinstance(settings[name], str) else values
        steps.append(replace(step, settings=settings))
    return steps


def _without_layers(url: str, place: Path, times: int) -> Path:
    """A store that links to another's segments. Its layers have to be built, and go here."""
    if is_url(url):
        raise WsdError(
            f"{url} keeps what earlier runs built, which would falsify the times. Add the step "
            "that indexes it to the job."
        )
    manifest = root_of(url).attributes() or {}
    root_of(place).write(attributes=manifest | {"segments": manifest.get("segments", []) * times})
    (place / "segments").symlink_to(Path(url, "segments"))
    return place


def _copy(source: str, place: Path) -> Path:
    """Links would not do, since a corpus takes each file once however it is reached."""
    if not place.exists():
        for file in list_files([source])[0]:
            (target := place / file.name).parent.mkdir(parents=True, exist_ok=True)
            with open_bytes(file.path) as original, open(target, "wb") as copy:
                shutil.copyfileobj(original, copy)
    return place
