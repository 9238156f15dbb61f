"""Files of every format, clean and faulty, read to the same ontology or refused with the place."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from kg_ontologies import sources
from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.sources import read_source
from ontologies.inputs import EX, PREFIXES, compiled, is_a, links, terms
from readers.exports import xlsx, zipped

STARS = f"""{PREFIXES}
:star a skos:Concept; skos:prefLabel "Star"@en .
:cepheid a skos:Concept; skos:prefLabel "Céphéide"@en; skos:broader :star .
"""
XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:skos="http://www.w3.org/2004/02/skos/core#">
<skos:Concept rdf:about="{}"><skos:prefLabel xml:lang="{}">{}</skos:prefLabel></skos:Concept>
</rdf:RDF>"""
SYNTAXES = [RdfFormat.TURTLE, RdfFormat.N_TRIPLES, RdfFormat.RDF_XML, RdfFormat.JSON_LD]


@pytest.mark.parametrize("syntax", SYNTAXES, ids=str)
@pytest.mark.parametrize("name", ["download", "stars.owl", "stars.rdf", "stars.txt"])
def test_the_content_decides_the_syntax(syntax, name):
    data = serialize(parse(STARS, RdfFormat.TURTLE), format=syntax)
    for form in (data, gzip.compress(data), b"\xef\xbb\xbf" + data):
        assert is_a(compiled(form, name)) == {("Céphéide", "Star")}


def test_named_graphs_are_merged():
    quad = f"<{EX}a> <http://www.w3.org/2004/02/skos/core#broader> <{EX}b> <{EX}graph> .\n"
    for text in (quad, PREFIXES + ":graph { :a skos:broader :b }"):
        assert [str(q.graph_name) for q in read_source(text.encode(), "x").triples] == ["DEFAULT"]
        assert is_a(compiled(text, "x")) == {("a", "b")}


def test_faults_are_repaired_and_reported_and_the_result_is_valid():
    text = f"""\ufeff{PREFIXES}
    <red giant> a skos:Concept; skos:prefLabel "Red giant"@en_GB, "Géante"@french-language-x;
        skos:broader <http://example.org/100% star> .
    <http://example.org/100% star> a skos:Concept; skos:prefLabel "Star"@EN-us ."""
    source = read_source(text.encode(), "stars.ttl", base=EX)
    report = " ".join(source.repairs)
    assert all(words in report for words in ("byte order mark", "Relative", "percent-encoded", "en_GB"))
    again = read_source(serialize(source.triples, format=RdfFormat.N_TRIPLES), "again.nt")
    assert again.repairs == [] and again.triples == source.triples
    ontology = compiled(text, base=EX)
    assert ontology.iris == [EX + "100%25%20star", EX + "red%20giant"]
    assert is_a(ontology) == {("Red giant", "Star")}


def test_json_ld_loses_no_faulty_triple():
    text = """[{"@id": "http://example.org/a b",
        "http://www.w3.org/2004/02/skos/core#prefLabel": {"@value": "Star", "@language": "en_US"}}]"""
    assert terms(compiled(text, "x.json")) == {"Star": ["Star"]}


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_xml_in_other_encodings_with_entities_and_an_empty_tag(encoding):
    head = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE rdf:RDF [<!ENTITY ex "{EX}">]>'
    ontology = compiled((head + XML.format("&ex;a", "", "Étoile")).encode(encoding), "x.owl")
    assert (ontology.iris, ontology.terms) == ([EX + "a"], ["Étoile"])


def test_entity_expansion_is_bounded():
    levels = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    head = f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "0123456789">{levels}]>'
    with pytest.raises(InputError, match="entities expand"):
        compiled(head + XML.format(EX, "en", "&e10;"), "x.rdf")
    assert compiled(head + XML.format(EX, "en", "unused"), "x.rdf").labels == ["unused"]


def test_unpacking_is_bounded(monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 2**20)
    with pytest.raises(TooLargeError, match=r"x\.ttl\.gz: it is over 1 MB"):
        read_source(gzip.compress(b" " * 2**22), "x.ttl.gz")


