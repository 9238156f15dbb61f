"""The few stored documents that are worth comparing in depth."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from heapq import nlargest
from itertools import chain

from kg_indexing.index.entries import concept_term
from kg_indexing.index.queries import Boolean, Terms
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean
from kg_search.check.disguise import undisguise
from kg_search.check.exclusions import Exclusions
from kg_search.check.reuse import NEIGHBOURS
from kg_search.check.texts import Shelf, Text

TEXT_TERMS = 32  # the most telling words of the whole text; the commoner ones cost most and change little
SENTENCE_TERMS = 6
SENTENCE_SHARE = 0.6  # of the score that a document of usual length with all those words would have
CONCEPT_TERMS = 12
BY_CONCEPTS = 2


def by_words(shelf: Shelf, ours: Text, exclusions: Exclusions, limit: int) -> list[Text]:
    """The nearest to the whole text first, then those that have one sentence's words."""
    index, idf, record = shelf.snapshot.index, _idf(shelf.snapshot, "text"), ours.record
    sentences = [index.words(sentence.text) for sentence in ours.wording.sentences]
    heading = index.words(undisguise(clean(f"{record.title}\n{record.texts[2]}").text))
    whole = _telling("text", Counter(chain(heading, *sentences)), idf, TEXT_TERMS)
    found = _nearest(shelf, whole, max(limit, NEIGHBOURS), record, exclusions)
    for sentence in sentences:
        query = _telling("text", dict.fromkeys(sentence, 1), idf, SENTENCE_TERMS)
        if len(query.weights) == SENTENCE_TERMS:
            least = SENTENCE_SHARE * sum(map(idf, query.weights))
            found += _nearest(shelf, query, 1, record, exclusions, least)
    return list({text.number: text for text in found}.values())


def by_concepts(shelf: Shelf, ours: Text, exclusions: Exclusions) -> list[Text]:
    mentions = {
        concept_term(name, concept): len(spans)
        for name, annotation in ours.outliner.annotations.items()
        for concept, spans in annotation.mentions
    }
    query = _telling("concept", mentions, _idf(shelf.snapshot, "concept"), CONCEPT_TERMS)
    return _nearest(shelf, query, BY_CONCEPTS, ours.record, exclusions)


def _nearest(
    shelf: Shelf, terms: Terms, count: int, submission: Record, exclusions: Exclusions, least: float = 0
) -> list[Text]:
    """A submission is never its own source: an id is a document's identity."""
    barred = exclusions.queries()
    query = Boolean(must=[terms], must_not=barred) if barred else terms
    asked = count + (submission.id is not None)
    while True:
        hits = shelf.snapshot.index.search(query, asked)
        found = shelf.texts(hits.numbers[hits.scores >= least].tolist())
        kept = [
            text
            for text in found
            if text.record.id != submission.id and not exclusions.cover(text.record, submission.authors)
        ]
        if len(kept) >= count or len(found) < asked:
            return kept[:count]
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
