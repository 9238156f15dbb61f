"""Documents as vectors: tf-idf, and its few main directions (latent semantic analysis)."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from kg_ontologies.arrays import Floats, Rows


def matrix_of(rows: Rows, width: int, weights: Floats | None = None) -> sparse.csr_array:
    """How often each row holds each value, or the sum of its weights there."""
    weights = np.ones(len(rows.values), np.float32) if weights is None else weights
    return sparse.csr_array((weights, (rows.owners(), rows.values)), (rows.size, width))


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Rows of length 1 or 0. A column that only one row has makes no two alike, and weighs nothing."""
    frequencies = (counts > 0).sum(axis=0)
    idf = (np.log(counts.shape[0] / np.maximum(frequencies, 1)) + 1) * (frequencies > 1)
    return unit(counts @ sparse.diags_array(idf.astype(np.float32)))


def unit(vectors: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(normalize(vectors)) if min(vectors.shape) else vectors


def latent(vectors: sparse.csr_array, dimensions: int, seed: int, power: float = 1.0) -> Floats:
    """The rows of `U S^power`, each of length 1 or 0. A greater power favours the broad themes."""
    used = vectors[:, np.unique(vectors.indices)]
    if not used.count_nonzero():
        return np.zeros((vectors.shape[0], 1), np.float32)
    _, values, directions = randomized_svd(used, min(dimensions, *used.shape), n_iter=4, random_state=seed)
    return np.asarray(normalize(used @ directions.T * values ** (power - 1)), np.float32)
