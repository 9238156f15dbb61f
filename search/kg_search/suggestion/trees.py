"""Boosted decision trees: fitted by scikit-learn, kept as arrays, and scored by a kernel."""

from typing import Any, NamedTuple

import numpy as np

from kg_ontologies.arrays import Flags, Floats, Ints, kernel


class Trees(NamedTuple):
    """The nodes of all trees in a row. A leaf is its own child."""

    roots: Ints
    depths: Ints
    signals: Ints
    thresholds: Floats
    children: Ints
    """Two for each node: where a signal up to the threshold leads, and where a greater one does."""
    values: Floats

    @classmethod
    def of(cls, classifier: Any) -> "Trees":
        """From a fitted `HistGradientBoostingClassifier` of two classes."""
        trees = [predictor.nodes for (predictor,) in classifier._predictors]
        sizes = [len(tree) for tree in trees]
        roots, nodes = np.cumsum([0, *sizes[:-1]]), np.concatenate(trees)
        children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
        leaves = np.flatnonzero(nodes["is_leaf"])
        children[leaves] = leaves[:, None]
        nodes["value"][: sizes[0]] += classifier._baseline_prediction.item()
        exact = nodes["num_threshold"]
        thresholds = exact.astype(np.float32)
        return cls(
            roots.astype(np.int32),
            np.array([tree["depth"].max() for tree in trees], np.int32),
            nodes["feature_idx"].astype(np.int32),
            np.where(thresholds > exact, np.nextafter(thresholds, -np.inf), thresholds),
            children.astype(np.int32).ravel(),
            nodes["value"].astype(np.float32),
        )


def fit_trees(signals: Floats, right: Flags) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import threadpool_limits

    classifier = HistGradientBoostingClassifier(
        learning_rate=0.08,
        max_iter=90,
        max_leaf_nodes=16,
        max_depth=6,
        min_samples_leaf=40,
        l2_regularization=10,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    )
    with threadpool_limits(1, "openmp"):  # its threads spin while they wait, and stall a busy server
        return Trees.of(classifier.fit(signals, right))


@kernel
def probabilities(trees: Trees, signals: Floats) -> Floats:
    """The logistic function of the sum of the leaves that each row reaches (Friedman 2001)."""
    roots, depths, tested, thresholds, children, values = trees
    sums, nodes = np.zeros(len(signals), np.float32), np.empty(len(signals), np.uint32)
    for tree, root in enumerate(roots):
        for row in range(len(signals)):
            nodes[row] = root
        for _ in range(depths[tree]):
            for row in range(len(signals)):
                node = nodes[row]
                nodes[row] = children[2 * node + (signals[row, tested[node]] > thresholds[node])]
        for row in range(len(signals)):
            sums[row] += values[nodes[row]]
    for row in range(len(signals)):
        sums[row] = 1 / (1 + np.exp(-sums[row]))
    return sums
