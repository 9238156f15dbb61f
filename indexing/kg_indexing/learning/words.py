"""Which words share sentences, and which stand side by side (Sellah and Hilaire, section 3.1)."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from kg_indexing.languages import stop_words
from kg_indexing.learning import Association
from kg_indexing.learning.graphs import louvain
from kg_indexing.learning.terms import Term, Terminology, split_sentences
from kg_indexing.learning.thesaurus import Collocation
from kg_indexing.learning.vectors import matrix_of
from kg_ontologies.arrays import Ints, Rows

TOKEN = re.compile(r"\w+|[^\w\s-]")
GAP = -1


class Words:
    """The words of cleaned texts, without stop words and those in fewer than `least` sentences."""

    def __init__(self, texts: Sequence[str], language: str, least: int) -> None:
        ids: dict[str, int] = {}
        lines, self._owners = split_sentences(texts)
        tokens = Rows.of(
            [ids.setdefault(each, len(ids)) for each in TOKEN.findall(f"{line.lower()}.")] for line in lines
        )
        present = matrix_of(tokens, len(ids)).sign()
        counts, stops = present.sum(axis=0), stop_words(language)
        self.words = sorted(
            word
            for word, i in ids.items()
            if counts[i] >= least and len(word) > 1 and word.isalpha() and word not in stops
        )
        kept = np.array([ids[word] for word in self.words], np.int32)
        positions = np.full(len(ids), GAP, np.int32)
        positions[kept] = np.arange(len(kept))
        self.stream: Ints = positions[tokens.values]
        self.sentences = present[:, kept]

    def collocations(self, least: int, seed: int) -> list[Collocation]:
        """The runs of two or three words that occur `least` times with a PMI over 3, the highest first."""
        graph = associations(self.sentences, "pmi", 3, least)
        clusters = {
            frozenset(nodes.tolist())
            for threshold in range(5, 11)
            for nodes in louvain(graph.multiply(graph > threshold), seed)[0]
        }
        pmi, found = graph.todok(), []
        for length in (2, 3):
            runs = np.lib.stride_tricks.sliding_window_view(np.append(self.stream, [GAP] * 3), length)
            for run, count in Counter(map(tuple, runs[(runs != GAP).all(axis=1)].tolist())).items():
                if count >= least and (weakest := min(pmi.get(pair, 0) for pair in combinations(run, 2))):
                    text = " ".join(self.words[word] for word in run)
                    found.append(
                        Collocation(text, count, round(float(weakest), 3), frozenset(run) in clusters)
                    )
        return sorted(found, key=lambda each: (-each.pmi, each.text))

    def terminology(self, phrases: Sequence[str], most: int) -> Terminology:
        """These phrases and the commonest words. A sentence has a phrase if it has all its words."""
        positions = {word: i for i, word in enumerate(self.words)}
        commonest = np.argsort(-self.sentences.sum(axis=0), kind="stable")[: most - len(phrases)]
        labels = [*phrases, *(self.words[i] for i in commonest)]
        parts = matrix_of(
            Rows.of([positions[word] for word in label.split()] for label in labels), len(positions)
        )
        shares = self.sentences @ (sparse.diags_array(1 / parts.sum(axis=1)) @ parts).T
        by_line = sparse.csr_array(shares > 0.99, dtype=np.float32)
        by_text = (self._owners @ by_line).sign()
        counts = by_text.sum(axis=0)
        terms = [Term(label, label, [], int(count)) for label, count in zip(labels, counts, strict=True)]
        return Terminology(terms, by_text, by_line)


def associations(
    units: sparse.csr_array, measure: Association, over: float, least: int = 1
) -> sparse.csr_array:
    """The graph of the columns that share `least` rows and score more than `over` (equations 1 to 3)."""
    counts = units.sum(axis=0)
    shared = (units.T @ units).tocoo()
    both, a, b = shared.data, counts[shared.row], counts[shared.col]
    if measure == "pmi":
        scores = np.log2(both * units.shape[0] / (a * b))
    else:
        scores = both / (a + b - both) if measure == "jaccard" else 2 * both / (a + b)
    kept = (scores > over) & (both >= least) & (shared.row != shared.col)
    return sparse.csr_array((scores[kept], (shared.row[kept], shared.col[kept])), shared.shape)
