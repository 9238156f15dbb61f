"""A search from its text to its reply."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

import numpy as np
from pydantic_core import from_json

from kg_indexing.snapshot import Snapshot
from kg_indexing.store import Store
from kg_indexing.vectors.space import Space
from kg_ontologies.errors import InputError
from kg_search.paging import check_page
from kg_search.ranking.candidates import Candidates, Mode
from kg_search.ranking.conditions import Named
from kg_search.ranking.facets import Catalogue
from kg_search.ranking.matches import concept_matches
from kg_search.ranking.ranker import Ranked, Ranking
from kg_search.ranking.reading import Reading, read, read_doi, read_example
from kg_search.ranking.results import Hit, Interpretation, Meaning, QueryConcept, Results
from kg_search.ranking.snippets import Snippets
from kg_search.ranking.spelling import respelled

Sort: TypeAlias = Literal["relevance", "newest", "oldest"]


def search(
    snapshot: Snapshot,
    store: Store,
    space: Space | None,
    catalogue: Catalogue | None,
    q: str,
    *,
    limit: int,
    offset: int,
    mode: Mode,
    sort: Sort,
    like: str | None,
    meanings: Sequence[str],
    explain: bool,
) -> Results:
    """With no `catalogue` there are no facets."""
    check_page(limit, offset)
    if sort not in get_args(Sort):
        raise InputError(f"Results cannot be sorted by {sort!r}. Choose one of: {', '.join(get_args(Sort))}.")
    reading = Reading() if like and not q.strip() else read_doi(store, q) or read(snapshot, q, meanings)
    if like:
        reading = read_example(snapshot, snapshot.number(like), reading)
    candidates = Candidates(snapshot, reading, mode, space)
    reading = candidates.reading
    query = _interpretation(snapshot, reading, mode)
    suggestion = respelled(snapshot, q, reading.words) if explain and not like else None
    counts = catalogue.count(snapshot, candidates.matching) if catalogue else None
    total = counts.total if counts else snapshot.index.count(candidates.matching)

    ranking = Ranking(candidates)  # which waits for the vectors, and they may add some matches
    total += len(candidates.strangers)
    if counts:
        counts.add(candidates.strangers)
    limit = min(limit, max(total - offset, 0))
    if sort == "relevance":
        page = ranking.page(offset, limit)
    else:
        page = ranking.page_by_year(offset, limit, sort == "newest")
    hits = _hits(snapshot, reading, page, Snippets(snapshot, reading, store) if explain else None)
    return Results(total, hits, counts.facets() if counts else {}, query, suggestion)


def _hits(snapshot: Snapshot, reading: Reading, page: list[Ranked], snippets: Snippets | None) -> list[Hit]:
    numbers = [each.number for each in page]
    stored, wanted = snapshot.index.stored(numbers), reading.concepts + reading.required if snippets else []
    matches, hits = concept_matches(snapshot, wanted, np.array(numbers, np.int32)), []
    for (number, score, signals), concepts in zip(page, matches, strict=True):
        record = from_json(stored[number])  # validating it again would take longer than ranking it did
        title, authors = record.get("title", ""), [author["name"] for author in record.get("authors", ())]
        cut, marks = snippets.of(number, record, concepts) if snippets else ("", [])
        year, venue = record.get("year"), record.get("venue")
        hits.append(Hit(record["id"], title, score, cut, marks, concepts, signals, authors, year, venue))
    return hits


def _interpretation(snapshot: Snapshot, reading: Reading, mode: Mode) -> Interpretation:
    concepts = [_concept(snapshot, each) for each in (*reading.concepts, *reading.required)]
    notes = list(reading.notes)
    if mode == "concepts" and reading.terms and not reading.concepts:
        notes.append("The query names no concept of a loaded ontology. Mode hybrid searches words too.")
    return Interpretation(reading.words, concepts, [each.shown for each in reading.conditions], notes)


def _concept(snapshot: Snapshot, named: Named) -> QueryConcept:
    theme = snapshot.themes[named.ontology]
    ontology, senses = theme.ontology, theme.lexicon.meanings(named.text)
    iris, labels = ontology.iris, ontology.labels
    meanings = [
        Meaning(iris[c], labels[c], [labels[p] for p in ontology.parents.row(c)], ontology.definitions[c])
        for c in (senses if len(senses) > 1 else ())
    ]
    return QueryConcept(iris[named.concept], labels[named.concept], ontology.name, named.text, meanings)
