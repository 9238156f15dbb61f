import pytest
from rdflib import DCTERMS, SKOS, Literal, URIRef

from kg_indexing.iris import DOCUMENT, ONTOLOGY
from kg_ontologies.errors import ForbiddenError, InputError, NotFoundError
from support import SAMPLE

PREFIX = "PREFIX tm: <urn:kgserver:sample:>\n"


def column(sample, query):
    return [next(iter(row.values())) for row in sample.sparql(PREFIX + query)]


def test_results_are_plain_values(sample):
    query = "SELECT ?n ?x ?yes ?text ?none { VALUES (?n ?x ?yes ?text) { (1 1.5 false 'a'@en) } }"
    assert sample.sparql(query) == [{"n": 1, "x": 1.5, "yes": False, "text": "a", "none": None}]
    assert sample.sparql("ASK { ?document a kg:Document }") is True
    assert "sample-01" in sample.sparql(f"DESCRIBE <{DOCUMENT}sample-01>")


def test_search_binds_what_the_search_finds_and_joins(sample):
    rows = sample.sparql("""SELECT ?id ?score {
        ?document dcterms:identifier ?id . (?document ?score) kg:search ('query \\u0065xpansion' 2)
    } ORDER BY DESC(?score)""")
    hits = sample.search("query expansion", limit=2).results
    assert len(hits) == 2
    assert {row["id"]: row["score"] for row in rows} == {hit.id: pytest.approx(hit.score) for hit in hits}
    both = column(sample, 'SELECT ?id { ?d kg:search """query\nexpansion""" ; dcterms:identifier ?id }')
    assert {hit.id for hit in hits} <= set(both)


@pytest.mark.parametrize(
    "pattern",
    [
        "?d kg:under tm:text-classification",
        "?d kg:under tm:text-classification. ?d a kg:Document",
        "?d kg:under tm:text-classification ; a kg:Document ; .",
        "FILTER(BOUND(?t)) ?d dcterms:title ?t ; kg:under tm:text-classification ; kg:number ?n",
        "?d kg:under tm:text-mining-task ; <urn:kgserver:vocab#under> tm:text-classification ;",
        "?d a kg:Document FILTER EXISTS { ?d kg:under tm:text-classification }",
        "?d kg:under 'Text categorization'",
        "?c skos:prefLabel 'text classification'@en . ?d kg:under ?c",
        "FILTER(?n >= 0) VALUES ?c { tm:text-classification 1 } ?d kg:year [] ; kg:under ?c ; kg:number ?n",
        "?d a kg:Document FILTER(kg:isUnder(?d, tm:text-classification))",
    ],
)
def test_under_agrees_with_the_property_path(sample, pattern):
    path = "SELECT DISTINCT ?d { ?d (kg:mentions|dcterms:subject)/skos:broader* tm:text-classification }"
    expected = sorted(column(sample, path))
    assert 1 < len(expected) < sample.snapshot.size
    assert sorted(column(sample, f"SELECT ?d {{ {pattern} }}")) == expected


def test_under_takes_each_concept_that_is_bound_before_it(sample):
    query = """SELECT DISTINCT ?c ?d {{
        ?c skos:broader tm:text-mining-task FILTER NOT EXISTS {{ ?d kg:year 2018 }} ?d {} ?c
    }} ORDER BY ?c ?d"""
    expected = sample.sparql(PREFIX + query.format("(kg:mentions|dcterms:subject)/skos:broader*"))
    assert len({row["c"] for row in expected}) > 5
    assert sample.sparql(PREFIX + query.format("kg:under")) == expected


def test_the_concepts_come_from_the_query_s_own_dataset(sample):
    first = f"{{ SELECT ?c {{ VALUES ?c {{ tm:bm25 <{DOCUMENT}sample-01> }} ?c a [] }} ORDER BY ?c LIMIT 1 }}"
    pattern, graph = f"{{ {first} ?d kg:under ?c }}", ONTOLOGY + "text-mining"
    expected = column(sample, "SELECT ?d { ?d kg:under tm:bm25 }")
    assert expected and column(sample, f"SELECT ?d {pattern}") == []
    assert sorted(column(sample, f"SELECT ?d FROM <{graph}> {pattern}")) == sorted(expected)
    assert sorted(
        column(sample, f"SELECT ?d FROM NAMED <{graph}> {{ GRAPH <{graph}> {pattern} }}")
    ) == sorted(expected)
    assert len(sample.sparql(f"{PREFIX} SELECT ?d {pattern}", [graph])) == len(expected)


