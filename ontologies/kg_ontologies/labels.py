"""What concepts are called, in the collection's language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain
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
        self._distance = cache(partial(_distance, language))
        self._forms = defaultdict(list)
        for node, text, tag in statements.texts(SKOSXL + "literalForm", RDF + "value"):
            self._forms[node].append((text, tag))
        self._labels: dict[str, list[tuple[int, int, str, str]]] = defaultdict(list)
        for rank, predicates in LABELS.items():
            # SKOS declares all its labels sub-properties of rdfs:label, so that one stands alone.
            family = predicates if rank == PLAIN else statements.family(*predicates)
            for node, text, tag in self._texts(*family):
                self._labels[node].append((self._distance(tag), rank, tag, text))
        for labels in self._labels.values():
            labels.sort()

    def has(self, node: str) -> bool:
        return node in self._labels

    def foreign(self, nodes: Iterable[str]) -> list[str]:
        """For each node that has labels, but none in the language, the language of the one shown."""
        best = (self._labels[node][0] for node in nodes if node in self._labels)
        return [tag.partition("-")[0] for distance, _, tag, _ in best if distance]

    def shown(self, node: str) -> str:
        """The best label in the language, else in English, else in any other, else the IRI's words."""
        for _, rank, _, text in self._labels.get(node, ()):
            if rank != HIDDEN:
                return text
        return "(no label)" if is_blank(node) else name_in(node)

    def terms(self, node: str) -> dict[str, bool]:
        """The labels that a text in the language may use, each with whether it is a preferred one."""
        labels = self._labels.get(node)
        if not labels:
            name = name_in(node)
            return {name: True} if any(map(str.isalpha, name)) else {}
        best = labels[0][1]
        terms: dict[str, bool] = {}
        for distance, rank, _, text in labels:
            if not distance and (rank != TITLE or best == TITLE):
                terms.setdefault(text, rank == best < SYNONYM)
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
        return {node: sorted(set(texts)) for node, texts in grouped(code[:2] for code in codes).items()}

    def _texts(self, *predicates: str) -> Iterator[tuple[str, str, str]]:
        """Literals, whether given directly or through a node, as SKOS-XL does."""
        links = self._statements.links(*predicates) if self._forms else ()
        indirect = ((node, *form) for node, label in links for form in self._forms.get(label, ()))
        return chain(self._statements.texts(*predicates), indirect)


def _distance(language: str, tag: str) -> int:
    primary = tag.partition("-")[0]
    return 0 if primary in (language, "", "und", "mul", "zxx") else 1 if primary == "en" else 2
