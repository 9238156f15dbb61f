"""A tree of clusters as an outline, a table, in Newick, and as SKOS."""

from collections.abc import Iterator

import pyoxigraph

from kg_indexing.iris import document_iri
from kg_indexing.learning.skos import concept_iri, scheme_turtle, skos
from kg_indexing.learning.thesaurus import Entry
from kg_indexing.spreadsheets import to_csv
from kg_ontologies.namespaces import DCTERMS
from kg_search.clustering.tree import Cluster, Clustering, Leaf

SCHEME = "clusters"


def as_file(found: Clustering, format: str) -> tuple[str, str]:
    """Its text in `csv`, `newick` or `skos`, and the media type."""
    if format == "csv":
        return to_csv(["cluster", "name", "path", "id", "source_id", "title"], _rows(found.tree)), "text/csv"
    if format == "newick":
        return newick(found.tree), "text/plain"
    return skos_turtle(found.tree, found.language), "text/turtle"


def _rows(cluster: Cluster, key: str = "c", path: tuple[str, ...] = ()) -> Iterator[list[object]]:
    for i, child in enumerate(cluster.children, 1):
        if isinstance(child, Cluster):
            yield from _rows(child, f"{key}.{i}", (*path, child.name))
        else:
            name = path[-1] if path else ""
            yield [key if path else "", name, " > ".join(path), child.id, child.source_id, child.title]


def outline(cluster: Cluster, depth: int, documents: int) -> Iterator[str]:
    """Down to `depth` levels, with at most `documents` titles in each cluster."""
    extra = [word for word in cluster.words if word.casefold() not in cluster.name.casefold()]
    yield f"{cluster.name} ({cluster.size:,})" + (f": {', '.join(extra)}" if extra else "")
    if depth:
        for child in cluster.children:
            if isinstance(child, Cluster):
                yield from (f"    {line}" for line in outline(child, depth - 1, documents))
        leaves = [child for child in cluster.children if isinstance(child, Leaf)]
        yield from (" ".join([f"    - [{leaf.id}]", *leaf.title.split()]) for leaf in leaves[:documents])
        if 0 < documents < len(leaves):
            yield f"    - and {len(leaves) - documents:,} more"


def newick(tree: Cluster) -> str:
    return _subtree(tree) + ";\n"


def _subtree(node: Cluster | Leaf) -> str:
    if isinstance(node, Leaf):
        return _quoted(node.id)
    return (f"({','.join(map(_subtree, node.children))})" if node.children else "") + _quoted(node.name)


def _quoted(name: str) -> str:
    """An underscore too needs quotes, or it is read as a space."""
    return name if name.isalnum() else "'" + name.replace("'", "''") + "'"


def skos_turtle(tree: Cluster, language: str) -> str:
    """A concept for each cluster, which is the `dcterms:subject` of the documents directly in it."""
    entries, links = [], []
    subject = pyoxigraph.NamedNode(DCTERMS + "subject")
    waiting = [(tree, "cluster", list[str]())]
    for cluster, key, broader in waiting:
        iri = concept_iri(SCHEME, key)
        entries.append(Entry(iri, cluster.name, [], broader, [], cluster.size, cluster.words))
        links += [skos(iri, "relatedMatch", concept.iri) for concept in cluster.label]
        for i, child in enumerate(cluster.children, 1):
            if isinstance(child, Cluster):
                waiting.append((child, f"{key}_{i}", [iri]))
            else:
                document = pyoxigraph.NamedNode(document_iri(child.id))
                links.append(pyoxigraph.Triple(document, subject, pyoxigraph.NamedNode(iri)))
    return scheme_turtle(SCHEME, language, entries, links)