def test_a_concept_s_pattern_reaches_no_service(sample):
    with pytest.raises(ForbiddenError):
        sample.sparql("ASK { SERVICE <urn:example:endpoint> { ?c ?p ?o } ?d kg:under ?c }")


def test_each_number_leads_to_its_own_document(collection):
    collection.add_ontology(SAMPLE / "text-mining.ttl")
    collection.add(
        [{"id": f"d/{n}", "title": "BM25" if n == 255 else "Stance detection"} for n in range(260)]
    )
    assert column(collection, "SELECT ?d { ?d kg:under tm:bm25 }") == [DOCUMENT + "d%2F255"]  # looked up
    found = column(collection, "SELECT ?id { ?d kg:under tm:text-classification ; dcterms:identifier ?id }")
    assert sorted(found) == sorted(f"d/{n}" for n in range(260) if n != 255)  # scanned


def test_patterns_in_strings_and_as_subjects_are_left_alone(sample):
    assert column(sample, "SELECT ('?d kg:under tm:x' AS ?x) {} # ?d kg:search 1") == ["?d kg:under tm:x"]
    assert sample.sparql("ASK { kg:search <urn:p> ?o . ?s ?p kg:under }") is False
    assert column(sample, "SELECT ?d { ?d kg:under <urn:unknown> }") == []


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("\n?d kg:under ?c", "Line 3.*isUnder"),
        ("VALUES ?x { 1 2 } ?c ?p ?o BIND(UUID() AS ?new) ?d kg:under ?new", "at most 1,000"),
        ("?d kg:search ?text", "constant"),
        ("?d kg:search ('x' 0)", "limit"),
        ("?x ?p [ a ?c ; kg:under tm:evaluation ]", "a variable and an IRI"),
        ("?d kg:under\ntm:evaluation .\n?d ?p", "line 4"),
        ("BIND(kg:representativity(1) AS ?x)", r"takes \(document, concept\)"),
        ("BIND(kg:conceptSimilarity(tm:evaluation, tm:evaluation, 'best') AS ?x)", "lin, resnik"),
    ],
)
def test_misuse_is_explained(sample, body, message):
    with pytest.raises(InputError, match=message):
        column(sample, f"SELECT * {{ {body} }}")


def test_a_mistyped_label_is_refused(sample):
    with pytest.raises(NotFoundError, match="nearest are: text classification"):
        sample.sparql("ASK { ?d kg:under 'text clasification' }")


def test_similarity_functions(sample):
    same, near, far, unknown = column(
        sample,
        """SELECT (kg:conceptSimilarity(tm:sentiment-analysis, ?c) AS ?x) {
            VALUES (?n ?c) { (1 tm:sentiment-analysis) (2 tm:text-classification) (3 tm:f-measure) (4 tm:no) }
        } ORDER BY ?n""",
    )
    assert same == 1 > near > far >= 0 and unknown is None
    ranked = sample.sparql(f"""SELECT ?d (kg:documentSimilarity(<{DOCUMENT}sample-01>, ?d) AS ?x)
        {{ ?d a kg:Document }} ORDER BY DESC(?x)""")
    assert {"d": DOCUMENT + "sample-01", "x": 1} in ranked and ranked[-1]["x"] < 0.5


def test_representativity_is_the_theme_s_weight(sample):
    snapshot = sample.snapshot
    theme = snapshot.theme()
    own = theme.weighted(snapshot.numbers[:1])
    rows = sample.sparql(f"""SELECT ?c (kg:representativity(?d, ?c) AS ?x)
        {{ ?d kg:number {snapshot.numbers[0]} ; kg:mentions ?c }}""")
    weights = dict(
        zip((theme.ontology.iris[c] for c in own.concepts.values), own.weights.tolist(), strict=True)
    )
    assert rows and {row["c"]: row["x"] for row in rows} == pytest.approx(weights, abs=1e-5)


def test_rdflib_view(sample):
    document, concept = URIRef(DOCUMENT + "sample-01"), URIRef("urn:kgserver:sample:text-classification")
    assert sample.graph().value(document, DCTERMS.identifier) == Literal("sample-01")
    ontology = sample.graph(ONTOLOGY + "text-mining")
    assert ontology.value(concept, SKOS.prefLabel) == Literal("text classification", "en")
    assert len(sample.graph().query("SELECT ?d { ?d a kg:Document }")) == sample.snapshot.size
    assert (document, None, None) not in ontology
    assert len(ontology.query("CONSTRUCT WHERE { ?s skos:broader ?o }").graph) > 10
