"""Many texts at once: submissions against the collection and each other, or the collection against itself."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kg_indexing.documents import Annotation
from kg_indexing.progress import Progress
from kg_indexing.records import Record
from kg_search.check.checker import Checker
from kg_search.check.results import Checked
from kg_search.check.reuse import NEIGHBOURS
from kg_search.check.texts import MOST_KEPT, Text

ALIKE = 3  # taken by shared runs of words, and as many by shared concepts

Vector = tuple[NDArray[np.int64], NDArray[np.float32]]
"""The hashes of its features, and their weights."""


def check_batch(checker: Checker, records: Sequence[Record], progress: Progress) -> list[Checked]:
    """The gravest first. The submissions are compared in memory, and reach no index."""
    annotations: dict[int, Mapping[str, Annotation]] = {}
    submitted = {record.id: record.abstract for record in records}

    @lru_cache(MOST_KEPT)
    def submission(place: int) -> Text:
        return checker.submit(records[place], place + 1, annotations.get(place))

    def vectors(place: int) -> tuple[Vector, Vector, Vector]:
        progress("Reading", place, len(records))
        text = submission(place)
        annotations[place] = text.outliner.annotations
        concepts = [(name, concept) for name, each in annotations[place].items() for concept in each.concepts]
        return (
            _vector(text.wording.vector),
            _vector(dict.fromkeys(text.wording.runs, 1.0)),
            _vector(dict.fromkeys(concepts, max(1, len(concepts)) ** -0.5)),
        )

    def siblings(ours: Text, places: list[int], count: int) -> list[Text]:
        """Two records of one batch are two submissions, even under one id."""
        allowed = (i for i in places if not checker.exclusions.cover(records[i], ours.record.authors))
        return list(map(submission, islice(allowed, count)))

    def unless_submitted(stored: list[Text]) -> list[Text]:
        return [text for text in stored if submitted.get(text.record.id) != text.record.abstract]

    results = []
    rankings = map(_nearest, zip(*map(vectors, range(len(records))), strict=True))
    for place, (by_words, by_runs, by_concepts) in enumerate(zip(*rankings, strict=True)):
        progress("Checking", place, len(records))
        ours = submission(place)
        near = unless_submitted(checker.stored_near(ours))
        near += siblings(ours, by_words, max(NEIGHBOURS, checker.limit))
        near.sort(key=lambda text: -ours.wording.cosine(text.wording))
        alike = unless_submitted(checker.stored_alike(ours)) + siblings(ours, by_concepts, ALIKE)
        findings = checker.findings(ours, near + siblings(ours, by_runs, ALIKE), alike)
        results.append(checker.judge(ours, findings))
    return sorted(results, key=lambda checked: checked.gravity)


def duplicates(checker: Checker, progress: Progress) -> list[Checked]:
    """The stored documents that share wording. Each pair is given once, as a rule under the later one."""
    snapshot, results = checker.snapshot, []
    given: set[tuple[int | None, int | None]] = set()
    for done, number in enumerate(snapshot.numbers[::-1].tolist()):
        progress("Looking for duplicates", done, snapshot.size)
        (ours,) = checker.shelf.texts([number])
        near = checker.stored_near(ours)
        fresh = {text.number for text, _ in checker.reused(ours, near) if (text.number, number) not in given}
        if fresh and not checker.exclusions.cover(ours.record):
            findings = [each for each in checker.findings(ours, near) if each.theirs.number in fresh]
            results.append(checker.judge(ours, findings))
            given.update((number, other) for other in fresh)
    return sorted(results, key=lambda checked: checked.gravity)


def _vector(weights: Mapping[Any, float]) -> Vector:
    return np.fromiter(map(hash, weights), np.int64), np.fromiter(weights.values(), np.float32)


def _nearest(vectors: Sequence[Vector]) -> Iterator[list[int]]:
    """For each vector, the others that it has something in common with, by falling dot product."""
    hashes, weights = map(np.concatenate, zip(*vectors, strict=True))
    features, columns = np.unique(hashes, return_inverse=True)
    starts = np.cumsum([0, *(len(each) for each, _ in vectors)])
    matrix = csr_array((weights, columns, starts), shape=(len(vectors), len(features) + 1))
    transposed = matrix.T.tocsr()
    for row in range(len(vectors)):
        products = (matrix[row : row + 1] @ transposed).toarray()[0]
        products[row] = 0
        yield np.argsort(-products, kind="stable")[: np.count_nonzero(products)].tolist()
