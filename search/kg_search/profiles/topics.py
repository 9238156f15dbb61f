"""From a concept to those who work on it, and its course over the years."""

import numpy as np

from kg_indexing.index.queries import EVERYTHING, Query
from kg_indexing.snapshot import Snapshot
from kg_indexing.tasks.mapping import TaskClass
from kg_ontologies.hierarchy import descendants
from kg_ontologies.ontology import Concept, Ontology
from kg_search.concepts import under
from kg_search.profiles.directory import Directory
from kg_search.profiles.results import Experts, Trend, Year


def experts(directory: Directory, ontology: Ontology, concept: int, kind: TaskClass, limit: int) -> Experts:
    """A document weighs the greatest representativity of the concept or one beneath it.

    Where that is a given subject, it weighs at least what the document's best concept does.
    """
    snapshot = directory.snapshot
    numbers = snapshot.index.search(under(ontology, concept), snapshot.size).numbers
    theme, beneath = snapshot.themes[ontology.name], descendants(ontology, concept)
    weighted, subjects = theme.weighted(numbers), theme.subjects(numbers)
    given = np.zeros(len(numbers), bool)
    given[subjects.owners()[np.isin(subjects.values, beneath)]] = True
    owners = weighted.concepts.owners()
    counting = np.isin(weighted.concepts.values, beneath) | given[owners]
    weights = np.zeros(len(numbers))
    np.maximum.at(weights, owners[counting], weighted.weights[counting])
    shares = directory.appearing(kind, numbers.tolist())
    ranked = directory.ties(kind, shares, dict(zip(numbers.tolist(), weights.tolist(), strict=True)), limit)
    return Experts(
        Concept(ontology.iris[concept], ontology.labels[concept]), len(numbers), len(shares), ranked
    )


def trend(snapshot: Snapshot, ontology: Ontology, concept: int) -> Trend:
    query = under(ontology, concept)
    years, total = course(snapshot, query), snapshot.index.count(query)
    named = Concept(ontology.iris[concept], ontology.labels[concept])
    return Trend(named, total, total - sum(year.documents for year in years), years)


def course(snapshot: Snapshot, query: Query) -> list[Year]:
    own, whole = snapshot.index.years(query), snapshot.index.years(EVERYTHING)
    return [Year(year, own.get(year, 0), round(own.get(year, 0) / whole[year], 6)) for year in sorted(whole)]
