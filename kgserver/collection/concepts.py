"""Looking up, reading and comparing concepts. A concept is given by its IRI, a notation or a label."""

from kg_search.concept_similarity import Method, Similarity, compare_concepts
from kg_search.concepts import Completions, Description, describe_concept, find_concepts, resolve
from kgserver.collection.base import Base, served


class Concepts(Base):
    @served
    def find_concepts(
        self, text: str = "", ontology: str | None = None, limit: int = 10, offset: int = 0
    ) -> Completions:
        """Autocomplete that forgives typing errors. With no text, the top concepts."""
        return find_concepts(self.snapshot, text, ontology, limit, offset)

    @served
    def concept(
        self, concept: str, ontology: str | None = None, limit: int = 10, offset: int = 0
    ) -> Description:
        """With its relations, and a page of its documents."""
        snapshot = self.snapshot
        return describe_concept(snapshot, *resolve(snapshot, concept, ontology), limit, offset)

    @served
    def compare_concepts(
        self,
        a: str | list[str],
        b: str | list[str],
        ontology: str | None = None,
        *,
        measure: str = Method.measure,
        ic: str = Method.ic,
        sets: str = Method.sets,
        alpha: float = Method.alpha,
        beta: float = Method.beta,
    ) -> Similarity:
        """Two concepts or two sets, of one ontology. `Method` lists the names of the measures."""
        a, b = ([side] if isinstance(side, str) else side for side in (a, b))
        return compare_concepts(self.snapshot, a, b, ontology, Method(measure, ic, sets, alpha, beta))
