"""The few stored documents that are worth comparing in depth."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from heapq import nlargest
from itertools import chain

from kg_indexing.documents import Annotation
from kg_indexing.index.entries import concept_term
from kg_indexing.index.queries import Boolean, Terms
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean
from kg_search.check.disguise import undisguise
from kg_search.check.exclusions import Exclusions
from kg_search.check.reuse import NEIGHBOURS
from kg_search.check.wording import Wording

TEXT_TERMS = 32  # the most telling words of the whole text; the commoner ones cost most and change little
SENTENCE_TERMS = 6
SENTENCE_SHARE = 0.6  # of the score that a document of usual length with all those words would have
CONCEPT_TERMS = 12
BY_CONCEPTS = 2


def by_words(
    snapshot: Snapshot, record: Record, wording: Wording, exclusions: Exclusions, limit: int
) -> dict[int, Record]:
    """By number: the nearest to the whole text first, then those that have one sentence's words."""
    index, idf = snapshot.index, _idf(snapshot, "text")
    sentences = [index.words(sentence.text) for sentence in wording.sentences]
    heading = index.words(undisguise(clean(f"{record.title}\n{record.texts[2]}").text))
    whole = _telling("text", Counter(chain(heading, *sentences)), idf, TEXT_TERMS)
    found = _nearest(snapshot, whole, max(limit, NEIGHBOURS), record, exclusions)
    for sentence in sentences:
        query = _telling("text", dict.fromkeys(sentence, 1), idf, SENTENCE_TERMS)
        if len(query.weights) == SENTENCE_TERMS:
            least = SENTENCE_SHARE * sum(map(idf, query.weights))
            found |= _nearest(snapshot, query, 1, record, exclusions, least)
    return found


def by_concepts(
    snapshot: Snapshot, record: Record, annotations: Mapping[str, Annotation], exclusions: Exclusions
) -> dict[int, Record]:
    mentions = {
        concept_term(name, concept): len(spans)
        for name, annotation in annotations.items()
        for concept, spans in annotation.mentions
    }
    query = _telling("concept", mentions, _idf(snapshot, "concept"), CONCEPT_TERMS)
    return _nearest(snapshot, query, BY_CONCEPTS, record, exclusions)


def _nearest(
    snapshot: Snapshot, terms: Terms, count: int, submission: Record, exclusions: Exclusions, least: float = 0
) -> dict[int, Record]:
    """A submission is never its own source: an id is a document's identity."""
    barred = exclusions.queries()
    query = Boolean(must=[terms], must_not=barred) if barred else terms
    asked = count + (submission.id is not None)
    while True:
        hits = snapshot.index.search(query, asked)
        numbers = hits.numbers[hits.scores >= least].tolist()
        kept = [
            (number, source)
            for number, source in zip(numbers, snapshot.records(numbers), strict=True)
            if source.id != submission.id and not exclusions.cover(source, submission.authors)
        ]
        if len(kept) >= count or len(numbers) < asked:
            return dict(kept[:count])
        asked *= 3


def _idf(snapshot: Snapshot, field: str) -> Callable[[str], float]:
    """BM25's, but 0 for a term that no document has."""

    @cache
    def idf(term: str) -> float:
        frequency = snapshot.index.frequency(field, term)
        return math.log(max(snapshot.size + 1, frequency + 1) / (frequency + 0.5)) if frequency else 0.0

    return idf


def _telling(field: str, counts: Mapping[str, int], idf: Callable[[str], float], most: int) -> Terms:
    weights = {term: math.sqrt(count) for term, count in counts.items() if idf(term)}
    best = nlargest(most, weights, key=lambda term: weights[term] * idf(term))
    return Terms(field, {term: weights[term] for term in best})
