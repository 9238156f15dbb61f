"""Loading, listing and removing ontologies."""

import hashlib
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from urllib.parse import unquote, urlsplit

from kg_indexing.iris import ONTOLOGY
from kg_indexing.progress import Progress, silent
from kg_indexing.store import statements
from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.ontology import Ontology
from kg_search import release_notes
from kg_search.suggestion.neighbours import indexed
from kgserver.collection.base import Base, served

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
MOST_DOWNLOADED = 2**30
_SUFFIXES = re.compile(r"(\.[a-z][a-z0-9]{0,5})+$", re.IGNORECASE)


@dataclass(frozen=True)
class OntologyInfo:
    name: str
    concepts: int
    """Those that are not deprecated."""
    deprecated: int
    labels: int
    is_a_edges: int
    transversal_edges: int
    graph: str
    indexed: int
    """The documents that people gave a subject of it. Suggestions are learnt from these."""


@dataclass(frozen=True)
class LoadedOntology(OntologyInfo):
    notes: list[str]
    """What was odd or was repaired."""
    replaced: bool
    added: list[str]
    """The concepts that the replaced release lacked."""
    removed: list[str]


def describe(ontology: Ontology, indexed: int = 0) -> OntologyInfo:
    deprecated = int(ontology.deprecated.sum())
    edges = len(ontology.parents.values), len(ontology.related.values) // 2
    name = ontology.name
    return OntologyInfo(
        name, len(ontology) - deprecated, deprecated, len(ontology.terms), *edges, ONTOLOGY + name, indexed
    )


def check_name(name: str, of: str = "an ontology") -> None:
    if not NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name {of}. Give up to 64 letters, digits or `_.-`.")


def fetch(source: str | PathLike[str]) -> tuple[bytes, str]:
    """The content and the name of a file or a URL."""
    if isinstance(source, str) and re.match("https?://", source):
        return _download(source), unquote(urlsplit(source).path.rstrip("/").rpartition("/")[2])
    try:
        return Path(source).read_bytes(), Path(source).name
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}. Check the path.") from None


def _download(url: str) -> bytes:
    import httpx

    content = bytearray()
    accept = {"Accept": "text/turtle, application/rdf+xml, */*;q=0.5"}
    try:
        with httpx.stream("GET", url, headers=accept, follow_redirects=True, timeout=60) as reply:
            if reply.is_error:
                raise InputError(f"{url} answered {reply.status_code} {reply.reason_phrase}. Check the URL.")
            for chunk in reply.iter_bytes():
                content += chunk
                if len(content) > MOST_DOWNLOADED:
                    raise TooLargeError(f"{url} is over 1 GB. Download it, and add the part that you need.")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(f"{url} cannot be fetched: {error}. Download it, and add the file.") from None
    return bytes(content)


class Ontologies(Base):
    def add_ontology(
        self,
        source: str | PathLike[str] | bytes,
        name: str | None = None,
        *,
        filename: str = "",
        progress: Progress = silent,
    ) -> LoadedOntology:
        """Load a file, a URL or a file's content, and apply it to the stored documents.

        It is named after its file by default, and replaces the ontology of that name.
        """
        if not isinstance(source, bytes):
            source, filename = fetch(source)
        name = name or re.sub(r"[^A-Za-z0-9_.]+", "-", _SUFFIXES.sub("", filename)).strip("-_.")[:64]
        return self._add_ontology(source, name, filename, progress)

    @served
    def _add_ontology(
        self, content: bytes, name: str, filename: str, progress: Progress = silent
    ) -> LoadedOntology:
        from kg_ontologies.compiler import compile_ontology
        from kg_ontologies.sources import read_source

        check_name(name)
        progress(f"Loading {name}", 0, 2)
        source = read_source(content, filename or name, base=f"urn:kgserver:concept:{name}/")
        ontology = compile_ontology(name, source.triples, self.corpus.language)
        progress(f"Loading {name}", 1, 2)
        triples = statements(source.triples)
        source.triples.clear()  # as objects they take as much memory as the load that follows
        with self.corpus.writing():
            before = self.snapshot
            self.corpus.put_ontology(ontology, hashlib.sha256(content).hexdigest()[:16], triples, progress)
            after = self.snapshot
        now = release_notes.in_use(ontology)
        earlier = release_notes.in_use(before.themes[name].ontology) if name in before.themes else now
        return LoadedOntology(
            **vars(describe(ontology, len(indexed(after, after.themes[name])))),
            notes=[*source.repairs, *ontology.notes, *release_notes.remarks(before, after, name)],
            replaced=name in before.themes,
            added=sorted(now - earlier),
            removed=sorted(earlier - now),
        )

    @served
    def ontologies(self) -> list[OntologyInfo]:
        snapshot = self.snapshot
        return [describe(theme.ontology, len(indexed(snapshot, theme))) for theme in snapshot.themes.values()]

    @served
    def remove_ontology(self, name: str, progress: Progress = silent) -> None:
        """Its annotations go with it. The subjects that records give by IRI stay."""
        self.corpus.drop_ontology(name, progress)
