"""What to tell of an ontology that was just loaded, beside those that were there before."""

import numpy as np

from kg_indexing.snapshot import Snapshot
from kg_ontologies.ontology import Ontology
from kg_ontologies.repairs import summarise

SAME_THESAURUS = 0.8
"""Two ontologies are likely releases of one if each has this share of the other's labels."""


def in_use(ontology: Ontology) -> set[str]:
    return {iri for iri, gone in zip(ontology.iris, ontology.deprecated, strict=True) if not gone}


def remarks(before: Snapshot, after: Snapshot, name: str) -> list[str]:
    if name in before.themes:
        return _lost_subjects(before, after, name)
    labels = set(after.themes[name].ontology.labels)
    return [
        f"It is much like {other}, which stays loaded. If it is a new release of that, remove {name}, and add"
        f" the file again under the name {other}."
        for other, theme in before.themes.items()
        if len(labels & (theirs := set(theme.ontology.labels)))
        >= SAME_THESAURUS * max(len(labels), len(theirs))
    ]


def _lost_subjects(before: Snapshot, after: Snapshot, name: str) -> list[str]:
    """A subject goes with its concept if that has no successor, and with its label if a keyword gave it."""
    old, new = before.themes[name], after.themes[name]
    had, has = (theme.subjects(before.numbers) for theme in (old, new))
    positions = np.array([new.ontology.positions.get(iri, -1) for iri in old.ontology.iris])
    heirs = np.append(new.ontology.successors, -1)[positions][had.values]
    width = np.int64(len(new.ontology) + 1)
    kept = np.isin(had.owners() * width + heirs, has.owners() * width + has.values)
    counts = np.bincount(had.values[~kept], minlength=1)
    lost = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return summarise(
        "Subjects that documents no longer have, as the concept or its label is gone",
        [f"{old.ontology.labels[concept]} ({counts[concept]:,})" for concept in lost],
    )
