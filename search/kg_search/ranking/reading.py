"""What a query asks for: the words and concepts that rank, and the conditions that filter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kg_indexing.index.entries import concept_term, exact
from kg_indexing.index.queries import Between, Boolean, OneOf, Phrase, Query
from kg_indexing.languages import stop_words
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean
from kg_ontologies.errors import InputError, TooLargeError
from kg_search.ranking.syntax import Group, Node, Text, Years, parse

MOST_CHARACTERS = 20_000
MOST_WORDS = 300
PROSE = 7
"""Among so many bare words, quotation marks are punctuation and demand no phrase."""
WORD = re.compile(r"[^\W_]+")


class Named(NamedTuple):
    """A concept, and the text that names it."""

    ontology: str
    concept: int
    text: str

    @property
    def term(self) -> str:
        return concept_term(self.ontology, self.concept)


class Condition(NamedTuple):
    query: Query
    shown: str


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
    like: int | None = None
    """The document that stands for the query."""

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


def read(snapshot: Snapshot, q: str, meanings: Sequence[str] = (), concepts: bool = True) -> Reading:
    """`meanings` are the IRIs to choose where a term is ambiguous."""
    if not q.strip():
        raise InputError("The query is empty. Give some words, or a filter such as year:2024.")
    if len(q) > MOST_CHARACTERS:
        raise TooLargeError(f"The query has {len(q):,} characters. Shorten it to {MOST_CHARACTERS:,}.")
    tree = parse(q.encode(errors="replace").decode())
    wanted = list(_wanted(tree))
    text = " ".join(each.text for each in wanted if each.field in (None, "title")).strip()
    reading = read_text(snapshot, text, meanings, concepts)
    conditions = _Conditions(snapshot, meanings)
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
    return replace(reading, conditions=found, required=required, notes=reading.notes + conditions.notes)


def read_doi(doi: str, ids: Sequence[str]) -> Reading:
    """A query that is a DOI asks for the documents that have it, and ranks nothing."""
    notes = [] if ids else ["No document has this DOI."]
    return Reading(conditions=[Condition(OneOf("id", ids), f"doi:{doi}")], notes=notes)


def read_text(snapshot: Snapshot, text: str, meanings: Sequence[str] = (), concepts: bool = True) -> Reading:
    """As `read`, with no syntax."""
    stop, cleaned = stop_words(snapshot.language), clean(text).text.strip() or text
    every = WORD.findall(cleaned)
    acronyms = not cleaned.isupper()
    words = [w for w in every if w.lower() not in stop or (acronyms and w[1:].isupper())] or every
    named = list(_concepts(snapshot, text, meanings)) if concepts and words and snapshot.themes else []
    notes = [f"Only the first {MOST_WORDS} words rank."] if len(words) > MOST_WORDS else []
    words = words[:MOST_WORDS]
    return Reading(cleaned, words, snapshot.index.words(" ".join(words)), named[:MOST_WORDS], notes=notes)


def _concepts(snapshot: Snapshot, text: str, meanings: Sequence[str]) -> Iterator[Named]:
    (found,) = snapshot.analyser.extractor.extract([Record(abstract=text)])
    for lexicon, mentions in zip(snapshot.analyser.lexicons, found, strict=True):
        ontology = lexicon.ontology
        for concept, (span, *_) in mentions:
            label = text[span.start : span.end]
            picked = [c for c in lexicon.meanings(label) if ontology.iris[c] in meanings] if meanings else []
            yield from (Named(ontology.name, each, label) for each in picked or [concept])


def _wanted(node: Node) -> Iterator[Text]:
    if isinstance(node, Text):
        yield node
    elif isinstance(node, Group) and node.operator != "NOT":
        for member in node.members:
            yield from _wanted(member)


def _parts(node: Node) -> Iterator[Node]:
    """What stands side by side."""
    if isinstance(node, Group) and not node.operator:
        for member in node.members:
            yield from _parts(member)
    else:
        yield node


class _Conditions:
    def __init__(self, snapshot: Snapshot, meanings: Sequence[str]) -> None:
        self._snapshot, self._meanings = snapshot, meanings
        self.notes: list[str] = []

    def of(self, node: Node) -> Condition | None:
        match node:
            case Years(low, high):
                ends = " TO ".join("*" if end is None else str(end) for end in (low, high))
                return Condition(Between("year", low, high), f"year:[{ends}]")
            case Text("concept", text):
                if not (named := self.named(text)):
                    self.notes.append(f"No concept has the label or IRI {text!r}.")
                return Condition(OneOf("under", [each.term for each in named]), f'concept:"{text}"')
            case Text("author=" | "venue=" as name, text):
                return Condition(OneOf(f"{name[:-1]}_name", [exact(text)]), f'{name}"{text}"')
            case Text(name, text):
                shown = f'{name}:"{text}"' if name else f'"{text}"'
                query = self._words(name or "text", clean(text).text.strip() or text)
                return Condition(query, shown) if query else None
        return self._group(node)

    def _words(self, name: str, text: str) -> Query | None:
        if not (words := self._snapshot.index.words(text, name)):
            return None
        if name != "author" or len(words) == 1:
            return Phrase(name, words)
        if any(len(word) == 1 for word in words):
            self.notes.append(
                "An initial matches only a name stored with that initial. Try the surname alone."
            )
        turns = range(min(len(words), 4))  # "Ada Lovelace" is also "Lovelace, Ada"
        orders = dict.fromkeys(tuple(words[at:] + words[:at]) for turn in turns for at in (turn, -turn))
        return Boolean(should=[Phrase(name, order) for order in orders])

    def _group(self, node: Group) -> Condition | None:
        members = [condition for member in node.members if (condition := self.of(member))]
        queries, shown = [each.query for each in members], [each.shown for each in members]
        if members and node.operator == "NOT":
            return Condition(Boolean(must_not=queries), f"NOT {shown[0]}")
        if len(members) < 2:
            return next(iter(members), None)
        if node.operator == "OR":
            return Condition(Boolean(should=queries), f"({' OR '.join(shown)})")
        return Condition(Boolean(filter=queries), f"({' AND '.join(shown)})")

    def named(self, text: str) -> list[Named]:
        """The concept of this IRI, or those of this label, in any ontology."""
        found: dict[Named, str] = {}
        for name, theme in self._snapshot.themes.items():
            ontology = theme.ontology
            position = ontology.positions.get(text.strip("<>"))
            concepts = theme.lexicon.meanings(text) if position is None else [ontology.successors[position]]
            found |= {Named(name, int(c), text): ontology.iris[c] for c in concepts if c >= 0}
        return [each for each, iri in found.items() if iri in self._meanings] or list(found)
