"""The graph patterns that the server's indexes answer. Each becomes a VALUES block, which then joins.

(?document ?score) kg:search ("text" 100)
?document kg:under <concept>, or "label", or ?concept
(?researcher ?score) kg:reviewers ("abstract" "author" "author")
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryResultsFormat, QuerySolutions, RdfFormat, Store, parse

from kg_indexing.iris import DOCUMENTS
from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import KG
from kg_search.sparql.syntax import Edit, Token, rewrite, shared_subject, terms, tokenize, values_before

SEARCH, UNDER, REVIEWERS = KG + "search", KG + "under", KG + "reviewers"
DEFAULT_HITS, MAX_HITS, MAX_CONCEPTS = 100, 1000, 1000
SCAN_GAIN = 10
"""A scan reads about so many documents' IRIs in the time that looking up one takes."""
USAGE = {
    SEARCH: 'Write `?document kg:search "text"`, or `(?document ?score) kg:search ("text" LIMIT)` as a '
    f"statement of its own. The text is a constant, and the limit is from 1 to {MAX_HITS}.",
    UNDER: 'Write `?document kg:under CONCEPT`, with a variable and an IRI, a "label" or another variable. '
    f"What stands before it in the same braces has to bind that one, to at most {MAX_CONCEPTS:,} concepts, "
    "with no FILTER. For anything else, use FILTER(kg:isUnder(?document, ?concept)).",
    REVIEWERS: 'Write `(?researcher ?score) kg:reviewers ("abstract" "author" "author")` as a statement '
    "of its own, with constant texts and any number of authors.",
}

_NUMBER, _DOCUMENTS = NamedNode(KG + "number"), NamedNode(DOCUMENTS)
_documents: dict[int, str] = {}


@dataclass(frozen=True)
class Patterns:
    store: Store
    ask: Callable[..., Any]
    """Calls a method of `Abilities`, by name, in the server's process."""
    select: Callable[[str], Any]
    """Runs a query, on the request's dataset if that names one."""

    def expand(self, query: str) -> str:
        if "search" not in query and "under" not in query and "reviewers" not in query:
            return query
        return rewrite(query, self._edits(query, tokenize(query)))

    def _edits(self, query: str, tokens: list[Token]) -> Iterator[Edit]:
        done = 0
        for at in range(1, len(tokens) - 1):
            before, predicate, after = tokens[at - 1 : at + 2]
            if predicate.kind != "iri" or predicate.text not in USAGE or not _is_predicate(before, after):
                continue
            first, subjects = (
                (at - 1, shared_subject(tokens, at)) if before.text == ";" else terms(tokens, at, -1)
            )
            last, objects = terms(tokens, at, 1)
            following = [token.text for token in tokens[last + 1 : last + 3]]
            continued = following[:1] == [";"]
            if not _is_well_formed(predicate.text, subjects, objects, continued) or following[:1] == [","]:
                raise _misuse(query, predicate)

            names = [subject.text for subject in subjects]
            rows: list[tuple[str, ...]]
            if objects[0].kind == "variable":
                names.append(objects[0].text)
                concepts = self._concepts(query, tokens, first, objects[0])
                rows = [(iri, str(c)) for c in concepts for iri in self._iris(self.ask("under", c.value))]
            else:
                rows = self._rows(predicate.text, objects)
            values = " ".join(f"({' '.join(row[: len(names)])})" for row in rows)
            text = f" VALUES ({' '.join(names)}) {{ {values} }} "
            if continued and not (following[-1] in USAGE or following[-1] in (".", "}")):
                text += f"{names[0]} "
            start = max(done, tokens[first].start)
            done = tokens[last + continued].end
            yield Edit(start, done, text)

    def _concepts(self, query: str, tokens: list[Token], statement: int, variable: Token) -> list[NamedNode]:
        solutions = self.select(values_before(query, tokens, statement, variable.text))
        found = [solution[0] for solution in islice(solutions, MAX_CONCEPTS + 1)]
        if None in found or len(found) > MAX_CONCEPTS:
            raise _misuse(query, variable._replace(text=UNDER))
        return [each for each in found if isinstance(each, NamedNode)]

    def _rows(self, predicate: str, objects: list[Token]) -> list[tuple[str, ...]]:
        first, *others = (_unquote(each.text) if each.kind == "string" else each.text for each in objects)
        if predicate == UNDER:
            concept = self.ask("concept", first) if objects[0].kind == "string" else first
            return [(iri,) for iri in self._iris(self.ask("under", concept))]
        if predicate == REVIEWERS:
            found = self.ask("reviewers", DEFAULT_HITS, first, *others)
            return [(f"<{iri}>", str(Literal(score))) for iri, score in found]
        hits = self.ask("search", first, int(others[0]) if others else DEFAULT_HITS)
        return [(iri, str(Literal(score))) for number, score in hits for iri in self._iris([number])]

    def _iris(self, numbers: list[int]) -> list[str]:
        """A number never passes to another document, so a worker looks each one up once."""
        missing = [number for number in numbers if number not in _documents]
        if len(missing) * SCAN_GAIN > max(missing, default=0):
            listed = self.store.query(f"SELECT ?n ?d {{ GRAPH {_DOCUMENTS} {{ ?d {_NUMBER} ?n }} }}")
            assert isinstance(listed, QuerySolutions)
            _, *lines = (listed.serialize(format=QueryResultsFormat.TSV) or b"").decode().splitlines()
            _documents.update((int(number), iri) for number, iri in map(str.split, lines))
        else:
            for number, term in zip(missing, map(Literal, missing), strict=True):
                for quad in self.store.quads_for_pattern(None, _NUMBER, term, _DOCUMENTS):
                    if quad.object == term:  # as in `Store.subjects`
                        _documents[number] = str(quad.subject)
        return [_documents[number] for number in numbers if number in _documents]


def _misuse(query: str, predicate: Token) -> InputError:
    line = query.count("\n", 0, predicate.start) + 1
    return InputError(f"Line {line}: {USAGE[predicate.text]}")


def _is_predicate(before: Token, after: Token) -> bool:
    """Otherwise the query is about the term itself, as in `DESCRIBE kg:search`."""
    return (before.kind in ("variable", "iri") or before.text in (")", ";")) and (
        after.kind in ("variable", "iri", "string", "number") or after.text == "("
    )


def _is_well_formed(predicate: str, subjects: list[Token], objects: list[Token], continued: bool) -> bool:
    left, right = [token.kind for token in subjects], [token.kind for token in objects]
    if predicate == UNDER:
        return left == ["variable"] and right in (["iri"], ["string"], ["variable"])
    if not (left == ["variable"] or (left == ["variable", "variable"] and not continued)):
        return False
    if predicate == REVIEWERS:
        return set(right) == {"string"}
    if right == ["string", "number"]:
        return objects[1].text.isdecimal() and 0 < float(objects[1].text) <= MAX_HITS
    return right == ["string"]


def _unquote(string: str) -> str:
    """SPARQL writes strings as Turtle does."""
    literal = next(parse(f"[] a {string} .", RdfFormat.TURTLE)).object
    assert isinstance(literal, Literal)
    return literal.value
