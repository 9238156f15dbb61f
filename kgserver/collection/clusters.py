"""Labelled clusters."""

import numpy as np

from kg_ontologies.errors import InputError
from kg_search.clustering import Method
from kg_search.clustering.tree import Clustering
from kgserver.collection.base import served
from kgserver.collection.search import Search

HITS = 200


class Clusters(Search):
    @served
    def clusters(
        self,
        ids: list[str] | None = None,
        q: str | None = None,
        method: Method = "communities",
        *,
        limit: int = HITS,
        ontology: str | None = None,
        seed: int = 0,
        max_size: int | None = None,
    ) -> Clustering:
        """A labelled tree of these documents, of the best `limit` hits of a search, or of the collection."""
        from kg_search.clustering.selection import cluster_stored

        if ids is not None and q is not None:
            raise InputError(
                "Both ids and a query were given. Give one of them, or neither for all documents."
            )
        snapshot = self.snapshot
        if q is not None:
            ids = [hit.id for hit in self.search(q, limit, facets=False, explain=False).results]
        numbers = (
            snapshot.numbers if ids is None else np.unique(np.array([*map(snapshot.number, ids)], np.int32))
        )
        return cluster_stored(snapshot, numbers, ontology, method, seed, max_size)
