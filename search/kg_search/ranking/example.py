"""More like this: a stored document read as a query."""

from dataclasses import replace

import numpy as np

from kg_indexing.index.entries import cleaned_texts
from kg_indexing.index.queries import Boolean, OneOf
from kg_indexing.snapshot import Snapshot
from kg_search.ranking.reading import Condition, Named, Reading, read_text

WORDS, CONCEPTS = 25, 6


def read_example(snapshot: Snapshot, number: int, query: Reading) -> Reading:
    """Its most telling words and concepts, beside those of `query`, whose filters hold."""
    (record,), forward = snapshot.records([number]), snapshot.index.forward
    words = read_text(snapshot, " ".join(cleaned_texts(record)), concepts=False).words
    ids, first, counts = np.unique(forward.word_ids(words), return_index=True, return_counts=True)
    worth = np.sqrt(counts) * forward.weights[ids] * (forward.frequencies[ids] > 1)
    words = query.words + [words[at] for at in np.sort(first[np.argsort(-worth, kind="stable")[:WORDS]])]
    concepts = list(query.concepts)
    for name, theme in snapshot.themes.items():
        weighted = theme.weighted(np.array([number], np.int32))
        best = weighted.concepts.values[np.argsort(-weighted.weights, kind="stable")[:CONCEPTS]].tolist()
        concepts += [Named(name, concept, theme.ontology.labels[concept]) for concept in best]
    other = Condition(Boolean(must_not=[OneOf("number", [number])]), f"not the document {record.id}")
    terms = snapshot.index.words(" ".join(words))
    return replace(
        query, words=words, terms=terms, concepts=concepts, conditions=[*query.conditions, other], like=number
    )
