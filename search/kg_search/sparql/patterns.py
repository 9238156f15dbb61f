"""The graph patterns that the server's indexes answer. Each becomes a VALUES block, which then joins.

(?document ?score) kg:search ("text" 100)
?document kg:under <concept>
(?researcher ?score) kg:reviewers ("abstract" "author" "author")
"""

from collections.abc import Callable, Iterator
from typing import Any

from pyoxigraph import Literal, NamedNode, RdfFormat, Store, parse

from kg_indexing.iris import DOCUMENTS
from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import KG
from kg_search.sparql.syntax import Edit, Token, rewrite, tokenize

SEARCH, UNDER, REVIEWERS = KG + "search", KG + "under", KG + "reviewers"
DEFAULT_HITS, MAX_HITS = 100, 1000
USAGE = {
    SEARCH: 'Write `?document kg:search "text"`, or `(?document ?score) kg:search ("text" LIMIT)` as a '
    f"statement of its own. The text is a constant, and the limit is from 1 to {MAX_HITS}.",
    UNDER: "Write `?document kg:under <concept>`, with a variable and an IRI. "
    "For anything else, use FILTER(kg:isUnder(?document, ?concept)).",
    REVIEWERS: 'Write `(?researcher ?score) kg:reviewers ("abstract" "author" "author")` as a statement '
    "of its own, with constant texts and any number of authors.",
}

_NUMBER, _DOCUMENTS = NamedNode(KG + "number"), NamedNode(DOCUMENTS)
_documents: dict[int, str] = {}

Ask = Callable[..., Any]
"""Calls a method of `Abilities`, by name, in the server's process."""


def expand(query: str, ask: Ask, store: Store) -> str:
    if "search" not in query and "under" not in query and "reviewers" not in query:
        return query
    return rewrite(query, _edits(query, tokenize(query), ask, store))


def _edits(query: str, tokens: list[Token], ask: Ask, store: Store) -> Iterator[Edit]:
    done = 0
    for at in range(1, len(tokens) - 1):
        before, predicate, after = tokens[at - 1 : at + 2]
        if predicate.kind != "iri" or predicate.text not in USAGE or not _is_predicate(before, after):
            continue
        first, subjects = (
            (at - 1, _shared_subject(tokens, at)) if before.text == ";" else _terms(tokens, at, -1)
        )
        last, objects = _terms(tokens, at, 1)
        following = [token.text for token in tokens[last + 1 : last + 3]]
        continued = following[:1] == [";"]
        if not _is_well_formed(predicate.text, subjects, objects, continued) or following[:1] == [","]:
            line = query.count("\n", 0, predicate.start) + 1
            raise InputError(f"Line {line}: {USAGE[predicate.text]}")

        names = " ".join(subject.text for subject in subjects)
        rows = " ".join(
            f"({' '.join(row[: len(subjects)])})" for row in _rows(predicate.text, objects, ask, store)
        )
        text = f" VALUES ({names}) {{ {rows} }} "
        if continued and not (following[-1] in USAGE or following[-1] in (".", "}")):
            text += f"{names} "
        start = max(done, tokens[first].start)
        done = tokens[last + continued].end
        yield Edit(start, done, text)


def _is_predicate(before: Token, after: Token) -> bool:
    """Otherwise the query is about the term itself, as in `DESCRIBE kg:search`."""
    return (before.kind in ("variable", "iri") or before.text in (")", ";")) and (
        after.kind in ("variable", "iri", "string", "number") or after.text == "("
    )


def _terms(tokens: list[Token], at: int, step: int) -> tuple[int, list[Token]]:
    """The term or list of terms on one side of a predicate, and the position of its far end."""
    near, far = ("(", ")")[::step]
    end = at + step
    if tokens[end].text != near:
        return end, [tokens[end]]
    while 0 < end < len(tokens) - 1 and tokens[end].text != far:
        end += step
    return end, tokens[at + 2 * step : end : step][::step]


def _shared_subject(tokens: list[Token], at: int) -> list[Token]:
    """The subject that a `;` refers to: the statement's first term outside any FILTER or BIND."""
    subject, depth = [], 0
    for position in range(at - 1, -1, -1):
        token = tokens[position]
        if token.kind == "mark":
            depth += (token.text in ")]") - (token.text in "([")
            if depth < 0:
                return []
            if depth == 0 and token.text in ".{}":
                break
        elif depth == 0 and token.kind != "word" and tokens[position - 1].text != "FILTER":
            subject = [token]
    return subject


def _is_well_formed(predicate: str, subjects: list[Token], objects: list[Token], continued: bool) -> bool:
    left, right = [token.kind for token in subjects], [token.kind for token in objects]
    if predicate == UNDER:
        return left == ["variable"] and right == ["iri"]
    if predicate == REVIEWERS:
        return left in (["variable"], ["variable"] * (1 if continued else 2)) and set(right) == {"string"}
    return (left == ["variable"] or (left == ["variable", "variable"] and not continued)) and (
        right == ["string"]
        or (
            right == ["string", "number"]
            and objects[1].text.isdecimal()
            and 0 < float(objects[1].text) <= MAX_HITS
        )
    )


def _rows(predicate: str, objects: list[Token], ask: Ask, store: Store) -> list[tuple[str, ...]]:
    if predicate == UNDER:
        return [(iri,) for number in ask("under", objects[0].text) if (iri := _document(store, number))]
    if predicate == REVIEWERS:
        found = ask("reviewers", DEFAULT_HITS, *(_unquote(each.text) for each in objects))
        return [(f"<{iri}>", str(Literal(score))) for iri, score in found]
    limit = int(objects[1].text) if objects[1:] else DEFAULT_HITS
    hits = ask("search", _unquote(objects[0].text), limit)
    return [(iri, str(Literal(score))) for number, score in hits if (iri := _document(store, number))]


def _document(store: Store, number: int) -> str | None:
    """A number never passes to another document, so a worker looks each one up once."""
    if number not in _documents:
        for quad in store.quads_for_pattern(None, _NUMBER, Literal(number), _DOCUMENTS):
            if quad.object == Literal(number):  # as in `Store.subjects`
                _documents[number] = str(quad.subject)
    return _documents.get(number)


def _unquote(string: str) -> str:
    """SPARQL writes strings as Turtle does."""
    literal = next(parse(f"[] a {string} .", RdfFormat.TURTLE)).object
    assert isinstance(literal, Literal)
    return literal.value
