"""Entries and queries in OpenSearch's JSON. Text is sent as our own terms, so both engines hold the same."""

from collections.abc import Callable, Sequence
from heapq import nlargest

from kg_indexing.index.cluster import Json
from kg_indexing.index.entries import Entry
from kg_indexing.index.queries import Between, Boolean, OneOf, Phrase, Query, Terms
from kg_ontologies.errors import InputError

MOST_CLAUSES = 1000
"""OpenSearch refuses a query of more than 1,024, and the searcher adds a few."""
CONCEPT_FIELDS = ("concept", "under", "implied")

_WORDS = {"type": "text", "analyzer": "whitespace"}
_CONCEPTS = _WORDS | {"index_options": "freqs"}
SCHEMA = {
    "settings": {
        "refresh_interval": -1,
        "auto_expand_replicas": "0-1",
        "max_terms_count": 2**31 - 1,
        "similarity": {"default": {"type": "LegacyBM25"}},  # with the factor k1 + 1, as on tantivy
    },
    "mappings": {
        "dynamic": False,
        "_source": {"includes": ["record", "revision"]},
        "properties": {
            **dict.fromkeys(("number", "year"), {"type": "integer"}),  # noqa: RUF024
            **dict.fromkeys(("id", "author_name", "venue_name"), {"type": "keyword"}),  # noqa: RUF024
            **dict.fromkeys(("title", "text", "author", "venue"), _WORDS),
            **dict.fromkeys(CONCEPT_FIELDS, _CONCEPTS),
        },
    },
}


def document(entry: Entry, words: Callable[[str, str], list[str]]) -> Json:
    fields: Json = dict(entry)
    for field in ("title", "text"):
        fields[field] = " ".join(words(fields[field], field))
    for field in ("author", "venue"):
        fields[field] = [" ".join(words(name, field)) for name in fields[field]]
    return fields


def translate(query: Query, scored: bool = True) -> Json:
    """Past the clause limit, the lightest terms still match, but add no score."""
    most = MOST_CLAUSES if scored else 0
    while True:
        translator = _Translator()
        translated = translator.query(query, most)
        if translator.clauses <= MOST_CLAUSES:
            return translated
        if not most:
            raise InputError(f"The query has over {MOST_CLAUSES:,} phrases and filters. Use fewer.")
        most = most * 3 // 4


class _Translator:
    def __init__(self) -> None:
        self.clauses = 0

    def query(self, query: Query, most: int) -> Json:
        """`most` is how many terms of each set are scored."""
        match query:
            case Terms(field, weights):
                heaviest = nlargest(most, weights, key=weights.__getitem__)
                members = [
                    self._leaf("term", field, {"value": t, "boost": float(weights[t])}) for t in heaviest
                ]
                if len(weights) > most or not members:
                    members.append(self.query(OneOf(field, sorted(weights.keys() - heaviest)), 0))
                return _either(members)
            case Phrase(field, words):
                return self._leaf("match_phrase", field, " ".join(words))
            case OneOf(field, values):
                return _unscored(self._leaf("terms", field, list(values)))
            case Between(field, None, None):
                return _unscored(self._leaf("exists", "field", field))
            case Between(field, low, high):
                return _unscored(self._leaf("range", field, {"gte": _bounded(low), "lte": _bounded(high)}))
        return self._boolean(query, most)

    def _boolean(self, query: Boolean, most: int) -> Json:
        def each(queries: Sequence[Query], most: int) -> list[Json]:
            return [self.query(member, most) for member in queries]

        clauses = {
            "must": each(query.must, most),
            "should": each(query.should, most),
            "must_not": each(query.must_not, 0),
            "filter": each(query.filter, 0),
        }
        if not (query.must or query.should or query.filter):
            self.clauses += 1
            clauses["filter"] = [{"match_all": {}}]
        return {"bool": clauses | {"minimum_should_match": int(bool(query.should and not query.must))}}

    def _leaf(self, kind: str, field: str, value: object) -> Json:
        self.clauses += 1
        return {kind: {field: value}}


def _either(members: list[Json]) -> Json:
    return members[0] if len(members) == 1 else {"bool": {"should": members}}


def _unscored(query: Json) -> Json:
    return {"bool": {"filter": query}}


def _bounded(end: int | None) -> int | None:
    return end and max(-(2**31), min(end, 2**31 - 1))
