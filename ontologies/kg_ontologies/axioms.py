"""What SKOS, RDFS and OWL statements say: which nodes are concepts, and how they are linked."""

from collections.abc import Iterator

from kg_ontologies.namespaces import DCTERMS, KG, OWL, PROV, RDF, RDFS, SKOS, SKOSXL, XSD
from kg_ontologies.statements import OBO, OBO_IN_OWL, Statements, grouped, is_blank, reach

IS_A = RDFS + "subClassOf"
RELATED = SKOS + "related"
BUILT_IN = (RDF, RDFS, OWL, XSD, SKOS, SKOSXL)
BOOKKEEPING = (*BUILT_IN, DCTERMS, PROV, OBO_IN_OWL, OBO + "IAO_0100001", "http://purl.org/dc/elements/1.1/")
MEANINGFUL = {RELATED, *(DCTERMS + name for name in ("hasPart", "isPartOf", "relation", "requires"))}
GROUPS = (SKOS + "ConceptScheme", SKOS + "Collection", SKOS + "OrderedCollection")
CSO = "http://cso.kmi.open.ac.uk/schema/cso#"
"""The Computer Science Ontology has its own property for narrower topics, and a topic for each synonym."""
ZONE_TAGS = (KG + "Context", KG + "Contribution", KG + "ApplicationDomain")


