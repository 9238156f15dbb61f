"""Information content (IC): how much it says to name a concept. It never falls from parent to child."""

import numpy as np
from numpy.typing import NDArray

from kg_ontologies.arrays import Floats, Rows
from kg_ontologies.errors import InputError
from kg_ontologies.ontology import Ontology

INFORMATION_CONTENTS = ("seco", "zhou", "sanchez", "ancestors", "resnik")


def information_content(ontology: Ontology, name: str = "seco", documents: Rows | None = None) -> Floats:
    """Only `resnik` reads `documents`. docs/methods.md gives the formulas."""
    current = np.where(ontology.deprecated, 0.0, 1.0)
    above = np.maximum(np.diff(ontology.ancestors.starts), 1)
    match name:
        case "seco":
            ic = 1 - np.log(_total_beneath(ontology, current)) / np.log(max(current.sum(), 2))
        case "zhou":
            depths = np.maximum(ontology.depths, 1)
            ic = (information_content(ontology) + np.log(depths) / np.log(depths.max(initial=2))) / 2
        case "sanchez":
            leaves = current * (np.diff(ontology.children.starts) == 0)
            ic = -np.log(((_total_beneath(ontology, leaves) - leaves) / above + 1) / (leaves.sum() + 1))
        case "ancestors":
            ic = above / above.max(initial=1)
        case "resnik":
            uses = current + (0 if documents is None else np.bincount(documents.values, minlength=len(above)))
            ic = -np.log(_total_beneath(ontology, uses) / max(uses.sum(), 1))
        case _:
            names = ", ".join(INFORMATION_CONTENTS)
            raise InputError(f"There is no information content called {name!r}. Choose one of: {names}.")
    return np.asarray(np.maximum(ic, 0), np.float32)


def _total_beneath(ontology: Ontology, amounts: NDArray[np.float64]) -> NDArray[np.float64]:
    """The sum of `amounts` over each concept and its descendants, and at least 1."""
    ancestors = ontology.ancestors
    spread = np.repeat(amounts, np.diff(ancestors.starts))
    return np.maximum(np.bincount(ancestors.values, spread, len(ontology)), 1.0)
