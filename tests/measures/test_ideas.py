"""All texts here are made up."""

import json
import math
from dataclasses import asdict

import pytest

from kg_indexing.records import Record
from kg_ontologies.errors import InputError
from kg_search.idea_evidence import Edge
from kg_search.ideas import Outliner, compare_ideas
from measures.graphs import FIGURES, chains
from support import SAMPLE_RECORDS

TAGS = ":polygon kg:zone kg:Context . :angle kg:zone kg:Contribution ."
T1, T2 = (
    Record(abstract="A square is a polygon with a right angle."),
    Record(abstract="A diamond, a parallelogram, an angle."),
)

PROBLEMS = (
    "Spam filtering is an important problem, since unwanted mail has become a burden for users.",
    "Machine translation is an important problem, since foreign languages have become a barrier for readers.",
)
METHODS = (
    "We use a boosted decision tree algorithm, which is trained with gradient descent.",
    "We use a hidden Markov model, which is trained with Gibbs sampling.",
)


def paper(problem, method):
    return Record(
        abstract=f"{PROBLEMS[problem]} {METHODS[method]} Results show clear gains on the Zork corpus."
    )


def test_a_tagged_ontology_that_covers_the_texts_gives_the_published_scores(collection):
    collection.add_ontology(chains(*FIGURES, body=TAGS), "figures")
    (idea,) = compare_ideas(collection.snapshot, T1, [T2])
    context, contribution = (0.8 + 0.85 + 0.9 + 0.95) / 4.85, 1 / 2 * 0.95 / 2
    assert (idea.ontology, idea.key_phrases) == ("figures", False)
    assert idea.perimeter == pytest.approx(0.4872, abs=5e-5)
    assert list(vars(idea.zones).values()) == pytest.approx([context, contribution, None], abs=1e-5)
    assert idea.similarity == pytest.approx((0.35 * context + 0.63 * contribution) / 0.98, abs=1e-5)
    assert compare_ideas(collection.snapshot, T1, [T2], weights=(1, 0, 0))[0].similarity == idea.zones.context

    assert [term.label for term in idea.terms["contribution"].only_ours] == ["right angle"]
    nodes = {node.label: node for node in idea.perimeters.nodes}
    assert (nodes["square"].ours, nodes["square"].theirs) == ("stated", None)
    assert (nodes["diamond"].ours, nodes["diamond"].theirs) == ("implied", "stated")
    assert Edge(nodes["square"].iri, nodes["diamond"].iri, None) in idea.perimeters.edges
    assert len(idea.perimeters.edges) == 5


def test_with_no_ontology_the_zones_tell_the_problem_from_the_method(collection):
    itself, problem, method = compare_ideas(
        collection.snapshot, paper(0, 0), [paper(0, 0), paper(0, 1), paper(1, 0)]
    )
    assert itself.similarity == pytest.approx(1)
    assert problem.zones.context > problem.unzoned > problem.zones.contribution
    assert method.zones.contribution > method.unzoned > method.zones.context
    assert (problem.ontology, problem.key_phrases) == (None, True)
    assert "Spam filtering" in [term.label for term in problem.terms["context"].shared]
    assert "hidden Markov model" in [term.label for term in problem.terms["contribution"].only_theirs]


def test_synonyms_of_a_concept_match_where_the_ontology_covers_little(collection):
    a, b = paper(0, 0), Record(abstract=paper(0, 1).abstract.replace("Spam filtering", "Junk removal"))
    (before,) = compare_ideas(collection.snapshot, a, [b])
    collection.add_ontology(
        chains("spam_filtering", body=':spam_filtering skos:altLabel "junk removal"@en .'), "mail"
    )
    (after,) = compare_ideas(collection.snapshot, a, [b])
    assert after.key_phrases and after.zones.context > before.zones.context + 0.1


def test_words_that_the_collection_uses_alike_match(collection):
    def similarity():
        return compare_ideas(
            collection.snapshot, Record(title="t0a"), [Record(title="t0b"), Record(title="t1b")]
        )

    assert [idea.similarity for idea in similarity()] == [0, 0]
    collection.add({"id": str(i), "abstract": f"t{i % 40}a t{i % 40}b t{i % 40}c"} for i in range(40 * 3))
    collection.add({"id": f"u{i}", "abstract": f"u{i % 24}a u{i % 24}b"} for i in range(24 * 3))
    alike, apart = similarity()
    assert alike.similarity > 0.9 and apart.similarity < 0.1


def test_stored_and_submitted_texts_score_the_same_in_both_directions(sample):
    snapshot, ids = sample.snapshot, list(SAMPLE_RECORDS)[:8]
    numbers = [snapshot.number(id) for id in ids]
    ours, *others = snapshot.records(numbers)
    stored = [Outliner(snapshot, *pair) for pair in zip(others, numbers[1:], strict=True)]
    ideas = compare_ideas(snapshot, ours, stored)
    assert ideas == compare_ideas(snapshot, ours, others)
    for idea, other in zip(ideas, others, strict=True):
        assert compare_ideas(snapshot, other, [ours])[0].similarity == pytest.approx(
            idea.similarity, abs=1e-5
        )
        json.dumps(asdict(idea), allow_nan=False)


@pytest.mark.parametrize("text", ["?", "the of and", "12 34", "中文摘要", "word " * 3000, "|"])
def test_texts_with_little_to_compare(sample, text):
    ideas = compare_ideas(sample.snapshot, Record(title=text), [Record(abstract=text), paper(0, 0)])
    assert all(0 <= idea.similarity <= 1 for idea in ideas)
    assert compare_ideas(sample.snapshot, Record(title=text), []) == []
    assert sample.annotate(text).concepts == []


@pytest.mark.parametrize("weights", [(1, 1), (0, 0, 0), (-1, 1, 1), (1, math.nan, 1), (math.inf, 1, 1)])
def test_bad_weights_are_refused(sample, weights):
    with pytest.raises(InputError, match="weight"):
        compare_ideas(sample.snapshot, T1, [T2], weights=weights)
