"""How well an ontology suits a collection, and the frequent phrases that it lacks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.mentions import Mention
from kg_indexing.phrases import FrequentPhrase, Phrase, count_phrases, key_phrases
from kg_indexing.records import TEXT_FIELDS, Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean
from kg_ontologies.errors import InputError
from kg_ontologies.ontology import Concept

SAMPLE = 2000
ONE_WORD_WEIGHT = 0.2
"""A frequent single word is less often a term than a frequent phrase is."""


@dataclass(frozen=True)
class UsedConcept(Concept):
    documents: int


@dataclass(frozen=True)
class MissingPhrase:
    phrase: str
    documents: int
    example: str | None
    """The id of a document that uses it."""
    broader: Concept | None
    """A concept that a part of the phrase names, under which it might be filed."""


@dataclass(frozen=True)
class OntologyFit:
    ontology: str
    documents: int
    """How many were read. All counts and shares are of these."""
    document_coverage: float
    """The share of documents that name a concept. Everyday words do not count."""
    phrase_coverage: float
    """The share of the uses of recurring phrases, of several words, that name a concept as a whole."""
    concepts_per_document: float
    concepts_used: int
    concepts: int
    commonest: list[UsedConcept]
    missing: list[MissingPhrase]


def ontology_fit(snapshot: Snapshot, lexicon: Lexicon, limit: int) -> OntologyFit:
    """On documents spread evenly over the collection."""
    if not snapshot.size:
        raise InputError("There are no documents to fit an ontology to. Add some with `kgserver add FILE`.")
    size = min(snapshot.size, SAMPLE)
    records = snapshot.records(snapshot.numbers[[i * snapshot.size // size for i in range(size)]])
    return fit_records(records, lexicon, limit, snapshot.analyser.pipeline)


def fit_records(
    records: Sequence[Record], lexicon: Lexicon, limit: int, pipeline: str | None = None
) -> OntologyFit:
    from kg_indexing.extraction.extractor import Extractor

    ontology = lexicon.ontology
    extracted = [found for (found,) in Extractor([lexicon], ontology.language, pipeline).extract(records)]
    named = [[m.concept for m in found if lexicon.salience[m.concept] == 1] for found in extracted]
    used = Counter(concept for concepts in named for concept in concepts)
    documents = [_phrases(*pair, ontology.language) for pair in zip(records, extracted, strict=True)]
    frequent = count_phrases([phrase for phrase, _ in phrases] for phrases in documents)

    covered: Counter[str] = Counter()
    examples: dict[str, str | None] = {}
    for record, phrases in zip(records, documents, strict=True):
        covered.update({phrase.key for phrase, inside in phrases if inside})
        examples.update((phrase.key, record.id) for phrase, _ in phrases if phrase.whole)
    long = [phrase for phrase in frequent if " " in phrase.key]
    lacking = [p for p in frequent if 2 * covered[p.key] < p.documents and not lexicon.meanings(p.text)]
    lacking.sort(key=lambda phrase: -phrase.documents * (1 if " " in phrase.key else ONE_WORD_WEIGHT))
    return OntologyFit(
        ontology.name,
        len(records),
        document_coverage=sum(map(bool, named)) / len(records),
        phrase_coverage=sum(covered[p.key] for p in long) / max(sum(p.documents for p in long), 1),
        concepts_per_document=used.total() / len(records),
        concepts_used=len(used),
        concepts=len(ontology) - int(ontology.deprecated.sum()),
        commonest=[UsedConcept(ontology.iris[c], ontology.labels[c], n) for c, n in used.most_common(limit)],
        missing=[
            MissingPhrase(p.text, p.documents, examples[p.key], _broader(p, lexicon)) for p in lacking[:limit]
        ],
    )


def _phrases(record: Record, mentions: list[Mention], language: str) -> list[tuple[Phrase, bool]]:
    """Each candidate phrase, and whether it lies inside a mention."""
    found = []
    for field, text in zip(TEXT_FIELDS, record.texts, strict=True):
        cleaned = clean(text)
        spans = [span for mention in mentions for span in mention.spans if span.field == field]
        for phrase in key_phrases(cleaned.text, language):
            start, end = cleaned.original(phrase.start, phrase.end)
            found.append((phrase, any(span.start <= start and end <= span.end for span in spans)))
    return found


def _broader(phrase: FrequentPhrase, lexicon: Lexicon) -> Concept | None:
    """The longest part that keeps the head noun and is a label."""
    words = phrase.text.split()
    for cut in range(1, len(words)):
        part = words[:-cut] if lexicon.morphology.head_first else words[cut:]
        if meanings := lexicon.meanings(" ".join(part)):
            return lexicon.ontology.concept(meanings[0])
    return None
