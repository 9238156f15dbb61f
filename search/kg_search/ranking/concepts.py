from functools import lru_cache

from kg_ontologies.measures import Measure
from kg_ontologies.ontology import Ontology

IMPLIED = 0.5


@lru_cache(maxsize=16)
def measure(ontology: Ontology) -> Measure:
    return Measure(ontology)
