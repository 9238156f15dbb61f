"""Judging an ontology against the collection."""

from os import PathLike
from pathlib import Path

from kg_indexing.extraction.lexicon import Lexicon
from kg_search.fit import OntologyFit, ontology_fit
from kg_search.paging import check_page
from kgserver.collection.base import served
from kgserver.collection.ontologies import NAME, Ontologies, fetch


class Fit(Ontologies):
    def fit_ontology(
        self, source: str | PathLike[str] | bytes | None = None, limit: int = 20, *, filename: str = ""
    ) -> OntologyFit:
        """How well an ontology covers the documents, and the frequent phrases that it lacks.

        `source` is the name of a loaded ontology, or a file, a URL or a file's content, which is not kept.
        """
        check_page(limit)
        if source is None or (isinstance(source, str) and self._means_loaded(source)):
            return self.fit_loaded_ontology(source, limit)
        if not isinstance(source, bytes):
            source, filename = fetch(source)
        return self._fit_file(source, filename, limit)

    def _means_loaded(self, source: str) -> bool:
        """A bare word that is no file is taken for a name too, so that the error lists the right ones."""
        bare = NAME.fullmatch(source) and "." not in source and not Path(source).exists()
        return bool(bare) or any(each.name == source for each in self.ontologies())

    @served
    def fit_loaded_ontology(self, name: str | None, limit: int) -> OntologyFit:
        """As `fit_ontology`, for a name that must never be read as a path."""
        snapshot = self.snapshot
        return ontology_fit(snapshot, snapshot.theme(name).lexicon, limit)

    @served
    def _fit_file(self, content: bytes, filename: str, limit: int) -> OntologyFit:
        from kg_ontologies.compiler import compile_ontology
        from kg_ontologies.sources import read_source

        snapshot, name = self.snapshot, filename or "upload"
        ontology = compile_ontology(name, read_source(content, name).triples, snapshot.language)
        return ontology_fit(snapshot, Lexicon.build(ontology), limit)
