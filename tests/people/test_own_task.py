"""A task ontology that a user brings: lessons and exercises."""

import pytest

import kgserver
from kg_ontologies.errors import ForbiddenError, InputError, NotFoundError

PREFIXES = b"""@prefix : <urn:example:school#> . @prefix kg: <urn:kgserver:vocab#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
ONTOLOGY = (
    PREFIXES
    + b"""
:Lesson rdfs:label "lesson" . :Exercise rdfs:label "exercise" . :Course rdfs:label "course" .
:practises rdfs:domain :Exercise ; rdfs:range :Lesson .
:partOf rdfs:label "is part of" ; rdfs:domain :Lesson ; rdfs:range :Course .
:teaches rdfs:domain :Teacher ; rdfs:range :Course .
:minutes rdfs:domain :Exercise ; rdfs:range xsd:integer .
"""
)
MAPPING = (
    PREFIXES
    + b"""
:Lesson kg:field "id" ; kg:readAs "document" ; kg:when "type=lesson" .
:Exercise kg:field "id" ; kg:readAs "document" ; kg:when "type=exercise" .
:Course kg:field "courses" . :Teacher kg:field "courses.teacher" .
:practises kg:field "lesson" . :minutes kg:field "minutes" .
"""
)
COURSES = [{"name": "Algebra", "teacher": "Ada Sample"}, {"name": "Logic", "teacher": "Bea Mock"}]
RECORDS = [
    {"id": "l1", "type": "Lesson", "title": "What a matrix is", "courses": COURSES},
    {"id": "l2", "type": "lesson", "title": "Truth tables", "courses": ["logic"]},
    {"id": "x1", "type": "exercise", "title": "Invert a matrix", "lesson": "l1", "minutes": 20},
]
LONG = (
    "PREFIX : <urn:example:school#> SELECT ?t { ?x :minutes ?m ; :practises/dcterms:title ?t FILTER(?m > 9) }"
)


def test_lessons_and_exercises(collection):
    collection.add_ontology(b"label\nmatrix\n", "maths", filename="maths.csv")
    collection.add(RECORDS)
    task = collection.add_task("school", ONTOLOGY, MAPPING)
    assert {c.label: c.instances for c in task.classes} == {
        "lesson": 2,
        "exercise": 1,
        "course": 2,
        "Teacher": 2,
    }
    assert collection.sparql(LONG) == [{"t": "What a matrix is"}]
    logic = collection.profile("Logic", task="school")
    assert [each.label for each in logic.interests] == ["matrix"]
    assert {link.relation.label: [each.label for each in link.instances] for link in logic.links} == {
        "is part of": ["What a matrix is", "Truth tables"],
        "teaches": ["Bea Mock"],
    }
    assert collection.profile("x1", task="school").attributes == {"minutes": ["20"]}
    assert [each.label for each in collection.experts("matrix", "exercise", task="school").instances] == [
        "Invert a matrix"
    ]
    assert [each.label for each in collection.instances("lesson", "truth", task="school").instances] == [
        "Truth tables"
    ]

    collection.add_task("school", ONTOLOGY, MAPPING.replace(b'"minutes"', b'"hours"'))
    assert collection.sparql(LONG) == []
    collection.remove_task("school")
    assert collection.tasks() == ["monitoring"]
    assert "school" not in str(collection.sparql("SELECT * { GRAPH ?g { ?s ?p ?o } }"))
    with pytest.raises(NotFoundError):
        collection.task("school")


def test_an_export_carries_the_task(collection, tmp_path):
    collection.add_task("school", ONTOLOGY, MAPPING)
    assert collection.sparql(LONG) == []
    collection.add(RECORDS)
    collection.export(tmp_path / "all.nq")
    with kgserver.Collection.restore(tmp_path / "all.nq", tmp_path / "restored") as restored:
        assert restored.task("school") == collection.task("school")
        assert restored.sparql(LONG)
        restored.remove("l1")
        assert "document:l1" not in str(restored.sparql("SELECT * { ?s ?p ?o }"))
        restored.add(RECORDS[:1])
        assert restored.sparql(LONG)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        (b"", "maps no class"),
        (b':Lesson kg:field "a", "b" .', "Keep one"),
        (b':Lesson kg:field "a" ; kg:readAs "planet" .', "kg:readAs takes"),
        (b':Lesson kg:field "a" ; kg:readAs "person" .', "authors"),
        (b':Lesson kg:field "a" ; kg:when "lesson" .', "kg:when"),
        (b':Lesson kg:field "a" . :minutes kg:field "m" .', "Map that class"),
    ],
)
def test_a_faulty_mapping_is_explained(collection, mapping, cause):
    with pytest.raises(InputError, match=cause):
        collection.add_task("school", ONTOLOGY + mapping)
    assert collection.tasks() == ["monitoring"]


def test_over_http(server):
    route = "/api/tasks/school"
    assert server.reader.put(route, content=ONTOLOGY + MAPPING).status_code == 401
    assert server.writer.put(route, files={"a": ONTOLOGY, "b": MAPPING}).json()["name"] == "school"
    with kgserver.Collection(server.folder) as remote:
        assert remote.add_task("school", ONTOLOGY + MAPPING) == remote.task("school")
        with pytest.raises(ForbiddenError):
            remote.remove_task("monitoring")
    assert server.writer.delete(route).status_code == 204
    assert server.reader.get("/api/tasks").json() == ["monitoring"]
