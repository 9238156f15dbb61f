"""What each cluster is called: the concepts and the words that set it apart from the rest of its parent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kg_indexing.learning.acronyms import term_key
from kg_indexing.learning.vectors import matrix_of
from kg_indexing.records import Record
from kg_ontologies.arrays import Floats, Ints, Rows
from kg_search.clustering.features import Annotations, Phrases
from kg_search.clustering.labels import distinctive_label
from kg_search.clustering.tree import Cluster, Group, Leaf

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


class Namer:
    def __init__(self, records: Sequence[Record], phrases: Phrases, annotations: Annotations | None) -> None:
        self.records, self.phrases, self.annotations = records, phrases, annotations
        self._words: dict[str, int] = {}
        parts = Rows.of(
            [self._words.setdefault(word, len(self._words)) for word in key.split()] for key in phrases.keys
        )
        self._spoken = (phrases.counts @ matrix_of(parts, len(self._words))).sign()

    def describe(self, group: Group, around: Sequence[int] = ()) -> Cluster:
        """`around` holds the documents of its parent."""
        members = sorted(group.members())
        others = sorted(set(around) - set(members))
        label = []
        if self.annotations:
            chosen = group.label or self.label(self.annotations, members, others)
            label = [self.annotations.measure.ontology.concept(concept) for concept in chosen]
        words = self._distinctive_words(members, others)
        clusters = sorted(
            (self.describe(each, members) for each in group.groups), key=lambda each: -each.size
        )
        name = _name([concept.label for concept in label] or words or ["Documents"])
        names = Counter([name, *(each.name for each in clusters)])
        clusters = [self._qualified(each) if names[each.name] > 1 else each for each in clusters]
        leaves = [Leaf(str(self.records[i].id), self.records[i].title) for i in sorted(group.documents)]
        return Cluster(name, label, words, len(members), [*clusters, *leaves])

    def _qualified(self, cluster: Cluster) -> Cluster:
        """Told apart by a word from a parent or a sibling of the same name."""
        name = term_key(cluster.name, self.phrases.language)
        word = next(
            (word for word in cluster.words if term_key(word, self.phrases.language) not in name), None
        )
        return replace(cluster, name=f"{cluster.name} — {word}") if word else cluster

    def label(self, annotations: Annotations, members: list[int], others: list[int]) -> list[int]:
        inside, outside = (
            annotations.vectors[each].sum(axis=0) / max(len(each), 1) for each in (members, others)
        )
        present = np.flatnonzero(inside).astype(np.int32)
        concepts = present[np.argsort(-inside[present], kind="stable")[:CANDIDATES]]
        if not len(concepts):
            return []
        given = float(annotations.given[members].mean())
        trust = UNSPOKEN + np.maximum(self._said(annotations, concepts, members), given)
        return distinctive_label(
            annotations.measure, concepts, inside[concepts] * trust, outside[concepts] * trust, given
        )

    def _said(self, annotations: Annotations, concepts: Ints, members: list[int]) -> Floats:
        """For each concept, the share of the members that use the rarest word of its label."""
        ontology = annotations.measure.ontology
        shares = self._spoken[members].sum(axis=0) / len(members)
        keys = (term_key(ontology.labels[concept], ontology.language).split() for concept in concepts)
        return np.array(
            [min((shares[self._words[w]] for w in key if w in self._words), default=0) for key in keys]
        )

    def _distinctive_words(self, members: list[int], others: list[int]) -> list[str]:
        counts, keys = self.phrases.counts, self.phrases.keys
        columns, uses = np.unique(counts[members].indices, return_counts=True)
        inside = uses / max(len(members), 1)
        outside = (np.bincount(counts[others].indices, minlength=len(keys))[columns] + 0.5) / (
            len(others) + 1
        )
        scores = (uses > 1) * inside * (np.log(inside / outside) if others else 1)
        best = {
            columns[i]: scores[i] for i in np.argsort(-scores, kind="stable")[:CANDIDATES] if scores[i] > 0
        }
        chosen: list[str] = []
        used: set[str] = set()
        for column in sorted(best, key=lambda each: -best[each] * (PHRASE_BONUS if " " in keys[each] else 1)):
            if len(chosen) < SHOWN and used.isdisjoint(keys[column].split()):
                chosen.append(self.phrases.wordings[column])
                used.update(keys[column].split())
        return chosen
