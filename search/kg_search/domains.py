"""Which ontology fits a text."""

from collections.abc import Mapping

from kg_indexing.documents import Annotation
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot


def fitting_ontology(snapshot: Snapshot, record: Record, annotations: Mapping[str, Annotation]) -> str:
    return max(annotations, key=lambda name: len(annotations[name].mentions))
