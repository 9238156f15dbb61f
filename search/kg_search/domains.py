"""Which ontology fits a text, or which SKOS scheme or collection inside one (Iltache et al., 3.1)."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kg_indexing.documents import Annotation
from kg_indexing.extraction.mentions import Mention
from kg_indexing.files import Arrays
from kg_indexing.records import TEXT_FIELDS, Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.errors import InputError
from kg_search.terminology import stem_counts

METHODS = ("labels", "cooccurrence")
"""The default, and the paper's rule."""
MOST_SHOWN = 20
PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class Domain:
    ontology: str
    group: str | None
    """The IRI of a scheme or a collection, or None for the whole ontology."""
    label: str
    score: float
    """Its share: the scores of all domains sum to 1."""


@dataclass(frozen=True)
class Assignment:
    id: str | None
    title: str
    domains: list[Domain]
    """The best first."""


def rank_domains(
    snapshot: Snapshot, records: Sequence[Record], within: str | None = None, method: str = "labels"
) -> list[list[Domain]]:
    """For each record, the ontologies from the best fit down; or the groups of the ontology `within`."""
    if method not in METHODS:
        raise InputError(f"There is no method called {method!r}. Choose one of: {', '.join(METHODS)}.")
    domains = [Domain(name, None, name, 0) for name in snapshot.themes]
    if within:
        domains = [
            Domain(within, group.iri, group.label, 0) for group in snapshot.theme(within).ontology.groups
        ]
        if not domains:
            raise InputError(
                f"{within} has no SKOS scheme or collection. Add some, or compare whole ontologies."
            )
    if len(domains) < 2 or not records:
        scores = np.ones((len(records), len(domains)), np.float32)
    elif method == "labels":
        from kg_search import domain_model

        texts = [stem_counts(record, snapshot.language) for record in records]
        scores = domain_model.scores(snapshot, fitted(snapshot, within), texts)
    else:
        annotated = zip(records, snapshot.analyser.annotate(records), strict=True)
        scores = np.array([_cooccurrence(snapshot, *each, within) for each in annotated], np.float32) + 1e-9
        scores /= scores.sum(axis=1, keepdims=True)
    return [
        [
            replace(domains[i], score=round(float(row[i]), 6))
            for i in np.argsort(-row, kind="stable")[:MOST_SHOWN]
        ]
        for row in scores
    ]


def fitting_ontology(ranked: Sequence[Domain], annotations: Mapping[str, Annotation]) -> str:
    """The best one in which the text has any concept."""
    return max(ranked, key=lambda domain: bool(annotations[domain.ontology].mentions)).ontology


def fitted(snapshot: Snapshot, within: str | None = None) -> Arrays:
    from kg_search import domain_model

    def fit() -> Arrays:
        if within:
            ontology = snapshot.theme(within).ontology
            groups = ontology.group_members
            return domain_model.fit(snapshot, [(ontology, groups.row(i)) for i in range(groups.size)])
        ontologies = [theme.ontology for theme in snapshot.themes.values()]
        return domain_model.fit(
            snapshot, [(each, np.arange(len(each), dtype=np.int32)) for each in ontologies]
        )

    return snapshot.models.get(f"domains-{within}" if within else "domains", fit)


def _cooccurrence(
    snapshot: Snapshot, record: Record, annotations: Mapping[str, Annotation], within: str | None
) -> list[int]:
    if not within:
        return [_matrix_sum(record, annotations[name].mentions) for name in snapshot.themes]
    groups = _projected(snapshot.theme(within), record, annotations[within].mentions)
    return [_matrix_sum(record, mentions) for mentions in groups]


def _projected(theme: Theme, record: Record, mentions: Sequence[Mention]) -> list[list[Mention]]:
    """For each group, the mentions that have some meaning in it."""
    members, texts = theme.ontology.group_members, dict(zip(TEXT_FIELDS, record.texts, strict=True))
    meanings = defaultdict(list)
    for mention in mentions:
        field, start, end = mention.spans[0]
        for concept in {mention.concept, *theme.lexicon.meanings(texts[field][start:end])}:
            meanings[concept].append(mention)
    found = np.flatnonzero(np.isin(members.values, list(meanings)))
    groups: list[dict[Mention, None]] = [{} for _ in range(members.size)]
    for entry, group in zip(found, members.starts.searchsorted(found, "right") - 1, strict=True):
        groups[group].update(dict.fromkeys(meanings[members.values[entry]]))
    return [list(group) for group in groups]


def _matrix_sum(record: Record, mentions: Sequence[Mention]) -> int:
    """The paper's equation 2: 1 for each concept, and 1 for each ordered pair in each paragraph."""
    breaks = [found.start() for found in PARAGRAPH_BREAK.finditer(record.abstract)]
    paragraphs = defaultdict(set)
    for concept, spans in mentions:
        for field, start, _ in spans:
            paragraphs[field, bisect(breaks, start) if field == "abstract" else 0].add(concept)
    return len(mentions) + sum(len(concepts) * (len(concepts) - 1) for concepts in paragraphs.values())
