"""The index in a folder, on tantivy."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tantivy
from tantivy import Occur, Order

from kg_indexing.index.base import BaseIndex
from kg_indexing.index.engine import MOST_YEARS
from kg_indexing.index.entries import Entry
from kg_indexing.index.forward import Forward
from kg_indexing.index.queries import Between, Boolean, Hits, OneOf, Phrase, Query, Terms
from kg_ontologies.arrays import Ints

WRITER_BYTES = 128_000_000
MOST_UNITED, MOST_SPANNED = 2000, 30
"""Up to so many values, a union of terms is quicker than a set of them, and than a range."""


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("number", indexed=True, fast=True)
    builder.add_integer_field("year", indexed=True, fast=True)
    for field in ("id", "author_name", "venue_name"):
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("record", stored=True)
    for field in ("title", "text"):
        builder.add_text_field(field, tokenizer_name="words")
    for field in ("author", "venue"):
        builder.add_text_field(field, tokenizer_name="names")
    for field in ("concept", "under", "implied"):
        builder.add_text_field(field, tokenizer_name="terms", index_option="freq")
    return builder.build()


class Searcher:
    """The index as it stood at one commit."""

    def __init__(
        self, index: tantivy.Index, words: Callable[[str, str], list[str]], forward: Forward
    ) -> None:
        self.forward = forward
        self._searcher, self._schema, self._words = index.searcher(), index.schema, words

    def words(self, text: str, field: str = "text") -> list[str]:
        """The terms that this text would have in a field."""
        return self._words(text, field)

    def frequency(self, field: str, term: str) -> int:
        """How many documents have a term. Removed ones count until their segment is merged."""
        return self._searcher.doc_freq(field, term)

    def count(self, query: Query) -> int:
        return int(self._aggregate(query, {"value_count": {"field": "number"}})["value"])

    def years(self, query: Query) -> dict[int, int]:
        buckets = self._aggregate(query, {"terms": {"field": "year", "size": MOST_YEARS}})["buckets"]
        return {int(bucket["key"]): bucket["doc_count"] for bucket in buckets}

    def first(self, query: Query, limit: int) -> Ints:
        limit = min(limit, self._searcher.num_docs)
        found = limit and self._searcher.search(self._compile(query), limit, False, "number", order=Order.Asc)
        return np.array([number for number, _ in found.hits] if found else [], np.int32)

    def _aggregate(self, query: Query, aggregation: dict[str, Any]) -> Any:
        return self._searcher.aggregate(self._compile(query), {"result": aggregation})["result"]

    def search(self, query: Query, limit: int) -> Hits:
        hits = self._hits(query, limit)
        numbers = np.array(self._searcher.fast_field_values("number", [at for _, at in hits]), np.int32)
        scores = np.array([score for score, _ in hits], np.float32)
        order = np.lexsort((numbers, -scores))
        return Hits(numbers[order], scores[order])

    def stored(self, numbers: Sequence[int]) -> dict[int, bytes]:
        """The records as JSON, without the fields that were not given."""
        addresses = [at for _, at in self._hits(OneOf("number", numbers), len(numbers))]
        found = self._searcher.fast_field_values("number", addresses)
        return {
            int(number or 0): self._searcher.doc(at)["record"][0]
            for number, at in zip(found, addresses, strict=True)
        }

    def _hits(self, query: Query, limit: int) -> list[tuple[float, tantivy.DocAddress]]:
        limit = min(limit, self._searcher.num_docs)
        return self._searcher.search(self._compile(query), limit, count=False).hits if limit else []

    def _compile(self, query: Query) -> tantivy.Query:
        make, schema = tantivy.Query, self._schema
        match query:
            case Terms():
                return self._either([query])
            case Phrase(field, words) if len(words) > 1:
                return make.phrase_query(schema, field, list(words))
            case Phrase(field, words):
                return self._compile(Terms(field, dict.fromkeys(words, 1.0)))
            case OneOf(field, values) if len(values) <= MOST_UNITED:
                terms = [(Occur.Should, make.term_query(schema, field, value, "basic")) for value in values]
                return make.const_score_query(make.boolean_query(terms), 0)
            case OneOf(field, values):
                return make.const_score_query(make.term_set_query(schema, field, values), 0)
            case Between(field, None, None):
                return make.const_score_query(make.exists_query(field), 0)
            case Between(field, int(low), int(high)) if high - low < MOST_SPANNED:
                return self._compile(OneOf(field, range(low, high + 1)))
            case Between(field, low, high):
                span = make.range_query(schema, field, tantivy.FieldType.Integer, low, high)
                return make.const_score_query(span, 0)
        return self._boolean(query)

    def _either(self, queries: Sequence[Query]) -> tantivy.Query:
        """As one flat union, in which tantivy can skip the documents that cannot score enough."""
        make, members = tantivy.Query, []
        for query in queries:
            if isinstance(query, Terms):
                for term, weight in query.weights.items():
                    members.append(
                        make.boost_query(make.term_query(self._schema, query.field, term, "freq"), weight)
                    )
            else:
                members.append(self._compile(query))
        return make.boolean_query([(Occur.Should, member) for member in members])

    def _boolean(self, query: Boolean) -> tantivy.Query:
        make = tantivy.Query
        clauses = [(Occur.Must, self._compile(each)) for each in query.must]
        if query.should:
            clauses.append((Occur.Should if query.must else Occur.Must, self._either(query.should)))
        filters = [self._compile(each) for each in query.filter] or ([] if clauses else [make.all_query()])
        clauses += [(Occur.Must, make.const_score_query(each, 0)) for each in filters]
        clauses += [(Occur.MustNot, self._compile(each)) for each in query.must_not]
        return clauses[0][1] if len(clauses) == 1 else make.boolean_query(clauses)


class Index(BaseIndex):
    def __init__(self, folder: Path, language: str) -> None:
        super().__init__(folder, language)
        if not tantivy.Index.exists(str(folder)):
            self.revision = None
        self._index = tantivy.Index(_schema(), str(folder))
        self._index.config_reader("manual")
        for name, analyzer in self._analyzers.items():
            self._index.register_tokenizer(name, analyzer)
        self._writer: tantivy.IndexWriter | None = None

    def write(self, stale: Sequence[int], entries: Sequence[Entry]) -> None:
        """Remove some documents and add others. Searchers see it after `commit`."""
        if not self._writer:
            self._writer = self._index.writer(WRITER_BYTES, 1)
            self._writer.garbage_collect_files()  # those of a commit that was cut short would be in the way
        schema = self._index.schema
        super().write(stale, entries)
        for number in stale:
            self._writer.delete_documents_by_query(tantivy.Query.term_query(schema, "number", number))
        for entry in entries:
            fields = {**entry, "record": entry["record"].encode()}
            self._writer.add_document(tantivy.Document.from_dict(fields, schema))

    def commit(self, revision: int) -> None:
        if self._writer:
            self._writer.commit()
        super().commit(revision)

    def searcher(self) -> Searcher:
        self._index.reload()
        return Searcher(self._index, self.words, self._files.forward)

    def close(self) -> None:
        """What was not committed is dropped."""
        writer, self._writer = self._writer, None
        if writer:
            writer.wait_merging_threads()
