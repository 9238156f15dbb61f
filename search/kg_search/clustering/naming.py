"""What each cluster is called: the concepts and the words that set it apart from the rest of its parent."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kg_indexing.learning.vectors import matrix_of
from kg_indexing.phrases import term_key
from kg_ontologies.arrays import Floats, Ints, Offsets, Rows
from kg_search.clustering.features import Annotations, Texts
from kg_search.clustering.labels import distinctive_label
from kg_search.clustering.tree import Cluster, Group

CANDIDATES = 100
UNSPOKEN = 0.2
"""What is left of the evidence for a found concept, if the texts never use the words of its label."""
SHOWN = 3
LONGEST_NAME = 70
PHRASE_BONUS = 2.5


def _name(parts: list[str]) -> str:
    """The first part, and those next to it that keep the name short."""
    names = ("; ".join(parts[:count]) for count in range(SHOWN, 1, -1))
    return next((name for name in names if len(name) <= LONGEST_NAME), parts[0])


class Tally(NamedTuple):
    """Sums over some documents. The rest of a parent is its tally less its child's."""

    size: int
    uses: Offsets
    """How many have each phrase."""
    concepts: Floats


class Namer:
    def __init__(self, texts: Texts, annotations: Annotations | None) -> None:
        self.texts, self.annotations = texts, annotations
        self._words: dict[str, int] = {}
        parts = Rows.of(
            [self._words.setdefault(word, len(self._words)) for word in key.split()] for key in texts.keys
        )
        self._spoken = (texts.counts @ matrix_of(parts, len(self._words))).sign()

    def tally(self, members: list[int]) -> Tally:
        uses = np.bincount(self.texts.counts[members].indices, minlength=len(self.texts.keys))
        concepts = (
            self.annotations.vectors[members].sum(axis=0) if self.annotations else np.zeros(0, np.float32)
        )
        return Tally(len(members), uses, concepts)

    def describe(self, group: Group, parent: Tally | None = None) -> Cluster:
        members = sorted(group.members())
        own = self.tally(members)
        label = []
        if self.annotations:
            chosen = group.label or self.label(self.annotations, members, own, parent or own)
            label = [self.annotations.measure.ontology.concept(concept) for concept in chosen]
        words = self._distinctive_words(own, parent or own)
        clusters = sorted((self.describe(each, own) for each in group.groups), key=lambda each: -each.size)
        name = _name([concept.label for concept in label] or words or ["Documents"])
        names = Counter([name, *(each.name for each in clusters)])
        clusters = [self._qualified(each) if names[each.name] > 1 else each for each in clusters]
        leaves = [self.texts.leaves[i] for i in sorted(group.documents)]
        return Cluster(name, label, words, len(members), [*clusters, *leaves])

    def _qualified(self, cluster: Cluster) -> Cluster:
        """Told apart by a word from a parent or a sibling of the same name."""
        name = term_key(cluster.name, self.texts.language)
        word = next((word for word in cluster.words if term_key(word, self.texts.language) not in name), None)
        return replace(cluster, name=f"{cluster.name} — {word}") if word else cluster

    def label(self, annotations: Annotations, members: list[int], own: Tally, parent: Tally) -> list[int]:
        inside = own.concepts / max(own.size, 1)
        outside = (parent.concepts - own.concepts).clip(0) / max(parent.size - own.size, 1)
        present = np.flatnonzero(inside).astype(np.int32)
        concepts = present[np.argsort(-inside[present], kind="stable")[:CANDIDATES]]
        if not len(concepts):
            return []
        given = float(annotations.given[members].mean())
        trust = UNSPOKEN + np.maximum(self._said(annotations, concepts, members), given)
        ours, theirs = (np.asarray(each[concepts] * trust, np.float32) for each in (inside, outside))
        return distinctive_label(annotations.measure, concepts, ours, theirs, given)

    def _said(self, annotations: Annotations, concepts: Ints, members: list[int]) -> Floats:
        """For each concept, the share of the members that use the rarest word of its label."""
        ontology = annotations.measure.ontology
        shares = self._spoken[members].sum(axis=0) / len(members)
        keys = (term_key(ontology.labels[concept], ontology.language).split() for concept in concepts)
        return np.array(
            [min((shares[self._words[w]] for w in key if w in self._words), default=0) for key in keys]
        )

    def _distinctive_words(self, own: Tally, parent: Tally) -> list[str]:
        keys, columns, others = self.texts.keys, np.flatnonzero(own.uses > 1), parent.size - own.size
        inside = own.uses[columns] / max(own.size, 1)
        outside = (parent.uses[columns] - own.uses[columns] + 0.5) / (others + 1)
        scores = inside * (np.log(inside / outside) if others else 1)
        best = {
            columns[i]: scores[i] for i in np.argsort(-scores, kind="stable")[:CANDIDATES] if scores[i] > 0
        }
        chosen: list[str] = []
        used: set[str] = set()
        for column in sorted(best, key=lambda each: -best[each] * (PHRASE_BONUS if " " in keys[each] else 1)):
            if len(chosen) < SHOWN and used.isdisjoint(keys[column].split()):
                chosen.append(self.texts.wordings[column])
                used.update(keys[column].split())
        return chosen
