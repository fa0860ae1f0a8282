"""Any encoder's contexts as plain vectors."""

import numpy as np

from wsd_dask.arrays import Floats, Ints, scramble, unit_rows
from wsd_dask.contexts.blocks import Block, Vectors

SKETCH_DIMENSIONS = 128


def sketch(block: Block, rows: Ints | slice = slice(None)) -> Floats:
    """These contexts in a few dimensions, at about the same angles, so that many can be kept.

    Each dimension is added to one of the sketch's, with a sign; both are given by its hash.
    """
    dimensions: Ints
    if isinstance(block, Vectors):
        contexts, dimensions = block.rows(rows), np.arange(len(block.origin))
    else:
        contexts, dimensions = block.matrix[rows], block.informants
    projection = np.zeros((len(dimensions), SKETCH_DIMENSIONS), np.float32)
    signs = np.where(scramble(dimensions) & np.uint64(1), 1, -1)
    projection[np.arange(len(dimensions)), dimensions % SKETCH_DIMENSIONS] = signs
    return np.asarray(contexts @ projection, np.float32)


def unit_vectors(block: Block) -> Floats:
    """Vectors as they are, and bags of words as their sketches."""
    return unit_rows(block.rows() if isinstance(block, Vectors) else sketch(block))
