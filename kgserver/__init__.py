"""Semantic search on a knowledge graph. Start with `kgserver.Collection`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg_indexing.records import Record
    from kg_ontologies.errors import KgError
    from kgserver.collection.whole import Collection

__all__ = ["Collection", "KgError", "Record"]

_HOMES = {
    "Collection": "kgserver.collection.whole",
    "KgError": "kg_ontologies.errors",
    "Record": "kg_indexing.records",
}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `kgserver --help` does not wait for them."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(_HOMES[name]), name)
