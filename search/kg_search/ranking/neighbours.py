"""A query's vector, and the documents nearest to it that pass its filters."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeAlias

import numpy as np

from kg_indexing.index.queries import Boolean, Hits, OneOf, Query
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_ontologies.arrays import Floats
from kg_search.ranking.reading import Reading

NEIGHBOURS = 50
LEAST_WEIGHT = 0.5
_TOKEN = re.compile(r"[^\W_]+|\S")


Near: TypeAlias = tuple[Floats, Hits]


def neighbours(snapshot: Snapshot, space: Space, reading: Reading) -> Future[Near] | None:
    """Sought in another thread: the encoder and the scan let go of the interpreter, and the caller has work
    of its own. None for an example that has no vector yet."""
    if reading.like is None:
        vector = _encoding(snapshot, space, reading)
    elif space.table.holds(snapshot.digests, like := np.array([reading.like], np.int32))[0]:
        vector = space.table.vectors(like).ravel
    else:
        return None
    return space.beside(lambda: _nearest(snapshot, space, vector(), reading.filters))


def _encoding(snapshot: Snapshot, space: Space, reading: Reading) -> Callable[[], Floats]:
    """In the mean of the query's tokens, a word counts by its idf here, and a stop word hardly."""
    forward, words = snapshot.index.forward, _TOKEN.findall(reading.text)
    idf = dict(zip(reading.words, forward.idf[forward.word_ids(reading.words)].tolist(), strict=True))
    tokens = space.encoder.weighted(words, [idf.get(word, 0) + LEAST_WEIGHT for word in words])
    return partial(space.encoder.pooled, tokens)


def _nearest(snapshot: Snapshot, space: Space, vector: Floats, filters: list[Query]) -> Near:
    nearest = partial(space.table.nearest, snapshot.digests)
    if not filters:
        return vector, nearest(snapshot.numbers, vector, NEIGHBOURS)
    # A broad filter lets enough of the nearest through, and is slow to list in full.
    wide = nearest(snapshot.numbers, vector, 8 * NEIGHBOURS).numbers.tolist()
    among = snapshot.index.search(Boolean(filter=[OneOf("number", wide), *filters]), len(wide)).numbers
    if len(among) < NEIGHBOURS:
        among = snapshot.index.search(Boolean(filter=filters), snapshot.size).numbers
    return vector, nearest(among, vector, NEIGHBOURS)
