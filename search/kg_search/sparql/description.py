"""The SPARQL 1.1 Service Description."""

from collections.abc import Iterable

from pyoxigraph import RdfFormat, parse, serialize

from kg_ontologies.namespaces import KG
from kg_search.sparql.messages import FUNCTIONS
from kg_search.sparql.patterns import USAGE
from kg_search.sparql.syntax import named_node

PREFIXES = {
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "formats": "http://www.w3.org/ns/formats/",
}


def describe(endpoint: str, graphs: Iterable[str], format: RdfFormat) -> bytes:
    turtle = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in PREFIXES.items())
    turtle += f"""
        [] a sd:Service ;
            sd:endpoint {named_node(endpoint)} ;
            sd:supportedLanguage sd:SPARQL11Query ;
            sd:feature sd:UnionDefaultGraph, sd:EmptyGraphs ;
            sd:resultFormat formats:SPARQL_Results_JSON, formats:SPARQL_Results_XML,
                formats:SPARQL_Results_CSV, formats:SPARQL_Results_TSV,
                formats:Turtle, formats:N-Triples, formats:RDF_XML, formats:JSON-LD ;
            sd:extensionFunction {", ".join(f"<{KG}{name}>" for name in FUNCTIONS)} ;
            sd:propertyFeature {", ".join(f"<{pattern}>" for pattern in USAGE)} ;
            sd:defaultDataset [
                a sd:Dataset ;
                sd:defaultGraph [ a sd:Graph ] ;
                {"".join(f"sd:namedGraph [ a sd:NamedGraph ; sd:name <{graph}> ] ;" for graph in graphs)}
            ] .
    """
    return serialize(parse(turtle, RdfFormat.TURTLE), format=format, prefixes=PREFIXES) or b""
