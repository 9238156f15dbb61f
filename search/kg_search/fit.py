"""How well an ontology suits a collection, and the frequent phrases that it lacks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.mentions import Mention
from kg_indexing.phrases import PARAGRAPH, Phrases, key_phrases
from kg_indexing.records import TEXT_FIELDS, Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean
from kg_ontologies.arrays import Flags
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

    ontology, texts = lexicon.ontology, [[clean(text).text for text in record.texts] for record in records]
    cleaned = [
        record.model_copy(update={"title": a, "abstract": b, "keywords": [c]})
        for record, (a, b, c) in zip(records, texts, strict=True)
    ]
    extracted = [found for (found,) in Extractor([lexicon], ontology.language, pipeline).extract(cleaned)]
    named = [[m.concept for m in found if lexicon.salience[m.concept] == 1] for found in extracted]
    used = Counter(concept for concepts in named for concept in concepts)

    phrases = key_phrases([PARAGRAPH.join(fields) + PARAGRAPH for fields in texts], ontology.language)
    documents, covered = phrases.frequencies(), phrases.frequencies(_in_mentions(phrases, texts, extracted))
    recurring, long = phrases.recurring(), np.array([" " in key for key in phrases.keys], bool)
    ranks, lacking = documents * np.where(long, 1, ONE_WORD_WEIGHT), recurring & (2 * covered < documents)
    uses = phrases.whole & lacking[phrases.ids]
    wordings = phrases.wordings(uses)
    examples = dict(zip(phrases.ids[uses].tolist(), phrases.owners[uses].tolist(), strict=True))
    missing: list[MissingPhrase] = []
    for id in sorted(examples, key=lambda id: (-ranks[id], -documents[id], phrases.keys[id])):
        text = wordings[phrases.keys[id]].most_common(1)[0][0]
        if len(missing) < limit and not lexicon.meanings(text):
            example = records[examples[id]].id
            missing.append(MissingPhrase(text, int(documents[id]), example, _broader(text, lexicon)))
    return OntologyFit(
        ontology.name,
        len(records),
        document_coverage=sum(map(bool, named)) / len(records),
        phrase_coverage=float(covered[recurring & long].sum() / max(documents[recurring & long].sum(), 1)),
        concepts_per_document=used.total() / len(records),
        concepts_used=len(used),
        concepts=len(ontology) - int(ontology.deprecated.sum()),
        commonest=[UsedConcept(ontology.iris[c], ontology.labels[c], n) for c, n in used.most_common(limit)],
        missing=missing,
    )


def _in_mentions(phrases: Phrases, texts: list[list[str]], extracted: list[list[Mention]]) -> Flags:
    reach, offset = np.zeros(len(phrases.text), np.int32), 0
    for fields, mentions in zip(texts, extracted, strict=True):
        starts = {}
        for name, text in zip(TEXT_FIELDS, fields, strict=True):
            starts[name], offset = offset, offset + len(text) + len(PARAGRAPH)
        for field, start, end in (span for mention in mentions for span in mention.spans):
            at = starts[field] + start
            reach[at] = max(reach[at], starts[field] + end)
    return np.asarray(np.maximum.accumulate(reach)[phrases.starts] >= phrases.ends)


def _broader(phrase: str, lexicon: Lexicon) -> Concept | None:
    """The longest part that keeps the head noun and is a label."""
    words = phrase.split()
    for cut in range(1, len(words)):
        part = words[:-cut] if lexicon.morphology.head_first else words[cut:]
        if meanings := lexicon.meanings(" ".join(part)):
            return lexicon.ontology.concept(meanings[0])
    return None
