"""From records to their concepts, triples and index entries. This is the work that runs on every core."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kg_indexing.documents import Annotation, Document
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.index.entries import Entry, EntryWriter
from kg_indexing.records import Record
from kg_indexing.text import Cleaned, clean
from kg_indexing.triples import annotation_triples, record_triples
from kg_ontologies.arrays import Rows
from kg_ontologies.perimeter import implied

if TYPE_CHECKING:
    from kg_indexing.extraction.extractor import Extractor


class Prepared(NamedTuple):
    """A document ready to be written."""

    annotations: dict[str, Annotation]
    record_triples: bytes
    annotation_triples: bytes
    entry: Entry


class Analyser:
    def __init__(self, lexicons: Sequence[Lexicon], language: str, pipeline: str | None) -> None:
        self.lexicons = list(lexicons)
        self.language = language
        self.pipeline = pipeline
        self.ontologies = {lexicon.ontology.name: lexicon.ontology for lexicon in lexicons}
        self.entries = EntryWriter(self.ontologies)

    def __reduce__(self) -> tuple[object, ...]:
        return Analyser, (self.lexicons, self.language, self.pipeline)

    @cached_property
    def extractor(self) -> "Extractor":
        from kg_indexing.extraction.extractor import Extractor

        return Extractor(self.lexicons, self.language, self.pipeline)

    def annotate(self, records: Sequence[Record]) -> list[dict[str, Annotation]]:
        return self._annotate(records, _cleaned(records))

    def _annotate(self, records: Sequence[Record], texts: list[list[Cleaned]]) -> list[dict[str, Annotation]]:
        annotations: list[dict[str, Annotation]] = [{} for _ in records]
        found = self.extractor.find(texts) if self.lexicons else []
        for place, lexicon in enumerate(self.lexicons):
            mentions = [sorted(each[place]) for each in found]
            links, _ = implied(lexicon.ontology, Rows.of([m.concept for m in each] for each in mentions))
            for row, record in enumerate(records):
                annotations[row][lexicon.ontology.name] = Annotation(
                    mentions[row], sorted(links.row(row).tolist()), given_subjects(record, lexicon)
                )
        return annotations

    def prepare(self, numbered: Sequence[tuple[int, Record]]) -> list[Prepared]:
        records = [record for _, record in numbered]
        cleaned = _cleaned(records)
        annotated = self._annotate(records, cleaned)
        return [
            Prepared(
                annotations,
                record_triples(number, record),
                b"".join(annotation_triples(record, annotations[n], o) for n, o in self.ontologies.items()),
                self.entries.entry(Document(number, record, annotations), [each.text for each in texts]),
            )
            for (number, record), annotations, texts in zip(numbered, annotated, cleaned, strict=True)
        ]


def _cleaned(records: Sequence[Record]) -> list[list[Cleaned]]:
    return [[clean(text) for text in record.texts] for record in records]


def given_subjects(record: Record, lexicon: Lexicon) -> list[int]:
    """The record's subjects as the ontology has them today, and the keywords that name just one concept."""
    ontology, terms = lexicon.ontology, record.index_terms
    if not (record.subjects or record.reviews or terms):
        return []

    def current(iris: list[str]) -> set[int]:
        return {int(ontology.successors[ontology.positions[i]]) for i in iris if i in ontology.positions}

    meanings = (lexicon.meanings(term) for term in terms)
    named = {int(concepts[0]) for concepts in meanings if len(concepts) == 1}
    rejected = current([review.concept for review in record.reviews if not review.accepted])
    return sorted((current(record.given_subjects) | (named - rejected)) - {-1})
