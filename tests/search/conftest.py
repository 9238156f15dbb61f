"""A made-up sky of a few papers, and a sentence encoder of a few words."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

import kgserver

ONTOLOGY = """
@prefix : <http://example.org/sky/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:body a skos:Concept ; skos:prefLabel "celestial bodies" .
:compact a skos:Concept ; skos:prefLabel "compact objects" ; skos:broader :body .
:neutron a skos:Concept ; skos:prefLabel "neutron stars" ; skos:broader :compact .
:pulsar a skos:Concept ; skos:prefLabel "pulsars" ; skos:broader :neutron .
:hole a skos:Concept ; skos:prefLabel "black holes" ; skos:broader :compact .
:planet a skos:Concept ; skos:prefLabel "planets" ; skos:broader :body .
:mercury-planet a skos:Concept ; skos:prefLabel "Mercury" ; skos:broader :planet .
:venus a skos:Concept ; skos:prefLabel "Venus" ; skos:broader :planet .
:metal a skos:Concept ; skos:prefLabel "heavy metals" .
:mercury-metal a skos:Concept ; skos:prefLabel "Mercury" ; skos:broader :metal .
:cadmium a skos:Concept ; skos:prefLabel "cadmium" ; skos:broader :metal .
:wave a skos:Concept ; skos:prefLabel "gravitational waves" .
:detector a skos:Concept ; skos:prefLabel "interferometers" ; skos:related :wave .
:mirror a skos:Concept ; skos:prefLabel "suspended mirrors" ; skos:related :detector .
"""
PAPERS = [
    (
        "crust",
        "Cracks in the crust",
        "A neutron star cools, and its crust breaks.",
        "Ada Sample",
        2020,
        "Sky",
    ),
    ("timing", "Timing: a pulsar clock", "We time one pulsar for years.", "Sample, Ada", 2022, "Sky Letters"),
    ("shadow", "The shadow of a black hole", "Light bends near a black hole.", "Bo Invented", 2024, "Sky"),
    ("orbit", "Two inner orbits", "Mercury and Venus pull at each other.", "Bo Invented", 2019, "Orbits"),
    ("lake", "Poison in a lake", "Fish hold mercury and cadmium.", 'Cy "Doc" Pretend', None, None),
    (
        "noise",
        "Quiet optics",
        "Suspended mirrors let us hear gravitational waves.",
        "Di Nobody",
        2022,
        "Optics",
    ),
    (
        "code",
        "C++ (templates) at z>6?",
        "Black paint, a hole AND a <b>car</b>.",
        "Di Nobody",
        2021,
        "Code",
    ),
]
SYNONYMS = [["[UNK]"], ["car", "automobile"], ["fish", "trout"], ["light", "glow"], ["crust"], ["pulsar"]]


def write_model(folder, seed=0, dimensions=96):
    """A token's vector is looked up, and synonyms share one. An unknown token has none."""
    folder.mkdir()
    words = {word: row for row, group in enumerate(SYNONYMS) for word in group}
    tokenizer = Tokenizer(models.WordLevel({word: id for id, word in enumerate(words)}, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.save(folder / "tokenizer.json")
    vectors = np.random.default_rng(seed).normal(size=(len(SYNONYMS), dimensions)).astype(np.float32)
    vectors[0] = 0
    graph = helper.make_graph(
        [helper.make_node("Gather", ["vectors", "input_ids"], ["tokens"])],
        "look-up",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "length"])],
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["texts", "length", dimensions])],
        [numpy_helper.from_array(vectors[list(words.values())], "vectors")],
    )
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]),
        folder / "model.onnx",
    )
    return str(folder)


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("encoder") / "model")


@pytest.fixture
def other_model(tmp_path):
    return lambda dimensions: write_model(tmp_path / "other", 1, dimensions)


@pytest.fixture(scope="session")
def papers():
    return [
        dict(
            zip(
                ("id", "title", "abstract", "authors", "year", "venue"), (*p[:3], [p[3]], *p[4:]), strict=True
            )
        )
        for p in PAPERS
    ]


@pytest.fixture(scope="session")
def sky(tmp_path_factory, papers, model):
    """Shared: only read it."""
    folder = tmp_path_factory.mktemp("sky")
    (folder / "sky.ttl").write_text(ONTOLOGY)
    with kgserver.Collection(folder / "collection", embedding_model=model) as collection:
        collection.add_ontology(folder / "sky.ttl")
        collection.add(papers)
        yield collection
