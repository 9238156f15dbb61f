"""Whether a SPARQL query can see a task's graphs, and so has to wait for them. In doubt it can."""

from kg_indexing.iris import DOCUMENT
from kg_indexing.tasks.facts import INSTANCE
from kg_indexing.tasks.mapping import Task
from kg_indexing.tasks.researchers import RESEARCHER
from kg_indexing.tasks.shelf import DEFINITION, INSTANCES
from kg_ontologies.namespaces import RDF, TASK
from kg_search.sparql.messages import Query
from kg_search.sparql.syntax import Token, tokenize

_EDGE = Token("mark", ".", 0, 0)
_OBJECT_STARTS = {"[", "(", "+", "-", "<", "TRUE", "FALSE", "_"}


def reaches(query: Query, task: Task, stored: bool) -> bool:
    """`stored` says that the graph is there already, so that it may hold what has been removed since."""
    graphs = {INSTANCES + task.name, DEFINITION + task.name}
    if dataset := {*query.default_graphs, *query.named_graphs}:
        return not graphs.isdisjoint(dataset)
    tokens = tokenize(query.text)
    words = {token.text for token in tokens if token.kind == "word"}
    iris = {token.text for token in tokens if token.kind == "iri"}
    if "BASE" in words or "\\u" in query.text.lower() or not graphs.isdisjoint(iris):
        return True
    if "FROM" in words:
        return False
    if not task.terms.isdisjoint(iris):
        return True
    if "DESCRIBE" in words:
        return any(t.kind == "variable" or (t.kind == "iri" and _describes(task, t.text)) for t in tokens)
    return _has_open_pattern(tokens, task, stored)


def _describes(task: Task, iri: str) -> bool:
    if iri.startswith(DOCUMENT):
        return task.describes_documents
    return iri.startswith((RESEARCHER, INSTANCE, TASK[:-1]))


def _has_open_pattern(tokens: list[Token], task: Task, stored: bool) -> bool:
    """A pattern that leaves its predicate or its class open, outside any GRAPH that names another."""
    scopes = [(False, True)]  # for each open bracket: whether triples stand in it, and may match the task's
    listing = False
    padded = [_EDGE, _EDGE, *tokens, _EDGE, _EDGE]
    for far, before, token, after, beyond in zip(*(padded[at:] for at in range(5)), strict=False):
        triples, visible = scopes[-1]
        sign = token.text if token.kind in ("mark", "word") else ""
        if sign in ("{", "[", "("):
            if sign == "{" and far[:2] == ("word", "GRAPH"):
                visible = before.kind == "variable"
                if visible and after.text == "}":
                    return True
            # Parentheses hold an expression, unless they group a path.
            path = triples and not listing and before.kind != "word" and before.text != "!"
            scopes.append((sign != "(" or path, visible))
            listing &= sign != "{"
        elif sign in ("}", "]", ")"):
            scopes = scopes[:-1] or scopes
            listing &= sign != "}"
        elif sign in ("SELECT", "BY"):
            listing = True
        elif triples and visible and not listing:
            anchored = before.kind == "iri" and not _describes(task, before.text)
            if token.kind == "variable":
                is_open = _ends_subject(before) and _starts_object(after) and not anchored
            elif sign == "A" or token[:2] == ("iri", RDF + "type"):
                is_open = not (after.kind == "iri" and beyond.text != ",") and not (
                    anchored and _starts_object(after)
                )
            else:  # a path of no steps, with both ends open, lists every node
                is_open = sign == "!" or (
                    stored and sign in ("*", "?") and "iri" not in (after.kind, far.kind)
                )
            if is_open:
                return True
    return False


def _ends_subject(token: Token) -> bool:
    return token.kind not in ("mark", "word") or token.text in (";", "[", "]")


def _starts_object(token: Token) -> bool:
    return token.kind not in ("mark", "word") or token.text in _OBJECT_STARTS
