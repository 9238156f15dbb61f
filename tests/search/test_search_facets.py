"""Facets are counted on arrays of our own, which have to agree with the index and the records."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgserver
from kg_search.ranking.facets import _greatest

QUERIES = [
    "hole mercury pulsar",
    "celestial bodies",
    "interferometers",
    "automobile trout",
    "pretend crust",
    "NOT year:[2020 TO *]",
    'venue="Sky" OR title:lake OR year:1999',
    'concept:"compact objects" NOT "black hole"',
    "comet AND venue=New",
    "unheard",
]


def plain_counts(collection, hits):
    snapshot, theme = collection.snapshot, collection.snapshot.theme()
    counts = {name: Counter() for name in ("concept", "year", "author", "venue")}
    for hit in hits:
        number = np.array([snapshot.number(hit.id)], np.int32)
        stated = [*theme.mentioned(number).values, *theme.subjects(number).values]
        counts["concept"].update(
            {theme.ontology.iris[c] for s in stated for c in theme.ontology.ancestors.row(s)}
        )
        counts["author"].update({name.replace('"', "'") for name in hit.authors})
        counts["year"].update([str(hit.year)] if hit.year else [])
        counts["venue"].update([hit.venue] if hit.venue else [])
    return counts


def assert_counted(collection):
    for q in QUERIES:
        found = collection.search(q, 1000, explain=False)
        assert found.total == len(found.results) == collection.search(q, facets=False).total
        counted = {name: {each.value: each.count for each in values} for name, values in found.facets.items()}
        assert counted == plain_counts(collection, found.results), q


@pytest.mark.parametrize("fillers", [0, 150], ids=["renewed", "caught up"])
def test_counts_follow_every_write(tmp_path, sky, papers, model, fillers):
    new = {"id": "new", "title": "A comet and a pulsar", "authors": ["Aa New"], "year": 1999, "venue": "New"}
    with kgserver.Collection(tmp_path, embedding_model=model) as collection:
        collection.add([*papers, *({"id": str(n), "title": "Filler"} for n in range(fillers))])
        collection.search("hole")
        collection.add_ontology(sky.folder.path.with_name("sky.ttl"))
        assert_counted(collection)
        collection.add([new | {"subjects": ["http://example.org/sky/venus"]}])
        assert_counted(collection)
        collection.add([papers[0] | {"abstract": "No star, but a comet.", "venue": "New", "authors": []}])
        collection.remove("shadow")
        assert_counted(collection)
    with kgserver.Collection(tmp_path, embedding_model=model) as collection:
        assert_counted(collection)


@given(st.integers(0, 999), st.integers(0, 3000), st.integers(1, 12))
def test_the_greatest_are_those_of_a_sort(seed, size, limit):
    values = np.random.default_rng(seed).poisson(seed / 300, size).astype(np.int32)
    plain = sorted(np.flatnonzero(values), key=lambda at: -values[at])[:limit]
    assert _greatest(values, limit).tolist() == plain
