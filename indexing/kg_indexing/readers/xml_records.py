"""XML, streamed: PubMed, JATS, Atom and OAI-PMH. No DTD is read and no declared entity is expanded."""

from lxml import etree

from kg_indexing.readers.markup import Element, first, text_of
from kg_indexing.readers.source import AS_ONTOLOGY, Items, Source
from kg_indexing.readers.xml_schemas import atom, jats, oai, pubmed
from kg_ontologies.errors import InputError

_OAI = "{http://www.openarchives.org/OAI/2.0/}"
_ATOM = "{http://www.w3.org/2005/Atom}"


def read_xml(source: Source) -> Items:
    source.format = "XML"
    tags = (
        "PubmedArticle",
        "PubmedBookArticle",
        "{*}article",
        f"{_ATOM}entry",
        f"{_OAI}record",
        f"{_OAI}error",
    )
    stream = source.rewound()
    stream.seek(len(source.start) - len(source.start.lstrip()) if source.start.lstrip()[:2] == b"<?" else 0)
    try:
        for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False, no_network=True):
            if next(element.iterancestors(*tags), None) is None:
                yield from _read_element(source, element)
                element.clear()
                while element.getparent() is not None and element.getprevious() is not None:
                    del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not well-formed XML ({error.msg}); mend it or export it again") from None
    if source.format == "XML":
        terms = any(mark in source.head for mark in ("/skos/core#", "/owl#", "<DescriptorRecordSet"))
        remedy = AS_ONTOLOGY if terms else "export it as RIS instead"
        raise InputError(f"its XML has no PubMed, JATS, Atom or OAI-PMH record; {remedy}")


def _read_element(source: Source, element: Element) -> Items:
    line = element.sourceline or 0
    if element.tag == f"{_OAI}error":
        raise InputError(f"the repository answered {element.get('code')}: {text_of(element)}; ask it again")
    if element.tag == f"{_OAI}record":
        source.format = "OAI-PMH"
        if element.find("{*}header[@status='deleted']") is not None:
            source.warn("deleted", f"records marked as deleted were left out, the first on line {line}")
        else:
            yield source.record(line, oai(element) | {"source_id": first(element, "header/identifier")})
    elif element.tag == f"{_ATOM}entry":
        if "/api/errors" in first(element, "id"):
            raise InputError(f"arXiv answered: {first(element, 'summary')}; ask it again")
        source.format = "Atom"
        yield source.record(line, atom(element))
    elif element.tag.startswith("Pubmed"):
        source.format = "PubMed XML"
        yield source.record(line, pubmed(element))
    elif element.find("{*}front") is not None:
        source.format = "JATS"
        yield source.record(line, jats(element))
