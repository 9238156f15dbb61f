"""RDF as publishers write it, which is not always as the standards say."""

import codecs
import json
import re
from contextlib import suppress
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple, parse

from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.namespaces import OWL
from kg_ontologies.repairs import Repairs

MAX_NESTING = 200  # Oxigraph recurses through triple terms and JSON-LD terms, and can overflow its stack
LOCALE_TAG = re.compile(rb"""(?<=["']@)[A-Za-z]{2,3}(?:_[A-Za-z0-9]+)+(?=\s*[,;.\]])""")


def read_rdf(data: bytes, syntax: RdfFormat, repairs: Repairs) -> list[Quad]:
    """All graphs are merged. Blank nodes get fresh names, so that two files share none in a store."""
    if data.startswith(codecs.BOM_UTF8):
        data = data.removeprefix(codecs.BOM_UTF8)
        repairs.note("A byte order mark was removed")
    if data.count(b"<<(") > MAX_NESTING:
        raise TooLargeError(f"it has over {MAX_NESTING} triple terms. Write them as << s p o >>.")
    if syntax == RdfFormat.RDF_XML:
        data = _plain_xml(data)
    if syntax == RdfFormat.JSON_LD:
        _check_json(data)  # and no strict pass, which would drop a faulty triple without a word
    else:
        with suppress(SyntaxError):
            return list(parse(data, syntax, without_named_graphs=True, rename_blank_nodes=True))
    if syntax in (RdfFormat.TRIG, RdfFormat.N_QUADS):
        data = LOCALE_TAG.sub(lambda tag: str(repairs.literal("", tag[0].decode()).language).encode(), data)
    try:
        quads = parse(data, syntax, base_iri=repairs.base, rename_blank_nodes=True, lenient=True)
        return [Quad(*(_mended(term, data, repairs) for term in quad.triple)) for quad in quads]
    except SyntaxError as error:
        name = "Turtle" if syntax == RdfFormat.TRIG else syntax.name
        if syntax == RdfFormat.JSON_LD and re.search("remote context|LoadDocument", error.msg):
            raise InputError(
                "its JSON-LD context is in another file, and nothing is fetched. Paste the context into it."
            ) from error
        raise InputError(f"invalid {name}. {error.msg[:300]}. Correct the file there.") from error


def _mended(term: Any, data: bytes, repairs: Repairs) -> Any:
    if isinstance(term, NamedNode):
        iri = term.value
        if re.search(r"\s<", iri):
            line = data.count(b"\n", 0, data.find(iri.removeprefix(repairs.base).encode())) + 1
            raise InputError(f"the IRI at line {line} is not closed. End it with >.")
        if iri.startswith(repairs.base):
            repairs.note(f"Relative IRIs were resolved against <{repairs.base}>")
        return repairs.iri(iri)
    if isinstance(term, Literal):
        if term.language is not None:
            return repairs.literal(term.value, term.language)
        return Literal(term.value, datatype=repairs.iri(term.datatype.value))
    if isinstance(term, Triple):
        return Triple(*(_mended(part, data, repairs) for part in term))
    return term


def _plain_xml(data: bytes) -> bytes:
    """Well-formed UTF-8 with no entities left.

    Oxigraph expands entities without bound, gives no line numbers, and takes a truncated file for a whole
    one. libxml2 does none of that.
    """
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if re.search(rb"<(!doctype )?html", data[:1024], re.IGNORECASE):
            raise _web_page() from error
        if "amplification" in error.msg:
            raise InputError("its XML entities expand to many times its size. Write them out.") from error
        raise InputError(f"invalid XML. {error.msg[:300]}. Correct the file there.") from error
    if root.tag.rpartition("}")[2].lower() == "html":
        raise _web_page()
    if root.tag == f"{{{OWL}}}Ontology" and root.find(f"{{{OWL}}}Declaration") is not None:
        raise InputError("it is OWL/XML, which is not RDF. Save it as RDF/XML or Turtle.")
    return bytes(etree.tostring(root, encoding="utf-8"))


def _web_page() -> InputError:
    return InputError("it is a web page. Give the RDF file itself, such as the page's download link.")


def _check_json(data: bytes) -> None:
    try:
        json.loads(data, object_hook=_check_context)
    except RecursionError as error:
        raise InputError("its JSON is nested too deeply. Flatten it.") from error
    except ValueError as error:
        raise InputError(f"invalid JSON. {error}. Correct the file there.") from error


def _check_context(node: dict[str, Any]) -> dict[str, Any]:
    """A chain of definitions is no longer than the number of terms that definitions use."""
    contexts = node.get("@context", [])
    for context in contexts if isinstance(contexts, list) else [contexts]:
        if isinstance(context, dict):
            values = [v for d in context.values() for v in (d.values() if isinstance(d, dict) else [d])]
            names = {value for value in values if isinstance(value, str)}
            if len(context.keys() & (names | {name.partition(":")[0] for name in names})) > MAX_NESTING:
                raise TooLargeError(f"its context builds on over {MAX_NESTING} of its own terms. Use Turtle.")
    return node
