"""Scoring suggestions against the subjects that people gave."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kg_indexing.analysis import given_subjects
from kg_indexing.derived import digest
from kg_indexing.documents import Document
from kg_indexing.progress import Progress, silent
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_indexing.workers import batched
from kg_ontologies.arrays import Rows
from kg_ontologies.errors import InputError
from kg_ontologies.measures import Measure
from kg_search.suggestion.blend import Blend, current_blend, fit
from kg_search.suggestion.neighbours import indexed
from kg_search.suggestion.results import Options
from kg_search.suggestion.suggester import Suggester

MOST_HELD_OUT = 5000


@dataclass(frozen=True)
class Evaluation:
    """Each score is the mean over the documents."""

    ontology: str
    documents: int
    skipped: int
    """Test records with no subject of this ontology."""
    learnt_from: int
    precision: float
    recall: float
    f1: float
    ndcg: float
    semantic: float
    """The best-match average, by Lin's measure, of the suggested and the given subjects."""


def held_out(snapshot: Snapshot, theme: Theme, share: float, seed: int) -> list[Record]:
    members = indexed(snapshot, theme)
    if not 0 < share < 1:
        raise InputError(f"The share to hold out is {share}. Give one between 0 and 1, such as 0.2.")
    count = min(int(np.ceil(share * len(members))), MOST_HELD_OUT)
    return snapshot.records(np.random.default_rng(abs(seed)).permutation(members)[:count])


def evaluate(
    snapshot: Snapshot, theme: Theme, records: Sequence[Record], options: Options, progress: Progress = silent
) -> Evaluation:
    """A stored document with a test record's id or text is not learnt from. Nothing is stored."""
    ontology = theme.ontology
    tests = [(record, given) for record in records if (given := given_subjects(record, theme.lexicon))]
    if not tests:
        raise InputError(
            f"No document has a subject of {ontology.name} to score against. Give records with `subjects`."
        )
    members = indexed(snapshot, theme)
    rest = np.setdiff1d(members, _stored(snapshot, [record for record, _ in tests])).astype(np.int32)
    if len(rest) == len(members):
        blend = current_blend(snapshot, theme, progress)
    else:
        blend = Blend(snapshot, theme, rest, fit(snapshot, theme, rest, progress))
    suggester, measure = Suggester(snapshot, blend, options), Measure(ontology)
    rows: list[list[float]] = []
    for batch in batched(tests, 100):
        progress("Suggesting", len(rows), len(tests))
        # Keywords and reviews would give answers away.
        blind = [Record(title=record.title, abstract=record.abstract) for record, _ in batch]
        for (_, given), found in zip(batch, suggester.suggest(blind), strict=True):
            suggested = [ontology.positions[each.iri] for each in found.results]
            rows.append(scores(measure, suggested, given, suggester.limit))
    return Evaluation(
        ontology.name, len(tests), len(records) - len(tests), len(rest), *np.mean(rows, 0).tolist()
    )


def scores(measure: Measure, suggested: list[int], given: list[int], limit: int) -> list[float]:
    """Precision, recall, F1, nDCG at the limit, and the semantic score."""
    right = np.isin(suggested, given)
    hits, discounts = int(right.sum()), 1 / np.log2(np.arange(max(limit, 1)) + 2)
    return [
        hits / max(len(suggested), 1),
        hits / len(given),
        2 * hits / (len(suggested) + len(given)),
        float(discounts[: len(right)] @ right / discounts[: len(given)].sum()),
        float(measure.sets(np.array(suggested, np.int32), Rows.of([given]))[0]),
    ]


def _stored(snapshot: Snapshot, records: list[Record]) -> list[int]:
    by_id = (snapshot.find(record.id) for record in records if record.id)
    entries = (snapshot.analyser.entries.entry(Document(0, record, {})) for record in records)
    digests = np.array([*map(digest, entries)], np.uint64)
    return [n for n in by_id if n is not None] + np.flatnonzero(np.isin(snapshot.digests, digests)).tolist()
