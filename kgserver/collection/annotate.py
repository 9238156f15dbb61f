"""Finding the concepts of a text that is not stored."""

from kg_search.annotations import Annotated, annotate
from kgserver.collection.base import Base, RecordLike, as_record, served


class Annotate(Base):
    @served
    def annotate(self, record: RecordLike, ontology: str | None = None) -> Annotated:
        """Its stated concepts with spans and weights, and the rest of its perimeter."""
        return annotate(self.snapshot, as_record(record), ontology)
