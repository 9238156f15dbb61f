"""A query's vector, and the documents nearest to it that pass its filters."""

import re

import numpy as np

from kg_indexing.index.queries import Boolean, Hits, OneOf
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_ontologies.arrays import Floats
from kg_search.ranking.reading import Reading

NEIGHBOURS = 50
LEAST_WEIGHT = 0.5
_TOKEN = re.compile(r"[^\W_]+|\S")


def neighbours(snapshot: Snapshot, space: Space, reading: Reading) -> tuple[Floats, Hits] | None:
    """None for an example that has no vector yet."""
    vector, among = _vector(snapshot, space, reading), snapshot.numbers
    if vector is None:
        return None
    if filters := reading.filters:
        # A broad filter lets enough of the nearest through, and is slow to list in full.
        wide = space.table.nearest(snapshot.digests, among, vector, 8 * NEIGHBOURS).numbers.tolist()
        among = snapshot.index.search(Boolean(filter=[OneOf("number", wide), *filters]), len(wide)).numbers
        if len(among) < NEIGHBOURS:
            among = snapshot.index.search(Boolean(filter=filters), snapshot.size).numbers
    return vector, space.table.nearest(snapshot.digests, among, vector, NEIGHBOURS)


def _vector(snapshot: Snapshot, space: Space, reading: Reading) -> Floats | None:
    """In the mean of the query's tokens, a word counts by its idf here, and a stop word hardly."""
    if reading.like is not None:
        like = np.array([reading.like], np.int32)
        return space.table.vectors(like)[0] if space.table.holds(snapshot.digests, like)[0] else None
    forward, tokens = snapshot.index.forward, _TOKEN.findall(reading.text)
    idf = dict(zip(reading.words, forward.idf[forward.word_ids(reading.words)].tolist(), strict=True))
    return space.encoder.encode_weighted(tokens, [idf.get(token, 0) + LEAST_WEIGHT for token in tokens])
