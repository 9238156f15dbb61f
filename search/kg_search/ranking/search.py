"""A search from its text to its reply."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias, get_args

from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_ontologies.errors import InputError
from kg_search.paging import check_page
from kg_search.ranking.candidates import Mode
from kg_search.ranking.example import read_example
from kg_search.ranking.facets import count_facets
from kg_search.ranking.matches import concept_matches
from kg_search.ranking.ranker import Ranked, Ranking
from kg_search.ranking.reading import Named, Reading, read, read_doi
from kg_search.ranking.results import Hit, Interpretation, Meaning, QueryConcept, Results
from kg_search.ranking.snippets import snippet
from kg_search.ranking.spelling import respelled

Sort: TypeAlias = Literal["relevance", "newest", "oldest"]
_DOI = re.compile(r"(?:doi: ?|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d{4,9}(?:\.\d+)*/[!-~]{1,400})", re.I)


def search(
    snapshot: Snapshot,
    space: Space | None,
    q: str,
    *,
    limit: int,
    offset: int,
    mode: Mode,
    sort: Sort,
    like: str | None,
    meanings: Sequence[str],
    facets: bool,
    explain: bool,
    with_doi: Callable[[str], list[str]],
) -> Results:
    """`with_doi` gives the ids of the documents that have a DOI."""
    check_page(limit, offset)
    if sort not in get_args(Sort):
        raise InputError(f"Results cannot be sorted by {sort!r}. Choose one of: {', '.join(get_args(Sort))}.")
    if doi := _DOI.fullmatch(q.strip()):
        reading = read_doi(doi[1], with_doi(doi[1]))
    else:
        reading = Reading() if like and not q.strip() else read(snapshot, q, meanings, mode != "keywords")
    if like:
        reading = read_example(snapshot, snapshot.number(like), reading)
    if mode == "concepts" and reading.terms and not reading.concepts:
        note = "The query names no concept of a loaded ontology. Mode hybrid searches words too."
        reading = replace(reading, notes=[*reading.notes, note])
    ranking = Ranking(snapshot, reading, mode, space)
    if sort == "relevance":
        page = ranking.page(offset, limit)
    else:
        page = ranking.page_by_year(offset, limit, sort == "newest")
    concepts = [_concept(snapshot, each) for each in (*reading.concepts, *reading.required)]
    return Results(
        ranking.total,
        _hits(snapshot, reading, page, explain),
        count_facets(snapshot, ranking.matching) if facets else {},
        Interpretation(reading.words, concepts, [each.shown for each in reading.conditions], reading.notes),
        respelled(snapshot, q, reading.words) if explain and not like else None,
    )


def _hits(snapshot: Snapshot, reading: Reading, page: list[Ranked], explain: bool) -> list[Hit]:
    stored, wanted = (
        snapshot.index.stored([each.number for each in page]),
        reading.concepts + reading.required,
    )
    hits = []
    for number, score, signals in page:
        record = json.loads(stored[number])  # validating it again would take longer than ranking it did
        title, authors = record.get("title", ""), [author["name"] for author in record.get("authors", ())]
        concepts = concept_matches(snapshot, wanted, number) if explain else []
        text = record.get("abstract", "").strip() or title
        cut, marks = snippet(snapshot, reading.terms, text, concepts) if explain else ("", [])
        year, venue = record.get("year"), record.get("venue")
        hits.append(Hit(record["id"], title, score, cut, marks, concepts, signals, authors, year, venue))
    return hits


def _concept(snapshot: Snapshot, named: Named) -> QueryConcept:
    theme = snapshot.themes[named.ontology]
    ontology, senses = theme.ontology, theme.lexicon.meanings(named.text)
    iris, labels = ontology.iris, ontology.labels
    meanings = [
        Meaning(iris[c], labels[c], [labels[p] for p in ontology.parents.row(c)], ontology.definitions[c])
        for c in (senses if len(senses) > 1 else ())
    ]
    return QueryConcept(iris[named.concept], labels[named.concept], ontology.name, named.text, meanings)
