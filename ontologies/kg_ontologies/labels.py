"""What concepts are called, in the collection's language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from kg_ontologies.namespaces import DCTERMS, FOAF, RDF, RDFS, SCHEMA, SKOS, SKOSXL
from kg_ontologies.statements import OBO, OBO_IN_OWL, Statements, grouped, is_blank, local_name

TITLES = (DCTERMS + "title", "http://purl.org/dc/elements/1.1/title", FOAF + "name", SCHEMA + "name")
# A broad synonym is left out: a text that uses it need not mean this concept.
SYNONYMS = (
    SKOS + "altLabel",
    SKOSXL + "altLabel",
    OBO_IN_OWL + "hasExactSynonym",
    OBO_IN_OWL + "hasNarrowSynonym",
    OBO_IN_OWL + "hasRelatedSynonym",
    OBO + "IAO_0000118",
)
PREFERRED, PLAIN, TITLE, SYNONYM, HIDDEN = range(5)
LABELS = {
    PREFERRED: (SKOS + "prefLabel", SKOSXL + "prefLabel"),
    PLAIN: (RDFS + "label",),
    TITLE: TITLES,
    SYNONYM: SYNONYMS,
    HIDDEN: (SKOS + "hiddenLabel", SKOSXL + "hiddenLabel"),
}
DEFINITIONS = (
    SKOS + "definition",
    OBO + "IAO_0000115",
    OBO_IN_OWL + "hasDefinition",
    SKOS + "scopeNote",
    DCTERMS + "description",
    RDFS + "comment",
)


def name_in(iri: str) -> str:
    """The words of an IRI's last part.

    >>> name_in("http://example.org/law#Legal_Source"), name_in("http://example.org/NeutronStar")
    ('Legal Source', 'Neutron Star')
    """
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_", " ", unquote(local_name(iri)))
    return " ".join(words.split()) or iri


class Labels:
    def __init__(self, statements: Statements, language: str) -> None:
        self._statements = statements
        self._language = language
        self._forms = defaultdict(list)
        for node, text, tag in statements.texts(SKOSXL + "literalForm", RDF + "value"):
            self._forms[node].append((text, tag))
        self._labels: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
        for rank, predicates in LABELS.items():
            # SKOS declares all its labels sub-properties of rdfs:label, so that one stands alone.
            family = predicates if rank == PLAIN else statements.family(*predicates)
            for node, text, tag in self._texts(*family):
                self._labels[node].append((rank, text, tag))

    def languages(self, nodes: list[str]) -> Counter[str]:
        """How many of the nodes have a label in each language. Untagged labels count under ""."""
        return Counter(
            language
            for node in nodes
            for language in {_primary(tag) for _, _, tag in self._labels.get(node, ())}
        )

    def has(self, node: str) -> bool:
        return node in self._labels

    def speaks(self, node: str, language: str) -> bool:
        """Whether the node has a label in the language, or none at all and so the words of its IRI."""
        labels = self._labels.get(node)
        return not labels or any(_primary(tag) in (language, "") for _, _, tag in labels)

    def shown(self, node: str) -> str:
        """The best label in the language, else in English, else in any other, else the IRI's words."""
        labels = self._labels.get(node)
        if not labels:
            return "(no label)" if is_blank(node) else name_in(node)
        return min((rank == HIDDEN, self._distance(tag), rank, tag, text) for rank, text, tag in labels)[-1]

    def terms(self, node: str, language: str) -> dict[str, bool]:
        """The labels that a text in the language may use, each with whether it is a preferred one."""
        labels = self._labels.get(node)
        if not labels:
            name = name_in(node)
            return {name: True} if any(map(str.isalpha, name)) else {}
        usable = sorted(label for label in labels if _primary(label[2]) in (language, ""))
        terms: dict[str, bool] = {}
        for rank, text, _ in usable:
            if rank != TITLE or usable[0][0] == TITLE:
                terms.setdefault(text, rank == usable[0][0] and rank < SYNONYM)
        return terms

    def definitions(self) -> dict[str, str]:
        best: dict[str, tuple[int, int, str]] = {}
        for rank, predicate in enumerate(DEFINITIONS):
            for node, text, tag in self._texts(predicate):
                candidate = (self._distance(tag), rank, text)
                best[node] = min(candidate, best.get(node, candidate))
        return {node: text for node, (_, _, text) in best.items()}

    def notations(self) -> dict[str, list[str]]:
        codes = self._statements.texts(SKOS + "notation", OBO_IN_OWL + "id")
        return grouped(sorted({(node, text) for node, text, _ in codes}))

    def _texts(self, *predicates: str) -> Iterator[tuple[str, str, str]]:
        """Literals, whether given directly or through a node, as SKOS-XL does."""
        yield from self._statements.texts(*predicates)
        if self._forms:
            for node, label in self._statements.links(*predicates):
                for text, tag in self._forms.get(label, ()):
                    yield node, text, tag

    def _distance(self, tag: str) -> int:
        language = _primary(tag)
        return 0 if language in (self._language, "") else 1 if language == "en" else 2


@lru_cache(maxsize=1024)
def _primary(tag: str) -> str:
    language = tag.partition("-")[0]
    return "" if language in ("und", "mul", "zxx") else language
