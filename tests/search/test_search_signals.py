"""The forward index and the kernels, against plain twins."""

from collections import Counter
from itertools import pairwise
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgserver
from kg_indexing.index.forward_files import ForwardFiles
from kg_indexing.vectors.scan import packed, shortlist
from kg_ontologies.hierarchy import path_up
from kg_search.ranking.concepts import IMPLIED, NARROWER, concept_scores, measure
from kg_search.ranking.conditions import Named
from kg_search.ranking.words import K1, B, Words, word_likeness

words = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=8)
writes = st.lists(st.tuples(st.integers(0, 4), st.none() | st.tuples(words, words)), min_size=1, max_size=10)


@given(writes, words)
def test_word_signals_after_any_writes(tmp_path_factory, writes, query):
    folder = tmp_path_factory.mktemp("forward")
    file, documents = ForwardFiles(folder, str.split, str.split, fresh=True), {}
    for number, texts in [*writes, (5, (["a"], ["b"]))]:
        documents.pop(number, None)
        entries = []
        if texts:
            documents[number] = title, text = texts[0], texts[0] + texts[1]
            entries = [{"number": number, "title": " ".join(title), "text": " ".join(text)}]
        file.write([number], entries)
        live = file.forward
    file.save()
    with (folder / "forward").open("ab") as torn:
        torn.write(b"what a crash left")

    def weight(term):
        having, titled = (sum(term in each[part] for each in documents.values()) for part in (1, 0))
        return log((len(documents) + 1) / (having + 0.5)) * sqrt((titled + 0.5) / (having + 3))

    def bm25(count, text):
        mean = np.mean([len(text) for _, text in documents.values()])
        return count / (count + K1 * (1 - B + B * len(text) / mean))

    def unit(title, text):
        vector = np.array([(sqrt(text.count(term)) + (term in title)) * weight(term) for term in "abcdef"])
        return vector / np.linalg.norm(vector)

    numbers = np.array(list(documents), np.int32)
    for forward in (live, ForwardFiles(folder, str.split, str.split, fresh=False).forward):
        known = [term for term in query if term in forward.vocabulary.terms]
        scores = Words(forward, query).scores(numbers)
        likeness = word_likeness(forward, numbers, numbers[:1], np.ones(1, np.float32))
        for row, (title, text) in enumerate(documents.values()):
            assert scores.by_term[row].sum() == pytest.approx(
                sum(weight(t) * bm25(text.count(t), text) for t in known), rel=1e-4
            )
            places = [at for at, term in enumerate(text) if term in known]
            near = Counter((text[a], text[b]) for a, b in pairwise(places) if b - a <= 2)
            phrases = sum(min(map(weight, pair)) * bm25(near[pair], text) for pair in set(pairwise(known)))
            assert scores.phrases[row] == pytest.approx(phrases, rel=1e-4)
            assert (scores.title[row] > 0) == bool(set(title) & set(known))
            assert likeness[row] == pytest.approx(unit(title, text) @ unit(*documents[numbers[0]]), abs=1e-4)


def test_a_damaged_forward_index_is_rebuilt(tmp_path, papers):
    with kgserver.Collection(tmp_path) as collection:
        collection.add(papers)
        before = collection.search("black hole")
    (path,) = tmp_path.glob("derived/**/forward")
    path.write_bytes(path.read_bytes()[:-40] + b"\xff" * 40)
    with kgserver.Collection(tmp_path) as collection:
        assert collection.search("black hole") == before


def test_replaced_texts_do_not_pile_up(tmp_path, papers):
    with kgserver.Collection(tmp_path) as collection:
        collection.add(papers)
        (path,) = tmp_path.glob("derived/**/forward")
        size = path.stat().st_size
        for year in range(3):
            collection.add([paper | {"year": year} for paper in papers])
    assert path.stat().st_size == size


def test_concept_scores(sky):
    snapshot, theme = sky.snapshot, sky.snapshot.theme()
    ontology = theme.ontology
    wanted = [Named("sky", concept, "") for concept in range(len(ontology))]
    scores = concept_scores(snapshot, wanted, snapshot.numbers)
    for row, number in enumerate(snapshot.numbers[:, None]):
        weighted = theme.weighted(number)
        held = weighted.concepts.values
        for query in range(len(ontology)):
            paths = [(path_up(ontology, c, query), w) for c, w in zip(held, weighted.weights, strict=True)]
            total = sum(weight * NARROWER ** (len(path) - 1) for path, weight in paths if path)
            total += IMPLIED * (query in theme.implied(number).values)
            assert scores.representativity[row, query] == pytest.approx(total, abs=1e-5)
            assert scores.similarity[row, query] == pytest.approx(
                measure(ontology).pairs(query, held).max(initial=0)
            )


@given(st.integers(0, 999), st.integers(1, 130), st.integers(1, 40))
def test_the_scan_over_signs(seed, dimensions, size):
    random = np.random.default_rng(seed)
    signs, masks = random.random((30, dimensions)) < 0.5, random.random((3, dimensions)) < 0.5
    held, digests = random.integers(0, 2, 30, np.uint64), np.ones(33, np.uint64)
    found = shortlist(
        packed(signs).T.copy(), packed(masks), held, digests, np.arange(33, dtype=np.int32), size
    )
    plain, valid = (signs != masks[0]) @ masks[1:].sum(axis=0), np.flatnonzero(held)
    assert np.array_equal(found, valid[plain[valid] <= np.sort(plain[valid])[:size][-1]])
