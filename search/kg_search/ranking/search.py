from kg_indexing.snapshot import Snapshot
from kg_search.ranking.matches import concept_matches
from kg_search.ranking.ranker import Mode, matching, rank
from kg_search.ranking.reading import read
from kg_search.ranking.results import Hit, Interpretation, Results


def search(snapshot: Snapshot, q: str, limit: int, offset: int, mode: Mode) -> Results:
    reading = read(snapshot, q, (), mode != "keywords")
    numbers, scores = (each[offset:].tolist() for each in rank(snapshot, q, offset + limit, mode))
    hits = [
        Hit(
            r.id or "",
            r.title,
            score,
            r.abstract[:240],
            [],
            concept_matches(snapshot, reading.concepts, number),
            {},
            [a.name for a in r.authors],
            r.year,
            r.venue,
        )
        for number, score, r in zip(numbers, scores, snapshot.records(numbers), strict=True)
    ]
    shown = Interpretation(reading.words, [], [each.shown for each in reading.conditions], reading.notes)
    return Results(snapshot.index.count(matching(reading, mode)), hits, {}, shown, None)
