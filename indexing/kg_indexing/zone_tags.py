"""The zone tags that users set. They have a graph of their own, so they outlast an ontology's releases."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from pyoxigraph import NamedNode, Quad

from kg_indexing.corpus import Corpus
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.snapshot import Snapshot
from kg_ontologies.axioms import ZONE_TAGS
from kg_ontologies.hierarchy import descendants
from kg_ontologies.namespaces import KG

TAGS = "urn:kgserver:zones"


def read_tags(corpus: Corpus) -> dict[str, int]:
    """A position in `ZONES` for each tagged IRI."""
    found = sorted(corpus.store.pairs(TAGS, KG + "zone"))
    return {concept: ZONE_TAGS.index(zone) for concept, zone in found if zone in ZONE_TAGS}


def write_tag(corpus: Corpus, concept: str, zone: int | None) -> None:
    subject, predicate = NamedNode(concept), NamedNode(KG + "zone")
    with corpus.writing():
        kept = [
            quad
            for quad in corpus.store.quads(TAGS)
            if (quad.subject, quad.predicate) != (subject, predicate)
        ]
        added = [] if zone is None else [Quad(subject, predicate, NamedNode(ZONE_TAGS[zone]))]
        corpus.write_graph(TAGS, kept + added, replace=True)


def with_tags(snapshot: Snapshot, tags: Mapping[str, int]) -> Snapshot:
    if not tags:
        return snapshot
    themes = snapshot.themes.items()
    return replace(
        snapshot, themes={n: replace(t, lexicon=_tagged(t.lexicon, *tags.items())) for n, t in themes}
    )


@lru_cache(16)
def _tagged(lexicon: Lexicon, *tags: tuple[str, int]) -> Lexicon:
    """A tag holds for all beneath its concept. The lowest wins, and any wins over the ontology's own."""
    ontology = lexicon.ontology
    own = {
        int(ontology.successors[ontology.positions[iri]]): zone
        for iri, zone in tags
        if iri in ontology.positions
    }
    zones = ontology.zones.copy()
    for concept in sorted(own.keys() - {-1}, key=lambda concept: (ontology.depths[concept], concept)):
        zones[descendants(ontology, concept)] = own[concept]
    return replace(lexicon, ontology=replace(ontology, zones=zones)) if own else lexicon
