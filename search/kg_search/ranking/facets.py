"""How the documents that match divide by concept, year, author and venue."""

from kg_indexing.index.queries import Query
from kg_indexing.snapshot import Snapshot
from kg_search.ranking.concepts import measure
from kg_search.ranking.ranker import MOST_YEARS
from kg_search.ranking.results import Facet

CONCEPTS, NAMES = 20, 10
CONCEPTS_COUNTED = 400


def count_facets(snapshot: Snapshot, matching: Query) -> dict[str, list[Facet]]:
    counts = snapshot.index.counts
    years = sorted(counts("year", matching, MOST_YEARS), key=lambda pair: -int(pair[0]))
    facets = {
        "concept": _concepts(snapshot, counts("under", matching, CONCEPTS_COUNTED)),
        "year": [Facet(year, year, count, f"year:{year}") for year, count in years],
    }
    for field in ("author", "venue"):
        names = counts(f"{field}_name", matching, NAMES)
        facets[field] = [Facet(name, name, count, f'{field}="{name}"') for name, count in names if name]
    return facets


def _concepts(snapshot: Snapshot, counted: list[tuple[str, int]]) -> list[Facet]:
    """A concept counts its narrower ones' documents. The top of the hierarchy would always win that count,
    so those shown are the informative ones that these documents have more than others."""
    worth = {}
    for term, count in counted:
        name, _, position = term.rpartition(":")
        theme, concept = snapshot.themes[name], int(position)
        ontology = theme.ontology
        if not ontology.structural[concept]:
            iri = ontology.iris[concept]
            facet = Facet(iri, ontology.labels[concept], count, f'concept:"{iri}"')
            share = count / max(snapshot.index.frequency("under", term), count)
            information = theme.lexicon.salience[concept] * (0.1 + measure(ontology).ic[concept])
            worth[facet] = count * share * information
    return sorted(sorted(worth, key=lambda facet: -worth[facet])[:CONCEPTS], key=lambda facet: -facet.count)
