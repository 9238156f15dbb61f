"""What a query asks for: the words and concepts that rank, and the conditions that filter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kg_indexing.identity import keys
from kg_indexing.index.entries import cleaned_texts
from kg_indexing.index.queries import Boolean, OneOf, Query
from kg_indexing.iris import DOCUMENTS, document_id
from kg_indexing.languages import stop_words
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.store import Store
from kg_indexing.text import clean
from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.namespaces import KG
from kg_search.ranking.conditions import Condition, Conditions, Named
from kg_search.ranking.syntax import Group, Node, Text, parse

MOST_CHARACTERS = 20_000
MOST_WORDS = 300
PROSE = 7
"""Among so many bare words, quotation marks are punctuation and demand no phrase."""
EXAMPLE_WORDS, EXAMPLE_CONCEPTS = 25, 6
WORD = re.compile(r"[^\W_]+")
_DOI = re.compile(r"(?:doi: ?|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d{4,9}(?:\.\d+)*/[!-~]{1,400})", re.I)


@dataclass(frozen=True)
class Reading:
    text: str = ""
    """All that ranks: the query without its operators, its filters and what it excludes."""
    words: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    """The index's terms for `words`, in order."""
    concepts: list[Named] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    required: list[Named] = field(default_factory=list)
    """The concepts that `concept:` asks for."""
    notes: list[str] = field(default_factory=list)
    meanings: Sequence[str] = ()
    """The IRIs to choose where a term is ambiguous."""
    like: int | None = None
    """The document that stands for the query."""
    wordless: bool = False
    """Whether the conditions are enough to match: `halo OR year:2020` needs none of the words that rank."""

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.terms)

    @property
    def conceptual(self) -> bool:
        """Whether it is nothing but the names of a few concepts, which then count as its words do."""
        labels = {word for each in self.concepts for word in WORD.findall(each.text)}
        return 0 < len({each.text for each in self.concepts}) <= 2 and labels.issuperset(self.words)

    @property
    def filters(self) -> list[Query]:
        return [condition.query for condition in self.conditions]


def read(snapshot: Snapshot, q: str, meanings: Sequence[str] = ()) -> Reading:
    """All but the concepts that rank, which `with_concepts` finds while the encoder is at work."""
    if not q.strip():
        raise InputError("The query is empty. Give some words, or a filter such as year:2024.")
    if len(q) > MOST_CHARACTERS:
        raise TooLargeError(f"The query has {len(q):,} characters. Shorten it to {MOST_CHARACTERS:,}.")
    tree = parse(q.encode(errors="replace").decode())
    wanted = list(_wanted(tree))
    text = " ".join(each.text for each in wanted if each.field in (None, "title")).strip()
    reading = _read_words(snapshot, text)
    conditions = Conditions(snapshot, meanings)
    parts = list(_parts(tree))
    texts = [part for part in parts if isinstance(part, Text) and not part.field]
    prose = sum(len(part.text.split()) for part in texts if not part.quoted) >= PROSE
    ranking_only = {part for part in texts if prose or not part.quoted}
    if any(part.quoted for part in ranking_only):
        conditions.notes.append("In a query this long, a quoted phrase is not required. Join it with AND.")
    if re.search(r"[^\W\d_]{3}\*", q):
        conditions.notes.append("There are no wildcards: a word with * is read as the plain word.")
    found = [condition for part in parts if part not in ranking_only and (condition := conditions.of(part))]
    required = [n for each in wanted if each.field == "concept" for n in conditions.named(each.text)]
    notes = reading.notes + conditions.notes
    wordless = bool(found) and not ranking_only and _has_choice(tree)
    return replace(
        reading, conditions=found, required=required, notes=notes, meanings=meanings, wordless=wordless
    )


def read_doi(store: Store, q: str) -> Reading | None:
    """If the query is a DOI. The store has those, among the keys that find duplicates."""
    if not (doi := _DOI.fullmatch(q.strip())):
        return None
    key = keys(Record(title=doi[1], doi=doi[1]))[0]
    ids = [document_id(iri) for iri in store.subjects(KG + "key", key, DOCUMENTS)]
    notes = [] if ids else ["No document has this DOI."]
    return Reading(conditions=[Condition(OneOf("id", ids), f"doi:{doi[1]}")], notes=notes)


def read_example(snapshot: Snapshot, number: int, query: Reading) -> Reading:
    """A document's most telling words and concepts, beside those of `query`, whose filters hold."""
    (record,), forward = snapshot.records([number]), snapshot.index.forward
    words = _read_words(snapshot, " ".join(cleaned_texts(record))).words
    ids, first, counts = np.unique(forward.word_ids(words), return_index=True, return_counts=True)
    worth = np.sqrt(counts) * forward.weights[ids] * (forward.frequencies[ids] > 1)
    words = query.words + [
        words[at] for at in np.sort(first[np.argsort(-worth, kind="stable")[:EXAMPLE_WORDS]])
    ]
    concepts = []
    for name, theme in snapshot.themes.items():
        weighted = theme.weighted(np.array([number], np.int32))
        best = weighted.concepts.values[
            np.argsort(-weighted.weights, kind="stable")[:EXAMPLE_CONCEPTS]
        ].tolist()
        concepts += [Named(name, concept, theme.ontology.labels[concept]) for concept in best]
    other = Condition(Boolean(must_not=[OneOf("number", [number])]), f"not the document {record.id}")
    terms = snapshot.index.words(" ".join(words))
    conditions = [*query.conditions, other]
    return replace(
        query, words=words, terms=terms, concepts=concepts, conditions=conditions, like=number, wordless=False
    )


def with_concepts(snapshot: Snapshot, reading: Reading) -> Reading:
    if not (reading.text and reading.words and snapshot.themes):
        return reading
    named, meanings = [], reading.meanings
    (found,) = snapshot.analyser.extractor.extract([Record(abstract=reading.text)])
    for lexicon, mentions in zip(snapshot.analyser.lexicons, found, strict=True):
        ontology = lexicon.ontology
        for concept, (span, *_) in mentions:
            label = reading.text[span.start : span.end]
            picked = [c for c in lexicon.meanings(label) if ontology.iris[c] in meanings] if meanings else []
            named += [Named(ontology.name, each, label) for each in picked or [concept]]
    return replace(reading, concepts=named[:MOST_WORDS] + reading.concepts)


def _read_words(snapshot: Snapshot, text: str) -> Reading:
    stop, cleaned = stop_words(snapshot.language), clean(text).text.strip() or text
    every, acronyms, notes = list(WORD.finditer(cleaned)), not cleaned.isupper(), []
    kept = [w for w in every if w[0].lower() not in stop or (acronyms and w[0][1:].isupper())] or every
    if len(kept) > MOST_WORDS:
        cleaned, notes = cleaned[: kept[MOST_WORDS].start()], [f"Only the first {MOST_WORDS} words rank."]
    words = [word[0] for word in kept[:MOST_WORDS]]
    return Reading(cleaned, words, snapshot.index.words(" ".join(words)), notes=notes)


def _wanted(node: Node) -> Iterator[Text]:
    if isinstance(node, Text):
        yield node
    elif isinstance(node, Group) and node.operator != "NOT":
        for member in node.members:
            yield from _wanted(member)


def _has_choice(node: Node) -> bool:
    return isinstance(node, Group) and (node.operator == "OR" or any(map(_has_choice, node.members)))


def _parts(node: Node) -> Iterator[Node]:
    """What stands side by side."""
    if isinstance(node, Group) and not node.operator:
        for member in node.members:
            yield from _parts(member)
    else:
        yield node
