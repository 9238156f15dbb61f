"""A text's concepts and its domain, and the zones that users give to concepts."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg_indexing.progress import Progress
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.zone_tags import read_tags, with_tags, write_tag
from kg_ontologies.errors import InputError
from kg_ontologies.ontology import ZONES, Concept
from kg_search.annotations import Annotated, annotate
from kg_search.concepts import resolve
from kg_search.domains import METHODS, Assignment, fitted, rank_domains
from kgserver.collection.base import RecordLike, as_record, served
from kgserver.collection.documents import Documents


@dataclass(frozen=True)
class Assignments:
    total: int
    documents: list[Assignment]


@dataclass(frozen=True)
class ZoneTag(Concept):
    ontology: str
    zone: str


class Annotate(Documents):
    _tagged: tuple[Snapshot, Snapshot] | None = None

    @property
    def snapshot(self) -> Snapshot:
        """With the user's zone tags laid over its ontologies."""
        plain, known = super().snapshot, self._tagged
        if known is None or known[0] is not plain:
            known = self._tagged = plain, with_tags(plain, read_tags(self.corpus))
        return known[1]

    @served
    def annotate(self, record: RecordLike, ontology: str | None = None) -> Annotated:
        """Its stated concepts with spans, weights and zones, and the rest of its perimeter."""
        return annotate(self.snapshot, as_record(record), ontology)

    @served
    def domain(self, record: RecordLike, within: str | None = None, method: str = METHODS[0]) -> Assignment:
        """How well each ontology fits a text; or each SKOS scheme and collection of the ontology `within`."""
        return self._assign([as_record(record)], within, method)[0]

    @served
    def domains(
        self, limit: int = 100, offset: int = 0, within: str | None = None, method: str = METHODS[0]
    ) -> Assignments:
        """As `domain`, for the stored documents in the order of adding."""
        listing = self.documents(limit, offset)
        return Assignments(listing.total, self._assign(listing.documents, within, method))

    def _assign(self, records: Sequence[Record], within: str | None, method: str) -> list[Assignment]:
        ranked = rank_domains(self.snapshot, records, within, method)
        return [
            Assignment(record.id, record.title, found) for record, found in zip(records, ranked, strict=True)
        ]

    @served
    def set_zone(self, concept: str, zone: str | None, ontology: str | None = None) -> None:
        """Tag a concept, and so all beneath it. None takes the tag away."""
        if zone is not None and zone not in ZONES:
            raise InputError(f"There is no zone called {zone!r}. Choose one of: {', '.join(ZONES)}.")
        found, position = resolve(self.snapshot, concept, ontology)
        write_tag(self.corpus, found.iris[position], ZONES.index(zone) if zone else None)

    @served
    def zones(self) -> list[ZoneTag]:
        """The tags that were set here. An ontology may bring more of its own."""
        ontologies = [theme.ontology for theme in self.snapshot.themes.values()]
        return [
            ZoneTag(iri, ontology.labels[ontology.positions[iri]], ontology.name, ZONES[zone])
            for iri, zone in read_tags(self.corpus).items()
            for ontology in ontologies
            if iri in ontology.positions
        ]

    def _complete(self, progress: Progress) -> None:
        snapshot = self.snapshot
        if len(snapshot.themes) > 1:
            progress("Learning which ontology fits", 0, 1)
            fitted(snapshot)
        super()._complete(progress)