class Axioms:
    """`is_a` holds (narrower, broader) pairs and `links` (source, property, target) triples, of any nodes."""

    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._first = dict(statements.links(RDF + "first"))
        self._rest = dict(statements.links(RDF + "rest"))
        self._intersections = dict(statements.links(OWL + "intersectionOf"))
        self._restrictions = self._existential_restrictions()
        up = statements.family(SKOS + "broader", SKOS + "broadMatch")
        down = statements.family(SKOS + "narrower", SKOS + "narrowMatch", CSO + "superTopicOf")
        up, down = up | self._inverses(down), down | self._inverses(up)
        self._broader = {*statements.links(*up), *((low, high) for high, low in statements.links(*down))}
        self._variants = {a: b for a, b in statements.links(CSO + "preferentialEquivalent") if a != b}
        if self._variants:
            main = self._variants.get
            self._broader = {(main(low, low), main(high, high)) for low, high in self._broader}
        self.is_a = set(self._broader)
        self.links = {
            (source, predicate, target)
            for predicate in self._transversal() - up - down
            for source, target in statements.links(predicate)
        }
        for source, predicate, target in self._class_axioms():
            if predicate == IS_A or predicate in up:
                self.is_a.add((source, target))
            else:
                self.links.add((source, predicate, target))
        self.transitive = self._properties(OWL + "TransitiveProperty") | {OWL + "equivalentClass"}
        self.symmetric = self._properties(OWL + "SymmetricProperty") | {OWL + "equivalentClass", RELATED}

    def concepts(self) -> set[str]:
        """SKOS concepts, and classes unless they are the few that describe a thesaurus itself."""
        statements = self._statements
        subclasses = list(statements.links(IS_A))
        kinds = reach([SKOS + "Concept"], grouped((high, low) for low, high in subclasses))
        skos = statements.instances(*kinds, CSO + "Topic")
        classes = statements.instances(OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass")
        typed = statements.subjects(RDF + "type")
        # With types, a node that the file only points to belongs to another ontology. Without, it is ours.
        ends = {node for pair in self._broader for node in pair}
        class_ends = {node for pair in subclasses for node in pair}
        if skos or classes:
            if undeclared := (ends | class_ends) - skos - classes:
                described = statements.subjects(*statements.predicates) & undeclared
                ends, class_ends = ends & described, class_ends & described
            else:
                ends = class_ends = set()
        labelled = statements.subjects(SKOS + "prefLabel", SKOSXL + "prefLabel", RELATED) - typed
        skos |= (ends | labelled) - statements.instances(*GROUPS) - classes - class_ends
        classes = {node for node in (classes | class_ends) - kinds if not is_blank(node)}
        found = skos if len(skos) > len(classes) else skos | classes
        return {node for node in found if not node.startswith(BUILT_IN) and node not in ZONE_TAGS}

    def deprecated(self) -> set[str]:
        statements = self._statements
        flagged = statements.flagged(*statements.named("deprecated", "is_obsolete"))
        obsolete = {low for low, high in self.is_a if high == OBO_IN_OWL + "ObsoleteClass"}
        return flagged | obsolete | statements.instances(OWL + "DeprecatedClass") | self._variants.keys()

    def replacements(self) -> dict[str, list[str]]:
        statements = self._statements
        predicates = statements.named("isReplacedBy", "replacedBy", "replaced_by", "IAO_0100001")
        written = [
            (old, text if "://" in text else OBO + text.replace(":", "_"))
            for old, text, _ in statements.texts(*predicates)
        ]
        replaces = [(old, new) for new, old in statements.links(DCTERMS + "replaces")]
        return grouped([*statements.links(*predicates), *written, *replaces, *self._variants.items()])

    def groups(self) -> dict[str, set[str]]:
        """The members of each scheme and collection, through nested collections."""
        statements = self._statements
        within = statements.links(SKOS + "inScheme", SKOS + "topConceptOf")
        members = grouped(
            [
                *((group, node) for node, group in within),
                *statements.links(SKOS + "member", SKOS + "hasTopConcept"),
                *(
                    (g, node)
                    for g, head in statements.links(SKOS + "memberList")
                    for node in self._list(head)
                ),
            ]
        )
        return {group: reach([group], members) for group in members if not is_blank(group)}

    def _transversal(self) -> set[str]:
        statements = self._statements
        annotations = statements.instances(OWL + "AnnotationProperty") - statements.family(RELATED)
        mappings = statements.family(SKOS + "mappingRelation", SKOS + "exactMatch", SKOS + "closeMatch")
        own = {predicate for predicate in statements.predicates if not predicate.startswith(BOOKKEEPING)}
        return (own - annotations - mappings) | MEANINGFUL

    def _inverses(self, predicates: set[str]) -> set[str]:
        pairs = list(self._statements.links(OWL + "inverseOf"))
        return {b for a, b in pairs if a in predicates} | {a for a, b in pairs if b in predicates}

    def _properties(self, kind: str) -> set[str]:
        declared = self._statements.instances(kind)
        return declared | self._inverses(declared)

    def _existential_restrictions(self) -> dict[str, tuple[str, str]]:
        statements = self._statements
        properties = dict(statements.links(OWL + "onProperty"))
        counts = statements.texts(OWL + "minQualifiedCardinality", OWL + "qualifiedCardinality")
        required = {node for node, count, _ in counts if count.strip("0")}
        fillers = dict(statements.links(OWL + "someValuesFrom", OWL + "hasValue"))
        fillers |= {node: filler for node, filler in statements.links(OWL + "onClass") if node in required}
        return {
            node: (properties[node], filler)
            for node, filler in fillers.items()
            if not is_blank(properties.get(node, "_:"))
        }

    def _class_axioms(self) -> Iterator[tuple[str, str, str]]:
        """What follows for named classes from subclass and equivalence axioms."""
        statements = self._statements
        equal = list(statements.links(OWL + "equivalentClass"))
        equal += [(b, a) for a, b in equal]
        defined = [(node, node) for node in self._intersections]
        for node, expression in [*statements.links(IS_A), *defined, *(p for p in equal if is_blank(p[1]))]:
            if is_blank(node):
                continue
            for part in self._conjuncts(expression) - {node}:
                if part in self._restrictions:
                    predicate, filler = self._restrictions[part]
                    yield from ((node, predicate, target) for target in self._conjuncts(filler))
                elif not is_blank(part):
                    yield node, IS_A, part
        yield from ((a, OWL + "equivalentClass", b) for a, b in equal)
        names = grouped(equal)
        for union, head in statements.links(OWL + "unionOf", OWL + "disjointUnionOf"):
            for whole in names.get(union, []) if is_blank(union) else [union]:
                yield from ((member, IS_A, whole) for member in self._list(head) if not is_blank(member))

    def _conjuncts(self, expression: str) -> set[str]:
        parts, pending = {expression}, [expression]
        while pending:
            node = pending.pop()
            if node in self._intersections and (is_blank(node) or node == expression):
                fresh = set(self._list(self._intersections[node])) - parts
                parts |= fresh
                pending += fresh
        return parts

    def _list(self, head: str) -> list[str]:
        cells: dict[str, str] = {}
        while head in self._first and head not in cells:
            cells[head] = self._first[head]
            head = self._rest.get(head, "")
        return list(cells.values())
