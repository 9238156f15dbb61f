"""The parts of a query that filter, in the index's terms."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic_core import from_json

from kg_indexing.index.entries import concept_term, exact
from kg_indexing.index.queries import Between, Boolean, OneOf, Phrase, Query
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean
from kg_search.ranking.bylines import author_names
from kg_search.ranking.syntax import Group, Node, Text, Years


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


class Conditions:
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
        turns = range(min(len(words), 4))  # "Ada Lovelace" is also "Lovelace, Ada"
        orders = dict.fromkeys(tuple(words[at:] + words[:at]) for turn in turns for at in (turn, -turn))
        phrases = [Phrase(name, order) for order in orders]
        return Boolean(should=[*phrases, OneOf("author_name", self._fuller_names(text, words))])

    def _fuller_names(self, text: str, words: list[str]) -> list[str]:
        """The stored names that spell out this one's initials, or add a middle name."""
        from kg_indexing.tasks.names import read_name

        index, asked = self._snapshot.index, read_name(text)
        initials = "".join(part for part in asked.given if len(part) == 1)
        spelled = [Phrase("author", [word]) for word in words if len(word) > 1 and word != initials]
        if not (spelled and asked.given):
            return []
        numbers = index.search(Boolean(filter=spelled), self._snapshot.size).numbers.tolist()
        names = {
            name for stored in index.stored(numbers).values() for name in author_names(from_json(stored))
        }
        needed = {phrase.words[0] for phrase in spelled}
        near = {name: read_name(name) for name in names if needed.issubset(index.words(name, "author"))}
        return [name for name, own in near.items() if own.given and own.fits(asked)]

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
