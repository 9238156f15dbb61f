"""Reviewers for a submission: the authors of the documents most like it, less those with a conflict."""

from collections import Counter
from itertools import chain

from kg_indexing.index.entries import concept_term
from kg_indexing.index.queries import Boolean, Terms
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.tasks.names import read_orcid
from kg_indexing.tasks.researchers import RESEARCHER
from kg_indexing.text import clean
from kg_search.profiles.directory import Directory
from kg_search.profiles.results import Conflict, Reviewers

NEIGHBOURS = 200
COPIES = 5
MOST_WORDS = 500


def reviewers(directory: Directory, submission: Record, limit: int) -> Reviewers:
    """A document gives each of its n authors its squared likeness, over the square root of n."""
    snapshot, kind = directory.snapshot, directory.kind("researcher")
    likeness = _neighbours(snapshot, submission)
    # A stored copy of the submission tells its authors, even if the submission does not.
    nearest = snapshot.records(list(likeness)[:COPIES])
    copies = [each for each in nearest if submission.abstract and each.abstract == submission.abstract]
    bylines = [author for record in (submission, *copies) for author in record.authors]
    shares = directory.appearing(kind, list(likeness))
    sizes = Counter(chain.from_iterable(shares.values()))
    weights = {number: likeness[number] ** 2 / size**0.5 for number, size in sizes.items()}

    # One person may be several researchers for want of evidence, so whoever bears a name is barred with it.
    authors = directory.bearers(author.name for author in bylines)
    authors |= {directory.id(RESEARCHER + read_orcid(author.orcid)) for author in bylines}
    coauthors = set(directory.appearing(kind, directory.documents(sorted(authors))))
    coauthors |= directory.bearers(directory.names(coauthors))
    barred = dict.fromkeys(coauthors, "co-author") | dict.fromkeys(authors, "author")
    free = {each: numbers for each, numbers in shares.items() if each not in barred}
    conflicts = directory.ties(kind, {each: shares[each] for each in shares.keys() - free}, weights, limit)
    excluded = [
        Conflict(t.iri, t.label, t.kind, t.documents, t.names, barred[directory.id(t.iri)]) for t in conflicts
    ]
    return Reviewers(directory.ties(kind, free, weights, limit), excluded)


def _neighbours(snapshot: Snapshot, record: Record) -> dict[int, float]:
    """BM25 over words and concepts, as a share of the best score."""
    words = Counter(snapshot.index.words(clean("\n".join(record.texts)).text))
    concepts = {
        concept_term(name, concept): 1.0
        for name, annotation in snapshot.analyser.annotate([record])[0].items()
        for concept in annotation.concepts
    }
    fields = {"text": {word: n**0.5 for word, n in words.most_common(MOST_WORDS)}, "concept": concepts}
    if not (should := [Terms(field, terms) for field, terms in fields.items() if terms]):
        return {}
    hits = snapshot.index.search(Boolean(should=should), NEIGHBOURS)
    return dict(
        zip(hits.numbers.tolist(), (hits.scores / hits.scores.max(initial=1e-9)).tolist(), strict=True)
    )
