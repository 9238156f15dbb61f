"""NLM's file of MeSH descriptors, descYYYY.xml, as SKOS under the IRIs of MeSH RDF."""

import io
from collections.abc import Iterator

from lxml import etree
from pyoxigraph import Literal, NamedNode, Quad

from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import RDF, SKOS

MESH = "http://id.nlm.nih.gov/mesh/"
_TEXTS = {
    "prefLabel": "DescriptorName/String",
    "altLabel": "ConceptList/Concept/TermList/Term[@IsPermutedTermYN='N'][@RecordPreferredTermYN='N']/String",
    "definition": "ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote",
}
_RELATED = "SeeRelatedList/SeeRelatedDescriptor/DescriptorReferredTo/DescriptorUI"


def read_mesh(data: bytes) -> list[Quad]:
    """A descriptor is narrower than those whose tree number is one step shorter than one of its own."""
    quads = []
    places: dict[str, NamedNode] = {}
    for record in _descriptors(data):
        id = "".join(_found(record, "DescriptorUI"))
        node, numbers = _node(id), _found(record, "TreeNumberList/TreeNumber")
        places |= dict.fromkeys(numbers, node)
        quads.append(Quad(node, NamedNode(RDF + "type"), NamedNode(SKOS + "Concept")))
        quads += (Quad(node, NamedNode(SKOS + "notation"), Literal(code)) for code in [id, *numbers])
        quads += (Quad(node, NamedNode(SKOS + "related"), _node(id)) for id in _found(record, _RELATED))
        for name, path in _TEXTS.items():
            quads += (
                Quad(node, NamedNode(SKOS + name), Literal(t, language="en")) for t in _found(record, path)
            )
    for number, node in places.items():
        if parent := places.get(number.rpartition(".")[0]):
            quads.append(Quad(node, NamedNode(SKOS + "broader"), parent))
    return quads


def _descriptors(data: bytes) -> Iterator[etree._Element]:
    stream = io.BytesIO(data.lstrip())
    try:
        for _, record in etree.iterparse(
            stream, tag="DescriptorRecord", resolve_entities=False, no_network=True
        ):
            yield record
            record.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(f"invalid XML. {error.msg[:300]}. Download it again.") from error


def _found(record: etree._Element, path: str) -> list[str]:
    return [text for element in record.iterfind(path) if (text := " ".join((element.text or "").split()))]


def _node(id: str) -> NamedNode:
    if not (id.isascii() and id.isalnum()):
        raise InputError(f"a descriptor has the id {id!r:.60}. Give one such as D000005.")
    return NamedNode(MESH + id)
