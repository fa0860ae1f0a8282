"""Finding out how a text encoder's vectors should be compared, from ordinary words of a corpus.

In its own `Space`, nearly every encoder does best near the same threshold. One that would then
split nearly all of the corpus's common words gets a lower one.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from wsd_dask.arrays import Floats
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.batches import corpus_batches
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.building import EncoderSettings, build_encoder, kept_vectors
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.sampling import Sampling
from wsd_dask.contexts.space import Space
from wsd_dask.contexts.text_encoder import Calibration, TextEncoder
from wsd_dask.discrimination import linkage
from wsd_dask.discrimination.fitting import Contexts, run_for_words
from wsd_dask.discrimination.rounds import Procedure
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import Store

WORDS, USES = 48, 40
COMMONEST = 2_000  # the words are spread evenly over so many
LEAST_WORDS, LEAST_USES = 8, 12
LEAST_WITH_ONE_SENSE = 0.1
# The mean cosine between two uses of a word is moved into this range. Near zero, ratios of cosines
# would be all noise, and near one they would all be one.
COHESIONS = 0.35, 0.65


def with_calibration(cluster: Cluster, store: Store, settings: EncoderSettings) -> EncoderSettings:
    """The settings, with a text encoder calibrated on the store unless it already is."""
    encoder = settings.encoder
    if not isinstance(encoder, TextEncoder) or encoder.calibration:
        return settings
    encoder = encoder.for_job(kept_vectors(store, encoder))
    calibration = calibrate(cluster, store, replace(settings, encoder=encoder), WORDS)
    return replace(settings, encoder=encoder.calibrated(calibration))


def calibrate(
    cluster: Cluster, store: Store, settings: EncoderSettings, words: int
) -> Calibration | None:
    """None if the corpus is too small to tell."""
    vocabulary = build_vocabulary(cluster, store, Conflation())
    common = vocabulary.commonest(COMMONEST, settings.counting.stop_words)
    common = common.filter(pc.match_substring_regex(common["word"], r"^[\pL\pM]+$"))
    counts = common["frequency"].to_numpy()
    usable = max(np.sum(counts >= USES), min(words, np.sum(counts >= LEAST_USES)))
    if usable < LEAST_WORDS:
        return None
    chosen = np.linspace(0, usable - 1, min(words, usable)).astype(np.int64)
    forms = [[word] for word in common["word"].take(chosen).to_pylist()]
    targets = Targets(forms, store.language, whole_words=True, version=store.tokenizer)
    batches = corpus_batches(store.segments)
    encoder = build_encoder(cluster, store, settings, batches, targets)
    sampling = Sampling(batches, targets, encoder, counts[chosen], USES)
    outcomes = run_for_words(
        cluster, "calibrate", sampling, dict.fromkeys(range(len(forms)), _vectors)
    )
    samples = [outcomes[word].value for word in sorted(outcomes)]
    return cluster.gather(cluster.submit(learn_calibration, cluster.share(samples), encoder.future))


def learn_calibration(samples: Sequence[Floats], encoder: TextEncoder) -> Calibration:
    """From the vectors of some uses of each of many words."""
    samples = [sample for sample in samples if len(sample) > 1]
    thresholds, emphasis = encoder.thresholds(), encoder.emphasis()
    # A space evens out the senses of the words that it is learnt from, so it is tried on others.
    placed: list[Floats] = []
    for learnt, tried in (samples[::2], samples[1::2]), (samples[1::2], samples[::2]):
        placed += map(_space_of(learnt, emphasis).place, tried)
    cohesion = float(np.median([*map(_cohesion, placed)]))
    wanted = float(np.clip(cohesion, *COHESIONS))
    unrelated = min(0.999, (cohesion - wanted) / (1 - wanted))
    thresholds = replace(thresholds, unrelated=unrelated)
    unities = [linkage.unity(vectors, thresholds) for vectors in placed]
    alike = min(thresholds.alike, float(np.quantile(unities, 1 - LEAST_WITH_ONE_SENSE)))
    return Calibration(_space_of(samples, emphasis), alike, unrelated)


def _space_of(samples: Sequence[Floats], emphasis: Floats | float) -> Space:
    words = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    return Space.learn(np.concatenate(samples), words, emphasis)


def _cohesion(vectors: Floats) -> float:
    total, count = vectors.sum(axis=0), len(vectors)
    return float((total @ total - count) / (count * (count - 1)))


def _vectors() -> Procedure[Floats]:
    (parts,) = yield _rows
    return np.concatenate(parts)


def _rows(contexts: Contexts) -> tuple[list[Floats]]:
    assert isinstance(contexts.block, Vectors)
    return ([contexts.block.rows()],)