def test_nesting_that_would_crash_the_parser_is_refused():
    with pytest.raises(TooLargeError, match="triple terms"):
        compiled(PREFIXES + ":a :b " + "<<( :a :b " * 100_000 + ":c" + ")>>" * 100_000 + ".")
    with pytest.raises(TooLargeError, match="context"):
        compiled(json.dumps({"@context": {f"t{i}": f"t{i + 1}:x" for i in range(10_000)}}), "x.jsonld")


def test_nothing_is_fetched(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/x"
        try:
            assert url in compiled(f"{STARS} :o owl:imports <{url}> .").notes[0]
            assert url in compiled(f"import: {url}\n[Term]\nid: A:1\nname: a\n", "x.obo").notes[0]
            assert compiled(f'<!DOCTYPE x SYSTEM "{url}">' + XML.format(EX, "en", "a")).labels == ["a"]
            with pytest.raises(InputError, match="nothing is fetched"):
                compiled(f'{{"@context": "{url}", "@id": "a"}}', "x.jsonld")
            for target in (url, secret.as_uri()):
                with pytest.raises(InputError, match="invalid XML"):
                    compiled(f'<!DOCTYPE x [<!ENTITY e SYSTEM "{target}">]>' + XML.format(EX, "en", "&e;"))
        finally:
            server.shutdown()
    assert requests == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.ttl", "@prefix : <http://e/> .\n:a :b :c .\n:d :e ; .\n", "x.ttl: invalid Turtle.*line 3"),
        (
            "x.ttl",
            "<http://a> <http://p> <http://b> .\n<http://a <http://p> <http://c> <http://d> .",
            "line 2",
        ),
        ("x.rdf", XML.format(EX, "en", "a").removesuffix("</rdf:RDF>"), "invalid XML.*line 4"),
        ("x.jsonld", '{"@id": "a",\n]', "invalid JSON.*line 2"),
        ("x.jsonld", '{"a":' * 100_000, "nested too deeply"),
        ("x.ttl.gz", gzip.compress(STARS.encode())[:-20], "packed data is damaged"),
        ("x.ttl", "<!DOCTYPE html>\n<html><body><br></body></html>", "web page"),
        ("x.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"><Declaration/></Ontology>', "OWL/XML"),
        ("x.owl", "Prefix(:=<http://e/>)\nOntology(<http://e/>)", "functional"),
        ("x.xlsx", b"PK\x03\x04...", "damaged or locked"),
        ("x.zip", zipped({"a.ttl": STARS, "b.ttl": STARS}), "archive of 2 files"),
        ("x.xlsx", xlsx([["title", "year"], ["A paper", 2020]]), "sheet 'One': no column of terms"),
        ("mesh.nt", f"<{EX}a> <http://id.nlm.nih.gov/mesh/vocab#concept> <{EX}b> .", "descYYYY.xml"),
        ("x.ttl", "\n", "empty"),
        ("notes.md", "Some words.\n", "format is not known"),
        ("x.ttl", f"<{EX}a> <{EX}b> 1 .", "has no concept"),
        ("x.csv", "title,year\nA paper,2020\n", "no column of terms"),
        ("x.csv", "id,label\n1,Stars\n2,Stars, variable\n", "row 3 has more cells"),
        ("x.csv", 'id,label\n1,"Stars\n2,Planets\n', "quotes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_give_the_place_and_the_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        compiled(content, name)


OBO = r"""format-version: 1.2
ontology: ex

[Term]
id: EX:1
name: cell {source="x"} ! a comment
def: "The \"unit\" of life! Small." [PMID:1]
synonym: "cellule" EXACT undeclared []
synonym: "thing" BROAD []
exact_synonym: "cytos" []
alt_id: EX:9
is_a: OTHER:5 ! absent
made_up_tag: anything

[Term]
name: nucleus
id: EX:2
relationship: part_of EX:1 {cardinality="1"} ! cell

[Term]
id: EX:3
name: cell nucleus
intersection_of: EX:2
intersection_of: touches EX:1

[Term]
id: EX:4
name: obsolete karyon
is_obsolete: true
replaced_by: EX:2

[Typedef]
id: part_of
name: part of
is_transitive: true

[Typedef]
id: touches
is_symmetric: true
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_obo(newline):
    text = OBO.replace("\n", newline)
    ontology = compiled(text, "download")
    assert ontology.iris[0] == "http://purl.obolibrary.org/obo/EX_1"
    assert (ontology.definitions[0], ontology.notations[0]) == ('The "unit" of life! Small.', ["EX:1"])
    assert terms(ontology) == {
        "cell": ["cell", "cellule", "cytos"],
        "nucleus": ["karyon", "nucleus"],
        "cell nucleus": ["cell nucleus"],
    }
    assert is_a(ontology) == {("cell nucleus", "nucleus")}
    assert links(ontology) == {
        ("nucleus", "part of", "cell"),
        ("cell nucleus", "touches", "cell"),
        ("cell", "touches", "cell nucleus"),
    }
    assert ontology.transitive.tolist() == [True, False]
    assert ontology.successors.tolist() == [0, 1, 2, 1, 0]
    assert "OTHER_5" in ontology.notes[0]
    assert read_source(text.encode(), "x.obo").repairs == ["Undeclared synonym types, ignored: undeclared."]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_as_spreadsheets_save_it(separator, encoding):
    rows = ["Our terms~~~", "", "ID~Term~Synonyms~Parent", "1~Star~~", '2~"Céphéide, classical"~a|b~1', "~~~"]
    ontology = compiled("\r\n".join(rows).replace("~", separator).encode(encoding), "terms.csv")
    assert is_a(ontology) == {("Céphéide, classical", "Star")}
    assert terms(ontology)["Céphéide, classical"] == ["Céphéide, classical", "a", "b"]
    assert ontology.iris == ["urn:kgserver:concept:terms/1", "urn:kgserver:concept:terms/2"]


def test_a_table_that_links_by_label():
    text = (
        "term,broader,related,zone\nPulsar,Neutron star,,application domain\nMagnetar,neutron star,Pulsar,\n"
    )
    ontology = compiled(text + "Pulsar,Radio source,,\n", "x.csv")
    assert is_a(ontology) == {
        ("Pulsar", "Neutron star"),
        ("Pulsar", "Radio source"),
        ("Magnetar", "Neutron star"),
    }
    assert ("Pulsar", "related", "Magnetar") in links(ontology)
    assert ontology.zones[ontology.labels.index("Pulsar")] == 2


def test_a_zip_of_one_file():
    packed = zipped({"stars/README.txt": "Read me", "stars/stars.ttl": STARS})
    assert is_a(compiled(packed, "stars.ttl.zip")) == {("Céphéide", "Star")}


def test_a_workbook_with_entry_terms_and_lists_in_cells():
    rows = [["Term", "BT", "UF", "USE"], ["Pulsar", "Star", "PSR\nRadio pulsar", ""], ["Sun", "", "", "Star"]]
    ontology = compiled(xlsx([["Our terms"], *rows]), "terms.xlsx")
    assert is_a(ontology) == {("Pulsar", "Star")}
    assert terms(ontology) == {"Pulsar": ["PSR", "Pulsar", "Radio pulsar"], "Star": ["Star", "Sun"]}


@pytest.mark.parametrize(
    "text",
    [
        "level 1,level 2,level 3\nStar,Dwarf,Red dwarf\nStar,Giant,\n",
        'Level 2,Level 1,Level 3,Notes\nDwarf,Star,"Red\ndwarf",x\nGiant,Star,,\n',
        "id,level 1,level 2,level 3\n1,Star,,\n2,Star,Dwarf,\n3,Star,Dwarf,Red dwarf\n4,Star,Giant,\n",
        "Our terms;;\nLevel 1;Level 2;Level 3\nStar;;\n;Dwarf;\n;;Red dwarf\n;Giant;\n",
        "Here it is:\n```csv\nterm,broader\nDwarf,Star\nRed dwarf,Dwarf\nGiant,Star\n```\nThat is all.\n",
        'term,broader,definition\nDwarf,Star,"As in\n```\ncode\n```"\nRed dwarf,Dwarf,\nGiant,Star,\n',
        "| Term | BT |\n|---|:---|\n| Dwarf | Star |\n| Red dwarf | Dwarf |\n| Giant | Star |\n",
    ],
)
def test_levels_in_columns_and_markdown(text):
    ontology = compiled(text, "terms.txt")
    assert is_a(ontology) == {("Dwarf", "Star"), ("Red dwarf", "Dwarf"), ("Giant", "Star")}
    assert len(ontology) == 4


@pytest.mark.parametrize("rule", ["|:--|:-:|--:|", "|-|-|-|", "| :--- | --- | --- |"])
def test_markdowns_marks_and_dashes_are_no_terms(rule):
    text = f"| Term | BT | USE |\n{rule}\n| **Star** | - | — |\n| `Dwarf` | Star | - |\n"
    ontology = compiled(text, "terms.md")
    assert (sorted(ontology.labels), is_a(ontology)) == (["Dwarf", "Star"], {("Dwarf", "Star")})
    assert not ontology.deprecated.any()
    assert list(compiled("| Term |\n|--|\n| Star |\n", "terms.md").labels) == ["Star"]


def test_nlms_descriptors():
    def descriptor(id, name, number, synonym):
        term = '<Term IsPermutedTermYN="{}" RecordPreferredTermYN="N"><String>{}</String></Term>'
        return f"""<DescriptorRecord><DescriptorUI>{id}</DescriptorUI>
        <DescriptorName><String>{name}</String></DescriptorName>
        <TreeNumberList><TreeNumber>{number}</TreeNumber></TreeNumberList>
        <ConceptList><Concept PreferredConceptYN="Y"><ScopeNote>Made up.
        </ScopeNote><TermList>{term.format("N", synonym)}{term.format("Y", "Permuted")}</TermList></Concept>
        </ConceptList></DescriptorRecord>"""

    records = descriptor("D2", "Toes", "A01.5", "Digits") + descriptor("D1", "Foot", "A01", "Feet")
    mesh = compiled(f"<DescriptorRecordSet>{records}</DescriptorRecordSet>", "desc2026.xml")
    assert (is_a(mesh), terms(mesh)) == (
        {("Toes", "Foot")},
        {"Foot": ["Feet", "Foot"], "Toes": ["Digits", "Toes"]},
    )
    assert (mesh.iris[0], mesh.notations[0]) == ("http://id.nlm.nih.gov/mesh/D1", ["A01", "D1"])
    assert mesh.definitions[0] == "Made up."


def test_the_computer_science_ontologys_own_properties():
    cso = compiled(f"""{PREFIXES} @prefix cso: <http://cso.kmi.open.ac.uk/schema/cso#> .
    :web a cso:Topic; cso:superTopicOf :onto; rdfs:label "web" .
    :onto a cso:Topic; cso:preferentialEquivalent :ontology; cso:superTopicOf :owl; rdfs:label "ontologies" .
    :ontology a cso:Topic; cso:preferentialEquivalent :ontology; rdfs:label "ontology" .
    :owl a cso:Topic; rdfs:label "owl" .""")
    assert is_a(cso) == {("ontology", "web"), ("owl", "ontology")}
    assert terms(cso)["ontology"] == ["ontologies", "ontology"]


def test_annif_layouts_and_a_plain_list():
    tsv = compiled(f'<{EX}a>\t"Big" bang\t1.2\n<{EX}b>\tStar\n<{EX}c>\n', "subjects.tsv")
    assert (tsv.iris, tsv.terms) == ([EX + name for name in "abc"], ['"Big" bang', "Star"])
    assert (tsv.notations[0], tsv.deprecated.tolist()) == (["1.2"], [False, False, True])
    assert compiled(f'"<{EX}a>"\t"Star"\nTotal\t1\n', "subjects.tsv").labels == ["Star"]
    text = f"uri,notation,label_en,label_de\n{EX}a,,Star,Stern\n"
    assert compiled(text, "subjects.csv", language="de").terms == ["Stern"]
    assert compiled("Star\n\nStars, variable\n", "terms.txt").terms == ["Star", "Stars, variable"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("TY  - JOUR\nTI  - Soil\nER  - \n", "kgserver add"),
        ("PMID- 1\nTI  - Soil\n", "kgserver add"),
        ("@article{a,\n title={Soil}\n}\n", "kgserver add"),
        ('{"title": "Soil"}\n{"title": "Sand"}\n', "kgserver add"),
        ("Dinosaurs\n  BT Reptiles\n  UF Dinosauria\n", "thesaurus tags"),
    ],
)
def test_tagged_lines_are_no_list_of_terms(text, cause):
    with pytest.raises(InputError, match=cause):
        read_source(text.encode(), "terms.txt")
