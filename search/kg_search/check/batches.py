"""Many texts at once: submissions against the collection and each other, or the collection against itself."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kg_indexing.progress import Progress
from kg_indexing.records import Record
from kg_search.check.checker import Checker, Submission
from kg_search.check.findings import Text
from kg_search.check.results import Checked
from kg_search.check.reuse import NEIGHBOURS

ALIKE = 3  # taken by shared runs of words, and as many by shared concepts


def check_batch(checker: Checker, records: Sequence[Record], progress: Progress) -> list[Checked]:
    """The gravest first. The submissions are compared in memory, and reach no index."""
    submissions = [checker.submit(record, position) for position, record in enumerate(records, 1)]
    texts = [submission.text for submission in submissions]
    words = _nearest([text.wording.vector for text in texts])
    runs = _nearest([dict.fromkeys(text.wording.runs, 1.0) for text in texts])
    concepts = _nearest([_concepts(submission) for submission in submissions])
    submitted = {record.id: record.abstract for record in records}

    def siblings(ours: Text, places: list[int], count: int) -> list[Text]:
        """Two records of one batch are two submissions, even under one id."""
        allowed = (
            texts[i] for i in places if not checker.exclusions.cover(texts[i].record, ours.record.authors)
        )
        return list(islice(allowed, count))

    def unless_submitted(stored: list[Text]) -> list[Text]:
        return [text for text in stored if submitted.get(text.record.id) != text.record.abstract]

    results: list[Checked] = []
    for submission, by_words, by_runs, by_concepts in zip(submissions, words, runs, concepts, strict=True):
        progress("Checking", len(results), len(records))
        ours = submission.text
        stored = unless_submitted(checker.stored_near(ours))
        near = stored + siblings(ours, by_words, max(NEIGHBOURS, checker.limit))
        near.sort(key=lambda text: -ours.wording.cosine(text.wording))
        alike = unless_submitted(checker.stored_alike(submission)) + siblings(ours, by_concepts, ALIKE)
        findings = checker.findings(submission, near + siblings(ours, by_runs, ALIKE), alike)
        results.append(checker.judge(submission, findings))
    return sorted(results, key=lambda checked: checked.gravity)


def duplicates(checker: Checker, progress: Progress) -> list[Checked]:
    """The stored documents that share wording. Each pair is given once, as a rule under the later one."""
    snapshot, results = checker.snapshot, []
    given: set[tuple[int | None, int | None]] = set()
    numbers = snapshot.numbers[::-1]
    for done, (number, record) in enumerate(zip(numbers.tolist(), snapshot.stream(numbers), strict=True)):
        progress("Looking for duplicates", done, snapshot.size)
        ours = checker.read(record, number)
        near = checker.stored_near(ours)
        fresh = {text.number for text, _ in checker.reused(ours, near) if (text.number, number) not in given}
        if fresh and not checker.exclusions.cover(record):
            submission = Submission(ours, record, snapshot.analyser.annotate([record])[0])
            findings = [each for each in checker.findings(submission, near) if each.theirs.number in fresh]
            results.append(checker.judge(submission, findings))
            given.update((number, other) for other in fresh)
    return sorted(results, key=lambda checked: checked.gravity)


def _concepts(submission: Submission) -> dict[Hashable, float]:
    found = [(name, c) for name, annotation in submission.annotations.items() for c in annotation.concepts]
    return dict.fromkeys(found, max(1, len(found)) ** -0.5)


def _nearest(vectors: Sequence[Mapping[Any, float]]) -> Iterator[list[int]]:
    """For each vector, the others that it has something in common with, by falling dot product."""
    columns: dict[Hashable, int] = {}
    places = [columns.setdefault(key, len(columns)) for vector in vectors for key in vector]
    values = [value for vector in vectors for value in vector.values()]
    starts = np.cumsum([0, *map(len, vectors)])
    matrix = csr_array((values, places, starts), shape=(len(vectors), len(columns) + 1), dtype=np.float32)
    transposed = matrix.T.tocsr()
    for row in range(len(vectors)):
        products = (matrix[[row]] @ transposed).toarray()[0]
        products[row] = 0
        yield np.argsort(-products, kind="stable")[: np.count_nonzero(products)].tolist()
