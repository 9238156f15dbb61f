"""OBO flat files, versions 1.0 to 1.4, in the OWL that the OBO Foundry publishes for them.

A line at a time: fastobo refuses a whole file for one unknown tag, or for a synonym with no scope.
"""

import re
from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from kg_ontologies.namespaces import OWL, RDF, RDFS
from kg_ontologies.repairs import Repairs
from kg_ontologies.statements import OBO, OBO_IN_OWL

Clauses = list[tuple[str, str]]
Fact = tuple[NamedNode | BlankNode, str, NamedNode | BlankNode | Literal]

KINDS = {"Term": OWL + "Class", "Typedef": OWL + "ObjectProperty"}
TEXTS = {
    "id": OBO_IN_OWL + "id",
    "name": RDFS + "label",
    "def": OBO + "IAO_0000115",
    "comment": RDFS + "comment",
    "namespace": OBO_IN_OWL + "hasOBONamespace",
    "subset": OBO_IN_OWL + "inSubset",
    "xref": OBO_IN_OWL + "hasDbXref",
}
LINKS = {
    "replaced_by": OBO + "IAO_0100001",
    "consider": OBO_IN_OWL + "consider",
    "inverse_of": OWL + "inverseOf",
    "equivalent_to": OWL + "equivalentClass",
    "disjoint_from": OWL + "disjointWith",
}
TRAITS = {
    "is_transitive": OWL + "TransitiveProperty",
    "is_symmetric": OWL + "SymmetricProperty",
    "is_metadata_tag": OWL + "AnnotationProperty",
}
SCOPES = ("EXACT", "NARROW", "BROAD", "RELATED")
QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"(.*)')
TRAILER = re.compile(r"\s\{[\w:/#.-]+\s*=.*|\s!(\s.*)?$")
ESCAPES = {"n": "\n", "t": "\t", "W": " "}


def read_obo(text: str, repairs: Repairs) -> list[Quad]:
    stanzas = _stanzas(text, repairs)
    _, _, header = next(stanzas)
    reader = _Reader(header, repairs)
    facts = list(reader.header())
    for kind, line, clauses in stanzas:
        identifier = next((_plain(value) for tag, value in clauses if tag == "id"), "")
        if kind in KINDS and identifier:
            facts += reader.stanza(kind, reader.node(identifier), clauses)
        else:
            repairs.note("Stanzas that are no term or relation, or have no id, left out", f"line {line}")
    return [Quad(subject, repairs.iri(predicate), target) for subject, predicate, target in facts]


def _stanzas(text: str, repairs: Repairs) -> Iterator[tuple[str, int, Clauses]]:
    """Kind, first line and clauses, starting with the header's."""
    kind, start = "", 1
    clauses: Clauses = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = line.strip()
        if line.startswith("["):
            yield kind, start, clauses
            kind, start, clauses = line[1:].partition("]")[0], number, []
        elif line and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                repairs.note("Lines with no tag, left out", f"line {number}")
            elif value := value.strip():
                clauses.append((tag.strip(), value))
    yield kind, start, clauses


def _plain(value: str) -> str:
    """A value's text, without references, qualifiers or comment."""
    quoted = QUOTED.match(value)
    return _unescaped(quoted[1] if quoted else TRAILER.sub("", value).strip())


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), text) if "\\" in text else text


class _Reader:
    def __init__(self, header: Clauses, repairs: Repairs) -> None:
        self._header = header
        self._repairs = repairs
        name = _plain(dict(header).get("ontology", "")).removesuffix(".obo")
        self._ontology = name if "://" in name else OBO + quote(name) if name else repairs.base
        self._synonym_types = {value.split()[0] for tag, value in header if tag == "synonymtypedef"}
        spaces = (value.split() for tag, value in header if tag == "idspace")
        self._spaces = {words[0]: words[1] for words in spaces if len(words) > 1}

    def node(self, identifier: str) -> NamedNode:
        prefix, colon, local = identifier.partition(":")
        if local.startswith("//"):
            return self._repairs.iri(identifier)
        if not colon:
            return self._repairs.iri(f"{self._ontology}#{identifier}")
        return self._repairs.iri(self._spaces.get(prefix, f"{OBO}{prefix}_") + local)

    def header(self) -> Iterator[Fact]:
        ontology = self._repairs.iri(self._ontology)
        yield ontology, RDF + "type", NamedNode(OWL + "Ontology")
        for tag, value in self._header:
            if tag == "import":
                yield ontology, OWL + "imports", self._repairs.iri(value if ":" in value else OBO + value)
            elif tag == "data-version":
                yield ontology, OWL + "versionInfo", Literal(value)

    def stanza(self, kind: str, node: NamedNode, clauses: Clauses) -> Iterator[Fact]:
        yield node, RDF + "type", self._repairs.iri(KINDS[kind])
        for tag, value in clauses:
            text = _plain(value)
            if not text.strip():
                continue
            if tag in TEXTS:
                yield node, TEXTS[tag], Literal(text.split()[0] if tag == "xref" else text)
            elif tag.endswith("synonym"):
                yield node, f"{OBO_IN_OWL}has{self._scope(tag, value).title()}Synonym", Literal(text)
            elif tag in LINKS:
                yield node, LINKS[tag], self.node(text.split()[0])
            elif tag in ("is_a", "relationship", "intersection_of"):
                yield from self._superclass(kind, node, tag, text.partition("!")[0].split())
            elif tag == "union_of":
                yield self.node(text.split()[0]), RDFS + "subClassOf", node
            elif tag == "alt_id":
                merged = self.node(text.split()[0])
                yield merged, RDF + "type", self._repairs.iri(KINDS[kind])
                yield merged, OWL + "deprecated", Literal(True)
                yield merged, LINKS["replaced_by"], node
            elif tag == "is_obsolete" and text.lower() == "true":
                yield node, OWL + "deprecated", Literal(True)
            elif tag in TRAITS and text.lower() == "true":
                yield node, RDF + "type", NamedNode(TRAITS[tag])

    def _superclass(self, kind: str, node: NamedNode, tag: str, words: list[str]) -> Iterator[Fact]:
        """Of a logical definition, only what it implies is kept: that each part is a superclass."""
        if words and (tag == "is_a" or (tag == "intersection_of" and len(words) == 1)):
            yield node, RDFS + ("subClassOf" if kind == "Term" else "subPropertyOf"), self.node(words[0])
        elif len(words) > 1 and kind == "Term":
            restriction = BlankNode()
            yield node, RDFS + "subClassOf", restriction
            yield restriction, RDF + "type", NamedNode(OWL + "Restriction")
            yield restriction, OWL + "onProperty", self.node(words[0])
            yield restriction, OWL + "someValuesFrom", self.node(words[1])

    def _scope(self, tag: str, value: str) -> str:
        quoted = QUOTED.match(value)
        words = re.split(r"[\[{!]", quoted[2])[0].split() if quoted else []
        for word in set(words).difference(SCOPES, self._synonym_types):
            self._repairs.note("Undeclared synonym types, ignored", word)
        return next((word for word in [*words, tag.split("_")[0].upper()] if word in SCOPES), "RELATED")
