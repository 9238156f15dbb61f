"""A person's verdicts on a document's subjects (Fiorini 2015, section 2.5.2)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np

from kg_indexing import identity
from kg_indexing.iris import DOCUMENTS, document_iri
from kg_indexing.records import MAX_LINE, Record, Review
from kg_indexing.snapshot import Snapshot
from kg_indexing.store import Store
from kg_indexing.triples import read_record
from kg_ontologies.errors import InputError, NotFoundError
from kg_ontologies.lookup import fold
from kg_ontologies.measures import Measure
from kg_ontologies.namespaces import KG
from kg_ontologies.ontology import Ontology
from kg_search.concepts import resolve
from kg_search.suggestion.results import MOST_NAMED, Replacement, Verdict
from kg_search.suggestion.tables import best


def identified(store: Store, record: Record) -> Record:
    """With the id and the reviews of the stored document that it is, if there is one."""
    iris = {document_iri(record.id)} if record.id else set()
    if not iris:
        iris.update(
            iri for key in identity.keys(record) for iri in store.subjects(KG + "key", key, DOCUMENTS)
        )
    for _, kept in sorted(filter(None, (read_record(store, iri) for iri in iris)), key=lambda held: held[0]):
        if record.id or identity.same_work(kept, record):
            return record.model_copy(update={"id": kept.id, "reviews": kept.reviews + record.reviews})
    return record


def reviewed(
    snapshot: Snapshot,
    record: Record,
    accept: Sequence[str],
    reject: Sequence[str],
    replace: Mapping[str, str],
    by: str | None,
    ontology: str | None,
) -> Record:
    """The record with these verdicts added. A replacement rejects one concept and accepts another."""
    if not 0 < len(accept) + len(reject) + len(replace) <= MOST_NAMED:
        raise InputError(f"Name from 1 to {MOST_NAMED} concepts to accept, reject or replace.")
    if by and len(by) > MAX_LINE:
        raise InputError(f"The reviewer's name is over {MAX_LINE:,} characters long. Shorten it.")

    def iri(reference: str) -> str:
        if reference in record.given_subjects:  # it may be of no loaded ontology
            return reference
        found, concept = resolve(snapshot, reference, ontology)
        return found.iris[concept]

    accepted: dict[str, str | None] = dict.fromkeys(map(iri, accept))
    accepted |= {iri(new): iri(old) for old, new in replace.items()}
    rejected = dict.fromkeys(map(iri, [*reject, *replace]))
    if both := accepted.keys() & rejected:
        raise InputError(f"<{min(both)}> is both accepted and rejected. Choose one.")
    # The latest review wins, also over one from a clock that ran ahead.
    at = max([datetime.now(UTC), *(review.at + timedelta(microseconds=1) for review in record.reviews)])
    reviews = [Review(concept=concept, accepted=False, by=by, at=at) for concept in rejected]
    reviews += [Review(concept=c, accepted=True, by=by, at=at, replaces=old) for c, old in accepted.items()]
    return record.model_copy(update={"reviews": record.reviews + reviews})


def all_reviewed(
    snapshot: Snapshot, verdicts: Sequence[Verdict], by: str | None, ontology: str | None
) -> list[Record]:
    """Each document that the verdicts name, with its own added."""
    references: dict[str, dict[bool, list[str]]] = defaultdict(lambda: {True: [], False: []})
    for verdict in verdicts:
        references[verdict.id][verdict.accepted].append(_reference(snapshot, verdict))
    records = []
    for record in snapshot.records(map(snapshot.number, references)):
        named = references[record.id or ""]
        try:
            records.append(reviewed(snapshot, record, named[True], named[False], {}, by, ontology))
        except (InputError, NotFoundError) as error:
            raise type(error)(
                f"For {(record.title or record.id or '')[:60]!r}: {error} Nothing was stored."
            ) from None
    return records


def _reference(snapshot: Snapshot, verdict: Verdict) -> str:
    for ontology in (theme.ontology for theme in snapshot.themes.values()):
        concept = ontology.positions.get(verdict.suggested or "")
        if concept is not None and fold(ontology.labels[concept]) == fold(verdict.subject):
            return ontology.iris[concept]
    return verdict.subject


def replacements(ontology: Ontology, concept: int, limit: int) -> list[Replacement]:
    """The nearest concepts by Lin's measure, and then those that are only linked to it."""
    if not 0 <= limit <= MOST_NAMED:
        raise InputError(f"Give a limit from 0 to {MOST_NAMED}.")
    similarities = Measure(ontology).pairs(concept, np.arange(len(ontology), dtype=np.int32))
    order = similarities.copy()
    for links in (ontology.parents, ontology.children, ontology.related):
        order[links.row(concept)] += 1e-3
    order[ontology.deprecated | ontology.structural] = order[concept] = 0
    return [
        Replacement(ontology.iris[c], ontology.labels[c], float(similarities[c])) for c in best(order, limit)
    ]
