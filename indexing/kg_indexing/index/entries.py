"""What the index holds of a document."""

from collections.abc import Mapping
from typing import TypedDict

from kg_indexing.documents import Document
from kg_indexing.records import Record
from kg_indexing.text import clean
from kg_ontologies.ontology import Ontology

LONGEST_NAME = 300
_QUOTES = str.maketrans('"“”„', "''''")


class Entry(TypedDict):
    number: int
    id: str
    record: str
    """As JSON, stored and not searched."""
    title: str
    text: str
    """Title, abstract and keywords, cleaned."""
    author: list[str]
    venue: list[str]
    author_name: list[str]
    """Each name whole, as `exact` gives it."""
    venue_name: list[str]
    year: list[int]
    concept: str
    """A `concept_term` for each mention and each given subject."""
    under: str
    """Those concepts and all above them, so that one term finds a concept and its narrower ones."""
    implied: str


def concept_term(ontology: str, concept: int) -> str:
    return f"{ontology}:{concept}"


def cleaned_texts(record: Record) -> list[str]:
    return [clean(text).text for text in record.texts]


def exact(name: str) -> str:
    """A name as one term, which a query can put between quotes."""
    return " ".join(name[:LONGEST_NAME].translate(_QUOTES).split())


class EntryWriter:
    def __init__(self, ontologies: Mapping[str, Ontology]) -> None:
        self._ontologies = ontologies
        self._lineages: dict[str, str] = {}

    def entry(self, document: Document, cleaned: list[str] | None = None) -> Entry:
        record = document.record
        title, abstract, keywords = cleaned or cleaned_texts(record)
        stated, under, implied = [], [], []
        for name, annotation in document.annotations.items():
            counted = [concept for concept, spans in annotation.mentions for _ in spans]
            for concept in counted + annotation.subjects:
                stated.append(concept_term(name, concept))
                under.append(self._lineage(name, concept))
            implied += [concept_term(name, concept) for concept in annotation.implied]
        return Entry(
            number=document.number,
            id=record.id or "",
            record=record.model_dump_json(exclude_unset=True),
            title=title,
            text=f"{title}\n{abstract}\n{keywords}",
            author=[author.name for author in record.authors],
            venue=[record.venue] if record.venue else [],
            author_name=list(dict.fromkeys(exact(author.name) for author in record.authors)),
            venue_name=[exact(record.venue)] if record.venue else [],
            year=[] if record.year is None else [record.year],
            concept=" ".join(stated),
            under=" ".join(under),
            implied=" ".join(implied),
        )

    def _lineage(self, name: str, concept: int) -> str:
        term = concept_term(name, concept)
        if term not in self._lineages:
            ancestors = self._ontologies[name].ancestors.row(concept).tolist()
            self._lineages[term] = " ".join(concept_term(name, ancestor) for ancestor in ancestors)
        return self._lineages[term]
