"""How well each domain fits a text, learned from the domains' labels and from unlabelled documents.

A word speaks for a domain as far as it is commoner in that domain's labels than in the others' and in
abstracts at large. Then the text's nearest documents vote, as in label propagation (Zhu and Ghahramani
2002). Nothing is centred on the collection, so one that has a single field stays whole.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix, diags
from scipy.special import softmax

from kg_indexing.files import Arrays
from kg_indexing.languages import everyday_words, prose_words
from kg_indexing.roles import roles
from kg_indexing.snapshot import Snapshot
from kg_ontologies.arrays import Floats, Ints
from kg_ontologies.ontology import Ontology
from kg_search.check.vocabulary import STEM_LETTERS, vocabulary
from kg_search.terminology import count_matrix, packed, sample, stem_rows, terminology, unit

BACKGROUND = 0.75
"""The weight of a word's share of abstracts at large, against its weight in the labels."""
EVERYDAY = 0.2
NEIGHBOURS = 20
ROUNDS = 3
BLOCK = 500


def fit(snapshot: Snapshot, domains: Sequence[tuple[Ontology, Ints]]) -> Arrays:
    """A domain is some concepts of an ontology."""
    stems, words = _label_words(domains, snapshot.language)
    texts, space = sample(snapshot), terminology(snapshot)
    places = np.array([space.place(text) for text in texts], np.float32).reshape(-1, space.topics.shape[1])
    model = {"stems": packed(stems), "data": words.data, "indices": words.indices, "indptr": words.indptr}
    model |= {"documents": unit(places), "votes": np.zeros((len(texts), len(domains)), np.float32)}
    if texts:
        own, neighbours = _by_labels(model, texts), _neighbours(places, model["documents"])
        model["votes"] = softmax(3 * own, axis=1)
        for _ in range(ROUNDS):
            model["votes"] = _with_votes(own, neighbours, model["votes"])
    return model


def scores(snapshot: Snapshot, model: Arrays, texts: Sequence[Counter[str]]) -> Floats:
    """A row for each text, which sums to 1."""
    places = np.array(list(map(terminology(snapshot).place, texts)))
    return _with_votes(_by_labels(model, texts), _neighbours(places, model["documents"]), model["votes"])


def _label_words(domains: Sequence[tuple[Ontology, Ints]], language: str) -> tuple[list[str], csr_matrix]:
    """Each domain's words are scaled to unit length, which takes out its size. Broad concepts count more."""
    reader, profiles = roles(language).reader, []
    breadths = {
        ontology: np.sqrt(np.bincount(ontology.ancestors.values, minlength=len(ontology)))
        for ontology in {ontology for ontology, _ in domains}
    }
    for ontology, concepts in domains:
        profile: dict[str, float] = defaultdict(float)
        firsts, lasts = ontology.term_concepts.searchsorted(
            np.array([concepts, concepts + 1], np.int32)
        ).tolist()
        for first, last, breadth in zip(firsts, lasts, breadths[ontology][concepts].tolist(), strict=True):
            for stem in set(reader.stems(" ".join(ontology.terms[first:last]))):
                profile[stem] += breadth
        profiles.append(profile)
    stems = sorted(set().union(*profiles))
    words = count_matrix(profiles, stem_rows(packed(stems)))
    words = diags(1 / np.sqrt(words.power(2).sum(axis=1).A1).clip(1)) @ words
    general, everyday = (
        vocabulary(language),
        set(reader.stems(" ".join(everyday_words(language) | prose_words(language)))),
    )
    background = BACKGROUND * np.exp([-general.rarity(stem[:STEM_LETTERS]) for stem in ["", *stems]])
    factors = np.array([EVERYDAY if stem in everyday else 1 for stem in ["", *stems]])
    return stems, (diags(factors / (words.sum(axis=0).A1 + background)) @ words.T).power(2).tocsr().astype(
        np.float32
    )


def _by_labels(model: Arrays, texts: Sequence[Counter[str]]) -> Floats:
    rows = stem_rows(model["stems"])
    shape = len(rows) + 1, model["votes"].shape[1]
    words = csr_matrix((model["data"], model["indices"], model["indptr"]), shape)
    counts = count_matrix(texts, rows)
    counts.data **= 0.5
    return np.asarray(np.log((counts @ words).toarray() + 0.05), np.float32)


def _neighbours(places: Floats, documents: Floats) -> csr_matrix:
    """Each text's squared similarity to its nearest documents. A stored text does not vote for itself."""
    count, nearest, weights = min(NEIGHBOURS, len(documents)), [], []
    for start, end in pairwise([*range(0, len(places), BLOCK), len(places)]):
        cosines = unit(places[start:end]) @ documents.T
        cosines[cosines > 0.9999] = 0
        nearest.append(np.argpartition(-cosines, count - 1, axis=1)[:, :count].copy())
        weights.append(np.take_along_axis(cosines, nearest[-1], axis=1).clip(0))
    similarity = np.concatenate(weights) * np.linalg.norm(places, axis=1, keepdims=True)
    parts = similarity.ravel() ** 2, np.concatenate(nearest).ravel(), np.arange(len(places) + 1) * count
    return csr_matrix(parts, (len(places), len(documents)))


def _with_votes(own: Floats, neighbours: csr_matrix, votes: Floats) -> Floats:
    """One more neighbour votes for all domains alike, so that distant ones have little say."""
    said = neighbours @ votes + 1 / own.shape[1]
    return np.asarray(
        softmax(own + 2 * np.log(said / said.sum(axis=1, keepdims=True) + 0.02), axis=1), np.float32
    )
