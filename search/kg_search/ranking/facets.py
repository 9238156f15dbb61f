"""How the documents that match divide by concept, year, author and venue."""

from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg_indexing.index.queries import Query
from kg_indexing.snapshot import Snapshot
from kg_ontologies.arrays import Ints
from kg_search.ranking.bylines import Bylines
from kg_search.ranking.concepts import measure
from kg_search.ranking.postings import Postings, add_up, lineages, tally
from kg_search.ranking.results import Facet

CONCEPTS, NAMES = 20, 10
BLOCK = 256


class Catalogue:
    """What facets are counted on. It is made at the first call, and then follows the snapshots."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._bylines: Bylines | None = None
        self._postings: Postings | None = None

    def count(self, snapshot: Snapshot, query: Query) -> "Counts":
        return Counts(snapshot, *self._at(snapshot), query)

    def follow(self, snapshot: Snapshot) -> None:
        """Catch up now, so that the next search need not. One that nobody has asked stays unmade."""
        if self._bylines:
            self._at(snapshot)

    def _at(self, snapshot: Snapshot) -> tuple[Bylines, Postings]:
        with self._lock:
            self._bylines = (self._bylines or Bylines.saved(snapshot)).at(snapshot)
            if not (self._postings and self._postings.serve(snapshot)):
                self._postings = None  # so that two are not in memory at once
                self._postings = Postings(snapshot, self._bylines)
            return self._bylines, self._postings


class Counts:
    def __init__(self, snapshot: Snapshot, bylines: Bylines, postings: Postings, query: Query) -> None:
        self._snapshot, self._bylines, self._postings = snapshot, bylines, postings
        self._values = {field: np.zeros(len(each.names), np.int32) for field, each in bylines.names.items()}
        self.total = 0
        numbers, recent = postings.matching(snapshot, query)
        self._concepts = {
            name: tally(each.lineages, numbers, len(each.frequencies))
            for name, each in postings.concepts.items()
        }
        self._add_bylines(numbers)
        self.add(recent)

    def add(self, numbers: Ints) -> None:
        """Documents that are not counted yet."""
        if len(numbers):
            self._add_bylines(numbers)
            for name, counts in self._concepts.items():
                np.add.at(counts, lineages(self._snapshot.themes[name], numbers).values, 1)

    def _add_bylines(self, numbers: Ints) -> None:
        self.total += len(numbers)
        add_up(self._bylines.authors.bounds, self._bylines.authors.entries, numbers, self._values["author"])
        for field, column in self._bylines.columns.items():
            self._values[field] += np.bincount(column.take(numbers), minlength=len(self._values[field]))

    def facets(self) -> dict[str, list[Facet]]:
        years = sorted(self._commonest("year", len(self._values["year"])), key=lambda pair: -int(pair[0]))
        facets = {"concept": self._informative(), "year": [Facet(y, y, n, f"year:{y}") for y, n in years]}
        for field in ("author", "venue"):
            counted = sorted(self._commonest(field, NAMES), key=lambda pair: (-pair[1], pair[0]))
            facets[field] = [Facet(name, name, count, f'{field}="{name}"') for name, count in counted]
        return facets

    def _commonest(self, field: str, limit: int) -> list[tuple[str, int]]:
        counts, names = self._values[field], self._bylines.names[field].names
        ids = _greatest(counts[1:], limit) + 1  # the first is the empty name
        return [(names[id], count) for id, count in zip(ids.tolist(), counts[ids].tolist(), strict=True)]

    def _informative(self) -> list[Facet]:
        """A concept counts its narrower ones' documents. The top of the hierarchy would always win that
        count, so those shown are the informative ones that these documents have more than others."""
        found: list[tuple[float, Facet]] = []
        for name, counts in self._concepts.items():
            theme, had = self._snapshot.themes[name], np.flatnonzero(counts > 0)
            ontology, count = theme.ontology, counts[had]
            share = count / np.maximum(self._postings.concepts[name].frequencies[had], count)
            information = theme.lexicon.salience[had] * (0.1 + measure(ontology).ic[had])
            worth = count * share * information * ~ontology.structural[had]
            best = _greatest(worth, CONCEPTS)
            for concept, n, value in zip(*(each[best].tolist() for each in (had, count, worth)), strict=True):
                iri = ontology.iris[concept]
                found.append((value, Facet(iri, ontology.labels[concept], n, f'concept:"{iri}"')))
        found.sort(key=lambda pair: -pair[0])
        return sorted((facet for _, facet in found[:CONCEPTS]), key=lambda facet: -facet.count)


def _greatest(values: NDArray[Any], limit: int) -> Ints:
    """Where the greatest positive values are. Each is at least as great as the best of `limit` blocks are."""
    tops = np.sort(np.maximum.reduceat(values, np.arange(0, len(values), BLOCK)))
    bar = tops[-limit] if 0 < limit <= len(tops) else 0
    places = np.flatnonzero(values >= bar if bar else values > 0)
    return places[np.argsort(-values[places], kind="stable")[:limit]].astype(np.int32)
