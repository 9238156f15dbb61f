"""The documents with their subjects as they stand now, in the forms that catalogues and spreadsheets take."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from kg_indexing.corpus import Corpus
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.spreadsheets import FOR_EXCEL, to_csv
from kg_indexing.workers import batched
from kg_ontologies.ontology import Concept

_RIS_TAGS = {
    **{"source_id": "ID", "title": "TI", "authors": "AU", "year": "PY", "venue": "T2", "volume": "VL"},
    **{"issue": "IS", "pages": "SP", "doi": "DO", "url": "UR", "abstract": "AB", "keywords": "KW"},
}
COLUMNS = ("id", *_RIS_TAGS, "subject_labels", "subjects")


def subjects_of(snapshot: Snapshot, number: int, record: Record) -> list[Concept]:
    """Given by IRI, by a keyword or in a review. One that no loaded ontology has is labelled by its IRI."""
    themes, numbers = snapshot.themes.values(), np.array([number], np.int32)
    known = (theme.ontology.concept(c) for theme in themes for c in theme.subjects(numbers).values.tolist())
    others = [iri for iri in record.given_subjects if not any(iri in t.ontology.positions for t in themes)]
    once = {concept.iri: concept for concept in known}
    return sorted(once.values(), key=lambda c: c.label.casefold()) + [Concept(iri, iri) for iri in others]


def write_csv(corpus: Corpus, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(FOR_EXCEL + to_csv(COLUMNS, []))
        for entries in batched(_entries(corpus.snapshot), 1000):
            first, *rest = ([_cell(entry.get(name)) for name in COLUMNS] for entry in entries)
            file.write(to_csv(first, rest))


def write_ris(corpus: Corpus, path: Path) -> None:
    """The subjects' labels join the keywords."""
    with path.open("w", encoding="utf-8", newline="\r\n") as file:
        for entry in _entries(corpus.snapshot):
            terms = {term.casefold(): term for term in entry["keywords"] + entry["subject_labels"]}
            entry |= {"source_id": entry.get("source_id") or entry["id"], "keywords": list(terms.values())}
            file.write(f"TY  - {'JOUR' if entry['venue'] else 'GEN'}\n")
            for name, tag in _RIS_TAGS.items():
                for value in held if isinstance(held := entry.get(name), list) else [held]:
                    if value:
                        file.write(f"{tag}  - {' '.join(str(value).split())}\n")
            file.write("ER  - \n\n")


def _entries(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    for number, record in zip(snapshot.numbers.tolist(), snapshot.stream(), strict=True):
        subjects = subjects_of(snapshot, number, record)
        yield dict(record) | {
            "authors": [author.name for author in record.authors],
            "keywords": _standing_terms(snapshot, record, subjects),
            "subject_labels": [subject.label for subject in subjects if subject.label != subject.iri],
            "subjects": [subject.iri for subject in subjects],
        }


def _standing_terms(snapshot: Snapshot, record: Record, subjects: list[Concept]) -> list[str]:
    """The keywords and headings, but for those that name a subject which a reviewer took away."""
    if not record.reviews:
        return record.index_terms
    held = {subject.iri for subject in subjects}

    def rejected(term: str) -> bool:
        meanings = ((theme.ontology, theme.lexicon.meanings(term)) for theme in snapshot.themes.values())
        return any(len(named) == 1 and ontology.iris[named[0]] not in held for ontology, named in meanings)

    return [term for term in record.index_terms if not rejected(term)]


def _cell(value: object) -> Any:
    return "; ".join(map(str, value)) if isinstance(value, list) else value
