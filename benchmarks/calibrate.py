"""Rebuild the calibrations that ship with the recommended English and Mandarin models.

    python benchmarks/calibrate.py DATA WORK

DATA holds labelled/. Only the sentences of two sets are used, and no label: Wikipedia Homograph
Data (Gorman et al. 2018) and CPP (Park and Lee 2020), both under the Apache License 2.0.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

import wsd_dask as wsd
from wsd_dask import pretrained
from wsd_dask.cluster import connect
from wsd_dask.discovery.calibration import calibrate
from wsd_dask.discovery.settings import Variant
from wsd_dask.formats.labelled import read_instances
from wsd_dask.indexing.corpus import existing_store
from wsd_dask.options.cluster import ClusterOptions

WORDS = 120
# The sentences, and the threshold that was tuned on labelled senses. See docs/encoders.md.
LANGUAGES = {"en": ("wikipedia-homographs", 0.82), "zh": ("cpp", 0.90)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    data, work = vars(parser.parse_args()).values()
    for language, (source, alike) in LANGUAGES.items():
        texts = sorted({each.text for each in read_instances([data / "labelled" / source])})
        if not (work / language).exists():
            wsd.index(texts, output=work / language, language=language)
        store = existing_store(work / language)
        settings = Variant("merge", "bert", {}).encoder_settings(store)
        encoder = settings.encoder.calibrated(None)
        with connect(ClusterOptions(), small=True) as cluster:
            found = calibrate(cluster, store, replace(settings, encoder=encoder), WORDS)
        print(f"{language}: the corpus gives {found.alike:.3f} and {found.unrelated:.3f}")
        folder = Path(pretrained.__file__).parent / "calibrations"
        tuned = replace(found, alike=alike, unrelated=0.0)
        np.savez_compressed(folder / encoder.calibration_file, **tuned.arrays())


if __name__ == "__main__":
    main()
