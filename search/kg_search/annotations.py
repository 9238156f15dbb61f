"""A text's concepts as users see them: stated with their spans and weights, or implied."""

from dataclasses import dataclass

from kg_indexing.documents import Annotation
from kg_indexing.iris import document_iri
from kg_indexing.records import TEXT_FIELDS, Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_indexing.zones import Usage, concept_zones, usage, uses
from kg_ontologies.ontology import ZONES, Concept
from kg_ontologies.perimeter import implied
from kg_search.domains import Domain, fitting_ontology, rank_domains

IMPLIED_SHARE = 0.5
"""An implied concept weighs at most this share of the lightest stated one."""


@dataclass(frozen=True)
class Passage:
    """Offsets into a field of the record as it was given. Keywords are joined by "; "."""

    field: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Implied(Concept):
    ontology: str
    weight: float


@dataclass(frozen=True)
class Stated(Implied):
    zone: str
    spans: list[Passage]


@dataclass(frozen=True)
class Annotated:
    ontology: str | None
    concepts: list[Stated]
    implied: list[Implied]
    """The rest of the semantic perimeter."""
    ontology_scores: list[Domain]
    """How well each ontology fits the text, the best first."""


class Document(Record):
    """A stored record, with its concepts in every ontology."""

    iri: str
    concepts: list[Stated]
    implied: list[Implied]
    ontology_scores: list[Domain]


def annotate(snapshot: Snapshot, record: Record, ontology: str | None = None) -> Annotated:
    """In the named ontology, or in the one that fits the text best."""
    if not (ontology or snapshot.themes):
        return Annotated(None, [], [], [])
    (annotations,), (ranked,) = snapshot.analyser.annotate([record]), rank_domains(snapshot, [record])
    theme = snapshot.theme(ontology or fitting_ontology(ranked, annotations))
    name = theme.ontology.name
    return Annotated(
        name, *_shown(theme, record, annotations[name], usage(record, snapshot.language)), ranked
    )


def describe(snapshot: Snapshot, number: int) -> Document:
    (record,) = snapshot.records([number])
    (annotations,) = snapshot.analyser.annotate([record])
    text = usage(record, snapshot.language)
    results = [_shown(theme, record, annotations[name], text) for name, theme in snapshot.themes.items()]
    record = filled(record)
    found = {
        "iri": document_iri(record.id or ""),
        "concepts": [concept for stated, _ in results for concept in stated],
        "implied": [concept for _, others in results for concept in others],
        "ontology_scores": rank_domains(snapshot, [record])[0],
    }
    return Document.model_construct(record.model_fields_set | set(found), **dict(record) | found)


def filled(record: Record) -> Record:
    """With every standard field set, so that its JSON shows the empty ones too."""
    return record.model_copy(update={f: getattr(record, f) for f in Record.model_fields if f != "reviews"})


def _shown(
    theme: Theme, record: Record, annotation: Annotation, text: Usage
) -> tuple[list[Stated], list[Implied]]:
    ontology, texts = theme.ontology, dict(zip(TEXT_FIELDS, record.texts, strict=True))
    weighted = theme.weigh([annotation])
    zones = concept_zones(ontology, uses(ontology, weighted.concepts.values, text))
    stated = [
        Stated(
            ontology.iris[concept],
            ontology.labels[concept],
            ontology.name,
            weight,
            ZONES[zones[concept]],
            [Passage(field, start, end, texts[field][start:end]) for field, start, end in spans],
        )
        for (concept, spans), weight in zip(annotation.mentions, weighted.weights.tolist(), strict=True)
    ]
    links, weights = implied(ontology, weighted.concepts)
    least = IMPLIED_SHARE * min((concept.weight for concept in stated), default=0)
    others = [
        Implied(ontology.iris[concept], ontology.labels[concept], ontology.name, weight * least)
        for concept, weight in zip(links.values.tolist(), weights.tolist(), strict=True)
    ]
    return sorted(stated, key=lambda c: -c.weight), sorted(others, key=lambda c: -c.weight)
